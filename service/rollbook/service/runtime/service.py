"""What all operations share, and who is calling."""

import asyncio
import hmac
import secrets
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field, replace
from ipaddress import IPv4Network, IPv6Network
from typing import Any, TypeVar

from cachetools import LRUCache

from rollbook.base.errors import Forbidden, NotFound, Unauthenticated, Unavailable
from rollbook.base.language import Language, Phrase
from rollbook.service.runtime.feeds import Feeds
from rollbook.service.runtime.groups import Groups
from rollbook.service.runtime.notifier import Notifier
from rollbook.service.runtime.odds_pool import OddsPool
from rollbook.service.runtime.tokens import ID, campaign_of, host_named_by, token_hash
from rollbook.store import hosts
from rollbook.store.database import Database, OneTransaction
from rollbook.store.heads import NOT_A_DELEGATE, Opened, open_campaign
from rollbook.store.kept_entries import KeptEntries
from rollbook.store.statement import Executor

T = TypeVar("T")

_UNKNOWN_TOKEN = Phrase(
    "This token is unknown or revoked. Ask the GM for a new one.",
    "Этот токен неизвестен или отозван. Попросите у ведущего новый.",
)
_NO_CAMPAIGN = Phrase(
    "There is no such campaign, or this token is for another one.",
    "Такой кампании нет, или этот токен от другой.",
)
_NO_TOKEN = Phrase(
    'This needs a token. Send it as "Authorization: Bearer TOKEN".',
    "Нужен токен. Передайте его так: «Authorization: Bearer TOKEN».",
)
_NO_MEMBER = Phrase(
    "The token of the operator or of a host opens no campaign. Use a member's token.",
    "Токен оператора или организатора не открывает кампании. Нужен токен участника.",
)
_UNKNOWN_HOST = Phrase(
    "This host's token is unknown or revoked. Ask the operator for a new one.",
    "Этот токен организатора неизвестен или отозван. Попросите у оператора новый.",
)
_NO_OPERATOR = Phrase(
    "Only the operator may do that. The server tells where that token is when it starts.",
    "Это может только оператор. Где взять его токен, сервер сообщает при запуске.",
)


@dataclass
class Service:
    database: Database
    operator_token: str = field(repr=False)
    import_limit: int | None = None
    webhook_allow: tuple[IPv4Network | IPv6Network, ...] = ()
    notifier: Notifier = field(init=False)
    feeds: Feeds = field(init=False)
    groups: Groups = field(init=False)
    kept_entries: KeptEntries = field(default_factory=KeptEntries)
    odds_pool: OddsPool = field(default_factory=OddsPool)
    _issued: LRUCache[bytes, bool] = field(default_factory=lambda: LRUCache(20_000))
    _writing: set[asyncio.Task[Any]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.notifier = Notifier(self.database)
        self.groups = Groups(self.database)
        self.feeds = Feeds(self.database, self.notifier)

    @classmethod
    def operator_within(cls, transaction: Executor) -> "Caller":
        """Returns an operator whose operations all run in this transaction, and are announced to nobody."""
        service = cls(OneTransaction(transaction), secrets.token_urlsafe())
        service.notifier.announces = False
        return Caller(service, service.operator_token)

    async def has_issued(self, token: str) -> bool:
        """Returns whether a token is, or lately was, a member's or a host's. It authorises nothing."""
        campaign_id, digest = campaign_of(token), token_hash(token)
        if digest not in self._issued:
            with suppress(Unavailable):
                if await (
                    open_campaign(self.database, campaign_id, digest) if campaign_id else self.host(token)
                ):
                    self._issued[digest] = True
        return self._issued.get(digest, False)

    async def host(self, token: str) -> hosts.HostRow | None:
        """Returns the host whose token this is, unless it is revoked."""
        row = await hosts.find_host(self.database, host_id) if (host_id := host_named_by(token)) else None
        return (
            row
            if row and not row.revoked and hmac.compare_digest(row.token_hash, token_hash(token))
            else None
        )

    def end_streams(self) -> None:
        """Ends all streams, for which a stopping server would otherwise wait for ever."""
        self.feeds.end()

    async def see_through(self, write: Coroutine[Any, Any, T]) -> T:
        """Runs a write to its commit even if its caller hangs up, so that no roll is taken back."""
        task = asyncio.create_task(write)
        self._writing.add(task)
        task.add_done_callback(self._writing.discard)
        return await asyncio.shield(task)

    async def __aenter__(self) -> "Service":
        await self.database.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*self._writing, return_exceptions=True)
        await self.feeds.close()
        await self.notifier.close()
        self.odds_pool.close()
        await self.database.__aexit__()


def unknown_token() -> Unauthenticated:
    return Unauthenticated(_UNKNOWN_TOKEN)


def no_such_campaign() -> NotFound:
    return NotFound(_NO_CAMPAIGN, "campaignId")


@dataclass(frozen=True, slots=True)
class Caller:
    service: Service
    token: str | None = field(repr=False)
    language: Language | None = None
    """For summaries and stat names, in place of the campaign's."""
    accepts: Language | None = None
    """For warnings, where `language` is not given."""
    acting_for: str | None = None
    """The id of the member that a delegate acts for."""
    host_id: str | None = None
    """The host that has been given the operator's rights for this request: see `as_keeper`."""

    @property
    def advice_language(self) -> Language | None:
        return self.language or self.accepts

    def required_token(self) -> str:
        if not self.token:
            raise Unauthenticated(_NO_TOKEN)
        return self.token

    @property
    def is_operator(self) -> bool:
        sent = self.required_token().encode(errors="replace")
        return hmac.compare_digest(sent, self.service.operator_token.encode())

    @property
    def is_host(self) -> bool:
        """Whether the token claims to be a host's."""
        return host_named_by(self.required_token()) is not None

    def own_campaign(self) -> str:
        """Returns the id of the campaign that the token claims to be for."""
        if self.is_operator or self.is_host:
            raise Forbidden(_NO_MEMBER)
        campaign_id = campaign_of(self.required_token())
        if campaign_id is None:
            raise unknown_token()
        return campaign_id

    async def open_own_campaign(self) -> Opened:
        opened = await open_campaign(
            self.service.database, self.own_campaign(), token_hash(self.required_token()), self.acting_for
        )
        if opened is None:
            raise unknown_token()
        return opened

    async def require_operator(self) -> None:
        if self.is_operator and self.acting_for is not None:
            raise Forbidden(NOT_A_DELEGATE)
        if not self.is_operator:
            await (self._own_host() if self.is_host else self.open_own_campaign())
            raise Forbidden(_NO_OPERATOR)

    async def as_keeper(self, campaign_id: str | None = None) -> "Caller":
        """Returns the operator, or a host with the operator's rights. Refuses a host another's campaign."""
        keeper = self
        if self.is_host:
            keeper = replace(self, token=self.service.operator_token, host_id=await self._own_host())
            if campaign_id is not None and not (
                ID.fullmatch(campaign_id)
                and await hosts.host_of(self.service.database, campaign_id) == keeper.host_id
            ):
                raise no_such_campaign()
        await keeper.require_operator()
        return keeper

    async def _own_host(self) -> str:
        if (row := await self.service.host(self.required_token())) is None:
            raise Unauthenticated(_UNKNOWN_HOST)
        return row.id
