"""Turns a connection into a `Caller`. Whether its token is good is the operations' to find out."""

from dataclasses import dataclass

from starlette.requests import HTTPConnection

from rollbook.api.http.headers import header
from rollbook.api.http.languages import asked_language
from rollbook.api.http.rates import RateLimit
from rollbook.base.language import Language
from rollbook.base.shapes import UNSTORABLE
from rollbook.base.shares import current_share
from rollbook.service.runtime.service import Caller, Service
from rollbook.service.runtime.tokens import campaign_of, host_named_by

_DELEGATES_ALLOWANCE = 10
"""How many members' rates all the pairs of one delegate share."""


def bearer_token(authorization: object) -> str | None:
    if not isinstance(authorization, str):
        return None
    scheme, _, token = authorization.strip().partition(" ")
    return token.strip() or None if scheme.lower() == "bearer" else None


@dataclass(frozen=True, slots=True)
class Callers:
    service: Service
    rate_limit: RateLimit

    async def identify(
        self,
        connection: HTTPConnection,
        authorization: object = None,
        language: Language | None = None,
        member: object = None,
    ) -> Caller:
        """Counts one request, and names the share that its work is done in.

        `authorization` stands in for the header, which a WebSocket may lack.
        """
        token = bearer_token(authorization or header(connection.scope, "authorization"))
        member = member or header(connection.scope, "rollbook-member")
        acting_for = None if member is None else UNSTORABLE.sub("?", str(member).strip()[:200])
        caller = Caller(self.service, token, language, asked_language.get(), acting_for)
        address = ("address", (client := connection.scope.get("client")) and client[0])
        current_share.set(address)
        if token and (
            caller.is_operator or not self.rate_limit.is_on or await self.service.has_issued(token)
        ):
            current_share.set(campaign_of(token) or host_named_by(token) or "operator")
            self.rate_limit.charge((token, acting_for))
            if acting_for is not None:
                self.rate_limit.charge(token, _DELEGATES_ALLOWANCE)
        else:
            self.rate_limit.charge(address)
        return caller


def callers_of(connection: HTTPConnection) -> Callers:
    callers: Callers = connection.app.state["callers"]
    return callers
