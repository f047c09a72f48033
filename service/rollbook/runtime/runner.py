"""The one way that a write goes: lock, authorise, play, save, commit, answer."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from pydantic.alias_generators import to_camel

from rollbook.log.access import ONLOOKER
from rollbook.log.kinds import EntryKind
from rollbook.referee.notation import expressions_in, notation_warnings
from rollbook.referee.permissions import WRITERS, Writers, require_role
from rollbook.referee.situation import Ruling, Situation
from rollbook.runtime.idempotency import KeyedRequest, Outcome, repeat, save
from rollbook.runtime.queue import turn_to_write
from rollbook.runtime.reader import Reader
from rollbook.runtime.service import Caller, no_such_campaign, unknown_token
from rollbook.runtime.tokens import ID, token_hash
from rollbook.runtime.writer import Writer
from rollbook.shapes import Input
from rollbook.shares import by_size
from rollbook.store import campaigns, characters, requests
from rollbook.store.statement import Executor

RequestT = TypeVar("RequestT", bound=Input)
AnswerT = TypeVar("AnswerT")


Act = Callable[[Writer, RequestT], Awaitable[object]]
Answer = Callable[[Reader, Outcome], Awaitable[AnswerT]]


@dataclass(frozen=True, slots=True)
class Answered(Generic[AnswerT]):
    answer: AnswerT
    reader: Reader
    """For whatever else the caller wants to know of the answer's campaign."""


class Locked(NamedTuple):
    writer: Writer
    earlier: requests.StoredResult | None


async def lock_for_write(
    db: Executor, caller: Caller, campaign_id: str, request: Input | None = None, keys: Sequence[str] = ()
) -> Locked:
    """Takes the campaign's lock until the transaction ends. The operator sees what an onlooker does."""
    operator = caller.is_operator
    if not ID.fullmatch(campaign_id):
        raise no_such_campaign()
    locked = await campaigns.lock_campaign(
        db,
        campaign_id,
        None if operator else token_hash(caller.required_token()),
        acting_for=caller.acting_for,
        keys=keys,
        entropy=getattr(request, "entropy", None),
        character=getattr(request, "character_id", None),
    )
    if locked is None:
        raise no_such_campaign() if operator else unknown_token()
    head, settings, viewer = locked.opened
    reader = Reader(caller.service, head, settings, viewer or ONLOOKER, caller)
    reader.db = db
    if locked.character:
        character = characters.read_character(locked.character, settings.game)
        reader.state.characters[character.id] = character
    return Locked(Writer(reader, locked.draws), locked.earlier)


def after_commit(writer: Writer) -> Reader:
    """Announces the new entries, and returns a reader that is off the finished transaction."""
    reader = writer.reader
    reader.db = reader.service.database
    reader.service.notifier.notify(reader.campaign_id)
    return reader


@dataclass(frozen=True)
class Write(Generic[RequestT, AnswerT]):
    """An operation that writes. It has the name, the description and the request of its `act`."""

    act: Act[RequestT]
    answer: Answer[AnswerT]
    writers: Writers
    before_lock: Callable[[Caller, str, RequestT], Awaitable[None]] | None = None
    """A check that is too slow to make under the campaign's lock."""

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
        keyed = KeyedRequest.of(key, to_camel(self.name), request)
        if not (None in self.writers and caller.is_operator) and caller.own_campaign() != campaign_id:
            await caller.open_own_campaign()
            raise no_such_campaign()
        if self.before_lock:
            await self.before_lock(caller, campaign_id, request)
        reader, outcome = await caller.service.see_through(self._commit(caller, campaign_id, request, keyed))
        return Answered(await self.answer(reader, outcome), reader)

    async def _commit(
        self, caller: Caller, campaign_id: str, request: RequestT, keyed: KeyedRequest | None
    ) -> tuple[Reader, Outcome]:
        async with turn_to_write(campaign_id), caller.service.database.transaction() as db:
            writer, earlier = await lock_for_write(
                db, caller, campaign_id, request, keyed.spellings if keyed else ()
            )
            if writer.viewer.member_id is None:
                earlier = await requests.claim_operator_key(db, keyed.spellings) if keyed else None
            else:
                require_role(writer.viewer, self.writers)
            if keyed and earlier:
                outcome = await repeat(writer, keyed, earlier)
            else:
                writer.require_commitment(getattr(request, "commitment", None))
                await self.act(writer, request)
                if typed := list(expressions_in(request)):
                    size = sum(len(text) for _, text in typed)
                    writer.warnings += await by_size(size, partial(notation_warnings, typed))
                outcome = await save(writer, keyed)
        return after_commit(writer), outcome


def writes(
    writers: Writers, answer: Answer[AnswerT], **options: Any
) -> Callable[[Act[RequestT]], Write[RequestT, AnswerT]]:
    """Makes an operation of a function that takes a `Writer`."""
    return lambda act: Write(act, answer, writers, **options)


def ruled(
    rule: Callable[[Situation, RequestT], Ruling],
    kind: EntryKind,
    answer: Answer[AnswerT],
    first: Act[RequestT] | None = None,
    *,
    long: bool = False,
) -> Write[RequestT, AnswerT]:
    """Makes an operation of one of the referee's rules, for those who may write that kind of entry.

    `first` holds the request against a limit of the server's, which is no rule of the game. A `long` rule may
    take more than a moment to prepare.
    """

    @wraps(rule)
    async def act(writer: Writer, request: RequestT) -> None:
        if first:
            await first(writer, request)
        await writer.play(rule, request, long=long)

    return Write(act, answer, WRITERS[kind])
