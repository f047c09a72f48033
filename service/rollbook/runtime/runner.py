"""The one way that a write goes: lock, authorise, play, save, commit, answer."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from rollbook.errors import Forbidden
from rollbook.log.access import ONLOOKER
from rollbook.log.state import Role
from rollbook.runtime.idempotency import KeyedRequest, Outcome, repeat, save
from rollbook.runtime.queue import turn_to_write
from rollbook.runtime.reader import Reader
from rollbook.runtime.service import Caller, no_such_campaign, unknown_token
from rollbook.runtime.tokens import ID, token_hash
from rollbook.runtime.writer import Writer
from rollbook.shapes import Input
from rollbook.store import campaigns, characters, requests
from rollbook.store.statement import Executor

RequestT = TypeVar("RequestT", bound=Input)
AnswerT = TypeVar("AnswerT")

GM = frozenset({Role.GM})
GM_OR_PLAYER = frozenset({Role.GM, Role.PLAYER})


@dataclass(frozen=True, slots=True)
class Answered(Generic[AnswerT]):
    answer: AnswerT
    reader: Reader
    """For whatever else the caller wants to know of the answer's campaign."""


class Locked(NamedTuple):
    writer: Writer
    earlier: requests.StoredResult | None


async def lock_for_write(
    db: Executor, caller: Caller, campaign_id: str, request: Input | None = None, key: str | None = None
) -> Locked:
    """Takes the campaign's lock until the transaction ends. The operator sees what an onlooker does."""
    operator = caller.is_operator
    if not ID.fullmatch(campaign_id):
        raise no_such_campaign()
    locked = await campaigns.lock_campaign(
        db,
        campaign_id,
        None if operator else token_hash(caller.required_token()),
        key=key,
        entropy=getattr(request, "entropy", None),
        character=getattr(request, "character_id", None),
    )
    if locked is None:
        raise no_such_campaign() if operator else unknown_token()
    head, settings, viewer = locked.opened
    reader = Reader(caller.service, head, settings, viewer or ONLOOKER, caller.language)
    reader.db = db
    if locked.character:
        character = characters.read_character(locked.character, settings.game)
        reader.state.characters[character.id] = character
    return Locked(Writer(reader, locked.draws), locked.earlier)


def after_commit(writer: Writer) -> Reader:
    """After the commit."""
    reader = writer.reader
    reader.db = reader.service.database
    reader.service.notifier.notify(reader.campaign_id)
    return reader


@dataclass(frozen=True)
class Write(Generic[RequestT, AnswerT]):
    act: Callable[[Writer, RequestT], Awaitable[int | None]]
    """May return the index of the entry that it was about."""
    answer: Callable[[Reader, Outcome], Awaitable[AnswerT]]
    roles: Collection[Role]
    operator: bool

    @property
    def name(self) -> str:
        return self.act.__name__

    @property
    def request_shape(self) -> Any:
        return get_type_hints(self.act)["request"]

    @property
    def answer_shape(self) -> Any:
        return get_type_hints(self.answer)["return"]

    async def __call__(
        self, caller: Caller, campaign_id: str, request: RequestT, key: str | None = None
    ) -> Answered[AnswerT]:
        keyed = KeyedRequest.of(key, self.name, request)
        if not (self.operator and caller.is_operator) and caller.own_campaign() != campaign_id:
            await caller.open_own_campaign()
            raise no_such_campaign()
        reader, outcome = await caller.service.see_through(self._commit(caller, campaign_id, request, keyed))
        return Answered(await self.answer(reader, outcome), reader)

    async def _commit(
        self, caller: Caller, campaign_id: str, request: RequestT, keyed: KeyedRequest | None
    ) -> tuple[Reader, Outcome]:
        async with turn_to_write(campaign_id), caller.service.database.transaction() as db:
            writer, earlier = await lock_for_write(
                db, caller, campaign_id, request, keyed.key if keyed else None
            )
            if writer.viewer.member_id is None:
                earlier = await requests.claim_operator_key(db, keyed.key) if keyed else None
            elif writer.viewer.role not in self.roles:
                allowed = " or ".join(
                    "a GM" if role is Role.GM else f"a {role.lower()}" for role in sorted(self.roles)
                )
                raise Forbidden(f"Only {allowed or 'the operator'} may do that.")
            if keyed and earlier:
                outcome = await repeat(writer, keyed, earlier)
            else:
                outcome = await save(writer, keyed, await self.act(writer, request))
        return after_commit(writer), outcome


def writes(
    roles: Collection[Role],
    answer: Callable[[Reader, Outcome], Awaitable[AnswerT]],
    *,
    operator: bool = False,
) -> Callable[[Callable[[Writer, RequestT], Awaitable[int | None]]], Write[RequestT, AnswerT]]:
    """Makes an operation of a function that takes a `Writer`. Its name is part of stored fingerprints."""
    return lambda act: Write(act, answer, roles, operator)
