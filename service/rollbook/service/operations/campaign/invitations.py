"""Invitations, which give a member one more token, and signing out."""

import hmac
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from rollbook.base.errors import Forbidden, NotFound
from rollbook.base.language import Phrase
from rollbook.base.shapes import Id, Input, Label, Shape
from rollbook.campaign.access import Viewer
from rollbook.campaign.state import Role
from rollbook.referee.campaigns import members as rules
from rollbook.service.runtime.idempotency import TOKEN_WINDOW, KeyedRequest
from rollbook.service.runtime.queue import turn_to_write
from rollbook.service.runtime.reader import Reader, open_campaign
from rollbook.service.runtime.runner import Answered, after_commit, lock_for_write
from rollbook.service.runtime.service import Caller
from rollbook.service.runtime.tokens import ID, new_token, token_hash
from rollbook.service.runtime.writer import Writer
from rollbook.service.views.answers import Removed
from rollbook.service.views.members import Member, member_views
from rollbook.service.views.scalars import Moment
from rollbook.store import heads, invitations, members
from rollbook.store.invitations import InvitationRow

LIFETIME = timedelta(days=7)
_CODE = re.compile(rf"rbi_({ID.pattern})_[A-Za-z0-9_-]{{32}}")

_NO_INVITATION = Phrase(
    "This invitation is unknown, used or out of date. Ask the GM for a new one.",
    "Это приглашение неизвестно, использовано или истекло. Попросите у ведущего новое.",
)
_NOT_OWN = Phrase("A delegate cannot sign a member out.", "Представитель не может выйти за участника.")


class Invitation(Shape):
    """A code that gives its member one more token, once."""

    code: str
    """The code. It is not kept, and cannot be shown again."""
    expires_at: Moment
    """When it stops working."""


class AcceptedInvitation(Shape):
    """A member, and a way in for them."""

    member: Member
    """The member that the invitation was for."""
    token: str
    """A new token. The member's other tokens go on working."""


class InCampaign(Input):
    campaign_id: Id
    """The campaign."""


class CreateInvitationInput(InCampaign):
    """Whom to invite."""

    member_id: Id
    """The member that it is for."""


@asynccontextmanager
async def _locked(caller: Caller, campaign_id: str) -> AsyncIterator[Writer]:
    await open_campaign(caller, campaign_id)
    async with turn_to_write(campaign_id), caller.service.database.transaction(campaign_id) as db:
        yield (await lock_for_write(db, caller, campaign_id)).writer


async def create_invitation(caller: Caller, request: CreateInvitationInput) -> Invitation:
    """Makes a code that works once, within seven days, and ends the member's earlier code.

    A GM invites anybody, and others their own next device.
    """
    async with _locked(caller, request.campaign_id) as writer:
        reader, issuer_id = writer.reader, writer.viewer.member_id or ""
        await reader.ask(
            lambda situation: rules.require_may_invite(situation, situation.viewer, request.member_id)
        )
        await invitations.make_room(reader.db, reader.campaign_id, request.member_id)
        code = f"rbi_{reader.campaign_id}_{secrets.token_urlsafe(24)}"
        expires_at = datetime.now(UTC) + LIFETIME
        row = InvitationRow(token_hash(code), request.member_id, issuer_id, expires_at)
        await invitations.save_invitation(reader.db, reader.campaign_id, row)
    return Invitation(code=code, expires_at=expires_at)


class AcceptInvitationInput(Input):
    """An invitation to accept."""

    code: Label
    """The invitation's code."""


async def accept_invitation(
    caller: Caller, request: AcceptInvitationInput, key: str | None = None
) -> Answered[AcceptedInvitation]:
    """Gives an invitation's member a token, and logs who issued it. Needs no token.

    For ten minutes a repeat with the same idempotency key gets the same token.
    """
    keyed, code = KeyedRequest.of(key, "acceptInvitation", request), request.code.strip()
    database, named = caller.service.database, _CODE.fullmatch(code)
    if not (named and await invitations.find_invitation(database, named[1], token_hash(code))):
        raise NotFound(_NO_INVITATION, "code")
    campaign_id, used_key = named[1], token_hash(keyed.bare_key).hex() if keyed else None

    async def commit() -> tuple[Reader, str]:
        async with turn_to_write(campaign_id), database.transaction(campaign_id) as db:
            as_server = replace(caller, token=caller.service.operator_token, acting_for=None)
            writer, _ = await lock_for_write(db, as_server, campaign_id)
            row = await invitations.find_invitation(db, campaign_id, token_hash(code))
            if row is None or (row.used_token and (used_key is None or used_key != row.used_key)):
                raise NotFound(_NO_INVITATION, "code")
            [member] = await members.members_by_id(db, campaign_id, [row.member_id])
            writer.viewer = writer.reader.viewer = Viewer(
                member.id, Role(member.role), is_delegate=member.delegate
            )
            salt = row.used_token or secrets.token_bytes(32)
            token = new_token(campaign_id, hmac.digest(salt, code.encode(), "sha256"))
            if not row.used_token:
                used = row._replace(
                    used_key=used_key, used_token=salt, expires_at=datetime.now(UTC) + TOKEN_WINDOW
                )
                await invitations.save_invitation(db, campaign_id, used)
                await members.add_token(db, campaign_id, member.id, token_hash(token))
                await writer.play(rules.accept_invitation, row.issuer_id)
                await writer.save()
            elif not await heads.open_campaign(db, campaign_id, token_hash(token)):
                raise NotFound(_NO_INVITATION, "code")
        return after_commit(writer), token

    reader, token = await caller.service.see_through(commit())
    [member] = (await member_views(reader, [reader.viewer.member_id])).values()
    return Answered(AcceptedInvitation(member=member, token=token), reader)


class SignOutInput(InCampaign):
    """The campaign to sign out of."""


async def sign_out(caller: Caller, request: SignOutInput) -> Removed:
    """Ends the caller's own token, and no other."""
    async with _locked(caller, request.campaign_id) as writer:
        if writer.viewer.via:
            raise Forbidden(_NOT_OWN)
        await members.end_token(writer.reader.db, request.campaign_id, token_hash(caller.required_token()))
    return Removed(id=writer.viewer.member_id or "")
