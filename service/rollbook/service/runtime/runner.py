"""The one way that a write goes: authorise, play, save, commit, answer; under the lock, or in a group."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from pydantic.alias_generators import to_camel

from rollbook.base.errors import Refusal, Unavailable
from rollbook.base.shapes import Input
from rollbook.base.shares import by_size
from rollbook.campaign.access import ONLOOKER
from rollbook.campaign.kinds import PLAIN_KINDS, EntryKind, Writers
from rollbook.referee.notation import expressions_in, require_clear, stored_for
from rollbook.referee.permissions import require_role
from rollbook.referee.situation import Ruling, Situation
from rollbook.service.runtime.crowds import crowd
from rollbook.service.runtime.group_writer import CacheMiss, GroupWriter
from rollbook.service.runtime.groups import Credentials
from rollbook.service.runtime.idempotency import KeyedRequest, WriteResult, conclude, key_holder, repeat
from rollbook.service.runtime.queue import Place, turn_to_write
from rollbook.service.runtime.reader import Reader
from rollbook.service.runtime.seeds import replace_play_session
from rollbook.service.runtime.service import Caller, Service, no_such_campaign, unknown_token
from rollbook.service.runtime.tokens import ID, token_hash
from rollbook.service.runtime.writer import Writer
from rollbook.store import characters, heads, requests
from rollbook.store.appending import Preconditions
from rollbook.store.heads import Head
from rollbook.store.statement import Executor

RequestT = TypeVar("RequestT", bound=Input)
AnswerT = TypeVar("AnswerT")


Act = Callable[[Writer, RequestT], Awaitable[object]]
Answer = Callable[[Reader, WriteResult], Awaitable[AnswerT]]

_MOST_TRIES = 12
"""Of one write in a group, before it goes by the lock."""


class Answered(NamedTuple, Generic[AnswerT]):
    answer: AnswerT
    reader: Reader
    """For whatever else the caller wants to know of the answer's campaign."""


class LockedWrite(NamedTuple):
    writer: Writer
    earlier: requests.StoredResult | None


async def lock_for_write(
    db: Executor, caller: Caller, campaign_id: str, request: Input | None = None, keys: Sequence[str] = ()
) -> LockedWrite:
    """Takes the campaign's lock until the transaction ends. The operator sees what an onlooker does."""
    operator = caller.is_operator
    if not ID.fullmatch(campaign_id):
        raise no_such_campaign()
    locked = await heads.lock_campaign(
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
    caller.service.groups.fill_state(head, reader.state)
    if locked.character:
        character = characters.read_character(locked.character, campaign_id, settings.game)
        reader.state.characters[character.id] = character
    return LockedWrite(Writer(reader, locked.draws), locked.earlier)


def after_commit(writer: Writer) -> Reader:
    """Announces the new entries, and returns a reader that is off the finished transaction."""
    reader = writer.reader
    reader.db = reader.service.database
    reader.service.notifier.notify(reader.campaign_id)
    return reader


async def reseed(service: Service, campaign_id: str, *, only_if_stale: bool = False) -> None:
    """Starts a new play session in the operator's name, so that the old seed gives no die again."""
    async with service.database.transaction(campaign_id) as db:
        writer, _ = await lock_for_write(db, Caller(service, service.operator_token), campaign_id)
        if only_if_stale and not writer.reader.head.seed_is_stale:
            return
        replace_play_session(writer)
        await writer.save()
    service.groups.drop_cache(campaign_id)
    after_commit(writer)


def _credentials(caller: Caller) -> Credentials:
    return token_hash(caller.required_token()), caller.acting_for


def _entropy(request: Input, head: Head) -> str:
    entropy: str | None = getattr(request, "entropy", None)
    return head.entropy if entropy is None else entropy


class _StaleSeed(Exception):
    pass


@dataclass(frozen=True)
class Write(Generic[RequestT, AnswerT]):
    """An operation that writes. It has the name, the description and the request of its `act`."""

    act: Act[RequestT]
    answer: Answer[AnswerT]
    writers: Writers
    before_lock: Callable[[Caller, str, RequestT], Awaitable[None]] | None = None
    """A check that is too slow to make under the campaign's lock."""
    kind: EntryKind | None = None
    """What it writes, if it is one of the referee's rules, which touch nothing but the log and its state."""

    @property
    def name(self) -> str:
        return self.act.__name__

    @cached_property
    def _api_name(self) -> str:
        return to_camel(self.name)

    @property
    def request_shape(self) -> Any:
        return get_type_hints(self.act)["request"]

    @property
    def answer_shape(self) -> Any:
        return get_type_hints(self.answer)["return"]

    async def __call__(
        self, caller: Caller, campaign_id: str, request: RequestT, key: str | None = None
    ) -> Answered[AnswerT]:
        if None in self.writers and caller.is_host:
            caller = await caller.as_keeper(campaign_id)
        keyed = KeyedRequest.of(key, self._api_name, request, caller.host_id)
        if not (None in self.writers and caller.is_operator) and caller.own_campaign() != campaign_id:
            await caller.open_own_campaign()
            raise no_such_campaign()
        if self.before_lock:
            await self.before_lock(caller, campaign_id, request)
        reader, outcome = await caller.service.see_through(self._commit(caller, campaign_id, request, keyed))
        answer = await self.answer(reader, outcome)
        await crowd.keep_in_step()
        return Answered(answer, reader)

    async def _commit(
        self, caller: Caller, campaign_id: str, request: RequestT, keyed: KeyedRequest | None
    ) -> tuple[Reader, WriteResult]:
        for _ in range(_MOST_TRIES):
            with Place(campaign_id) as place:
                is_early = not place.has_turn
                grouped = await self._in_group(caller, campaign_id, request, keyed, place, in_step=True)
                if is_early and not grouped:
                    await place.wait_for_turn()
                    grouped = await self._in_group(caller, campaign_id, request, keyed, place, in_step=False)
                if not grouped:
                    return await self._under_lock(caller, campaign_id, request, keyed)
            writer, outcome, saved = grouped
            if head := await saved:
                writer.reader.head = head
                return after_commit(writer), outcome
        async with turn_to_write(campaign_id):
            return await self._under_lock(caller, campaign_id, request, keyed)

    async def _play(self, writer: Writer, request: RequestT, keyed: KeyedRequest | None) -> WriteResult:
        await writer.end_phase()
        writer.require_commitment(getattr(request, "commitment", None))
        if typed := expressions_in(request):
            stored = stored_for(request, writer.state, writer.viewer)
            await by_size(sum(len(text) for _, text in typed), partial(require_clear, typed, stored))
        use = keyed.use() if keyed else None  # Before the dice, since they may keep another server waiting.
        await writer.end_phase()
        await self.act(writer, request)
        await writer.end_phase()
        return conclude(writer, use)

    async def _under_lock(
        self, caller: Caller, campaign_id: str, request: RequestT, keyed: KeyedRequest | None
    ) -> tuple[Reader, WriteResult]:
        """Plays and saves the write. A stale seed is replaced first, even if the write is then refused."""
        await caller.service.groups.wait_until_saved(campaign_id)
        while True:
            try:
                return await self._in_transaction(caller, campaign_id, request, keyed)
            except _StaleSeed:
                await reseed(caller.service, campaign_id, only_if_stale=True)

    async def _in_transaction(
        self, caller: Caller, campaign_id: str, request: RequestT, keyed: KeyedRequest | None
    ) -> tuple[Reader, WriteResult]:
        groups = caller.service.groups
        async with caller.service.database.transaction(campaign_id) as db:
            writer, earlier = await lock_for_write(
                db, caller, campaign_id, request, keyed.spellings if keyed else ()
            )
            head, before = writer.reader.head, writer.reader.head.copy()
            if head.seed_is_stale:
                raise _StaleSeed
            if writer.viewer.member_id is None:
                earlier = await requests.claim_operator_key(db, keyed.spellings) if keyed else None
            else:
                require_role(writer.viewer, self.writers)
            if keyed and earlier:
                outcome = await repeat(writer, keyed, earlier)
            else:
                outcome = await self._play(writer, request, keyed)
                await writer.save()
        if self.kind:
            cached = groups.update_cache(before, head, writer.state)
            cached.viewers[_credentials(caller)] = writer.viewer
            cached.keep_draws(_entropy(request, head), writer.draws)
        elif writer.rows:
            groups.drop_cache(campaign_id)
        return after_commit(writer), outcome

    async def _in_group(
        self,
        caller: Caller,
        campaign_id: str,
        request: RequestT,
        keyed: KeyedRequest | None,
        place: Place,
        *,
        in_step: bool,
    ) -> tuple[Writer, WriteResult, Awaitable[Head | None]] | None:
        """Plays the write on the cache of its campaign. Returns None if that cannot be done."""
        groups, credentials = caller.service.groups, _credentials(caller)
        if self.kind not in PLAIN_KINDS or not (
            cached := await groups.usable_cache(campaign_id, credentials, in_turn=place.has_turn)
        ):
            return None
        settings, viewer = cached.state.settings, cached.viewers[credentials]
        if settings.game.files.loading(settings.options):
            return None
        reader = Reader(caller.service, cached.head, settings, viewer, caller)
        entropy = _entropy(request, cached.head)
        writer = GroupWriter(reader, cached, entropy, place, in_step=in_step)
        try:
            require_role(viewer, self.writers)
            outcome = await self._play(writer, request, keyed)
        except Unavailable:
            raise
        except (Refusal, CacheMiss):
            return None
        if not writer.ledger.only_grew():
            return None
        keys = keyed.spellings if keyed else ()
        assumed = Preconditions(credentials[0], key_holder(viewer), keys, entropy, cached.draws_for(entropy))
        cached.keep_draws(entropy, writer.draws)
        size = sum(each.size for each in writer.rows)
        return writer, outcome, groups.submit(cached, writer.ledger.take_write(assumed), size)


def writes(
    writers: Writers, answer: Answer[AnswerT], **options: Any
) -> Callable[[Act[RequestT]], Write[RequestT, AnswerT]]:
    """Makes an operation of a function that takes a `Writer`."""
    return lambda act: Write(act, answer, writers, **options)


def refereed(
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

    return Write(act, answer, kind.writers, kind=kind)
