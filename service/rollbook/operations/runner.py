"""The one way that a write goes: lock, authorise, play, save, commit, answer."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from rollbook.errors import Forbidden
from rollbook.log.access import ONLOOKER
from rollbook.log.state import Role
from rollbook.operations.idempotency import Attempt, Outcome, conclude, repeat
from rollbook.operations.queues import turn_to_write
from rollbook.operations.reader import Reader
from rollbook.operations.service import Caller, no_such_campaign, unknown_token
from rollbook.operations.table import Table
from rollbook.operations.tokens import ID, token_hash
from rollbook.shapes import Input
from rollbook.store import campaigns, characters, requests
from rollbook.store.statement import Runs

RequestT = TypeVar("RequestT", bound=Input)
AnswerT = TypeVar("AnswerT")

GM = frozenset({Role.GM})
GM_OR_PLAYER = frozenset({Role.GM, Role.PLAYER})


@dataclass(frozen=True, slots=True)
class Answered(Generic[AnswerT]):
    answer: AnswerT
    reader: Reader
    """For whatever else the caller wants to know of the answer's campaign."""


class Seat(NamedTuple):
    table: Table
    earlier: requests.Done | None


async def sit_down(
    db: Runs, caller: Caller, campaign_id: str, request: Input | None = None, key: str | None = None
) -> Seat:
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
    return Seat(Table(reader, locked.draws), locked.earlier)


def stand_up(table: Table) -> Reader:
    """After the commit."""
    reader = table.reader
    reader.db = reader.service.database
    reader.service.bell.ring(reader.campaign_id)
    return reader


@dataclass(frozen=True)
class Write(Generic[RequestT, AnswerT]):
    act: Callable[[Table, RequestT], Awaitable[int | None]]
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
        attempt = Attempt.of(key, self.name, request)
        if not (self.operator and caller.is_operator) and caller.own_campaign() != campaign_id:
            await caller.open_own_campaign()
            raise no_such_campaign()
        reader, outcome = await caller.service.see_through(
            self._commit(caller, campaign_id, request, attempt)
        )
        return Answered(await self.answer(reader, outcome), reader)

    async def _commit(
        self, caller: Caller, campaign_id: str, request: RequestT, attempt: Attempt | None
    ) -> tuple[Reader, Outcome]:
        async with turn_to_write(campaign_id), caller.service.database.transaction() as db:
            table, earlier = await sit_down(
                db, caller, campaign_id, request, attempt.key if attempt else None
            )
            if table.viewer.member_id is None:
                earlier = await requests.claim_operator_key(db, attempt.key) if attempt else None
            elif table.viewer.role not in self.roles:
                allowed = " or ".join(
                    "a GM" if role is Role.GM else f"a {role.lower()}" for role in sorted(self.roles)
                )
                raise Forbidden(f"Only {allowed or 'the operator'} may do that.")
            if attempt and earlier:
                outcome = await repeat(table, attempt, earlier)
            else:
                outcome = await conclude(table, attempt, await self.act(table, request))
        return stand_up(table), outcome


def writes(
    roles: Collection[Role],
    answer: Callable[[Reader, Outcome], Awaitable[AnswerT]],
    *,
    operator: bool = False,
) -> Callable[[Callable[[Table, RequestT], Awaitable[int | None]]], Write[RequestT, AnswerT]]:
    """Makes an operation of a function that plays at the table. Its name is part of stored fingerprints."""
    return lambda act: Write(act, answer, roles, operator)
