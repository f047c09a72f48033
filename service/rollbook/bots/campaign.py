"""A campaign as a delegate reaches it, through REST."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Self

import httpx

from rollbook.bots.outages import Away
from rollbook.language import Language
from rollbook.settings import StartupError


class Refused(Exception):
    """Rollbook said no. The message is fit for a player."""


@dataclass
class Campaign:
    http: httpx.AsyncClient
    path: str = "/v1"
    id: str = ""
    language: Language = Language.EN

    @classmethod
    async def open(cls, http: httpx.AsyncClient) -> Self:
        me = await cls(http).ask("/me")
        if not me["delegate"]:
            raise StartupError("ROLLBOOK_TOKEN is a person's. A GM makes a bot's on the page, under Table.")
        campaign = cls(http, f"/v1/campaigns/{me['campaignId']}", me["campaignId"])
        campaign.language = Language((await campaign.ask(""))["language"])
        return campaign

    async def ask(
        self,
        route: str,
        body: object = None,
        *,
        member: str | None = None,
        key: str | None = None,
        **query: Any,
    ) -> Any:
        """Reads or, with a body, writes; as `member`, if one is given."""
        given = {"Rollbook-Member": member, "Idempotency-Key": key, "Accept-Language": self.language}
        headers = {name: value for name, value in given.items() if value}
        method, away = "GET" if body is None else "POST", f"Cannot reach Rollbook at {self.http.base_url}."
        try:
            response = await self.http.request(
                method, self.path + route, json=body, params=query, headers=headers
            )
            answer = response.json()
        except (httpx.HTTPError, ValueError):
            raise Away(away) from None
        if response.is_success:
            return answer
        if response.status_code == HTTPStatus.UNAUTHORIZED:
            raise StartupError("Rollbook does not accept ROLLBOOK_TOKEN: it is unknown or revoked.")
        if (
            response.is_server_error
            or response.status_code == HTTPStatus.TOO_MANY_REQUESTS
            or "code" not in answer
        ):
            raise Away(away)
        raise Refused(answer["detail"])

    async def all(self, route: str, member: str | None = None, **query: Any) -> list[Any]:
        nodes: list[Any] = []
        while True:
            page = await self.ask(route, member=member, first=200, **query)
            nodes += page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return nodes
            query["after"] = page["pageInfo"]["endCursor"]
