"""What a bot does on any platform: it passes commands on, and posts the public entries of the log."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rollbook.bots import buttons
from rollbook.bots.buttons import Button
from rollbook.bots.campaign import Campaign, Refused
from rollbook.bots.outages import Outages
from rollbook.chats import signed
from rollbook.language import Phrase
from rollbook.settings import StartupError

_PLACE = re.compile(r"(?P<index>\d{1,9})(?: (?P<time>\d{4}-\d\d-\d\dT[\d:.]+Z))?")
_LOOK_EVERY = 1
_PATIENCE = 20
"""For how many seconds a command is tried."""
_AWAY = Phrase(
    "Rollbook does not answer. If the roll was made, it will appear here.",
    "Rollbook не отвечает. Если бросок всё же сделан, он здесь появится.",
)

Post = Callable[[str, Sequence[Button]], Awaitable[None]]
"""Sends a text to the chat, in several messages if need be, with the buttons under the last."""


class Person(NamedTuple):
    external_id: str
    name: str


class Reply(NamedTuple):
    text: str
    """Empty if the entries, which are posted from the log, say it all."""
    private: bool = False


@dataclass
class Bot:
    campaign: Campaign
    outages: Outages
    place_file: Path
    """Holds the index and the time of the last entry that was posted."""
    _news: asyncio.Event = field(default_factory=asyncio.Event)

    async def command(self, person: Person, text: str, message_id: str) -> Reply:
        """With the message's id as the key, one that is delivered twice rolls once."""
        return await self._replying(partial(self._command, person, text or "help", message_id))

    async def press(self, person: Person, data: str) -> Reply:
        async def attempt() -> Reply:
            await buttons.press(self.campaign, person.external_id, data)
            return Reply("")

        return await self._replying(attempt)

    async def _replying(self, attempt: Callable[[], Awaitable[Reply]]) -> Reply:
        try:
            async with asyncio.timeout(_PATIENCE):
                return await self.outages.outlast(attempt)
        except Refused as refusal:
            return Reply(str(refusal))
        except TimeoutError:
            return Reply(_AWAY(self.campaign.language))
        finally:
            self._news.set()

    async def _command(self, person: Person, text: str, key: str) -> Reply:
        joining = {"name": person.name, "externalId": person.external_id}
        member = (await self.campaign.ask("/members", joining))["member"]
        try:
            answer = await self.campaign.ask("/commands", {"text": text}, member=member["id"], key=key)
        except Refused as refusal:
            # A GM's may name a hidden character.
            return Reply(str(refusal), private=member["role"] == "GM")
        is_posted = not answer["private"] and any(map(_is_public, answer["entries"]))
        lines = [*([] if is_posted else [answer["text"]]), *(each["message"] for each in answer["warnings"])]
        return Reply("\n".join(lines), answer["private"] or (is_posted and member["role"] == "GM"))

    async def find_place(self) -> None:
        """A bot that is new to a chat starts at the log's end."""
        if not self.place_file.exists():
            self.place_file.parent.mkdir(parents=True, exist_ok=True)
            self._keep(await self._newest())
        await self._last_posted()

    async def follow(self, post: Post) -> None:
        """Keeps its place only after a post, so that a crash may repeat an entry but loses none."""
        while True:
            self._news.clear()
            if not await self.outages.outlast(partial(self._post_more, post)):
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._news.wait(), _LOOK_EVERY)

    async def _post_more(self, post: Post) -> bool:
        """Posts what has gathered as one text, up to the first entry that has buttons."""
        posted = await self._last_posted()
        if not (entries := (await self.campaign.ask("/entries", after=posted["index"], first=20))["nodes"]):
            return False
        names = {each["id"]: each["name"] for each in await self.campaign.all("/members")}
        lines: list[str] = []
        offered: list[Button] = []
        last_turn = max((each["index"] for each in entries if buttons.begins_turn(each)), default=None)
        for entry in entries:
            posted = entry
            if _is_public(entry):
                writer = names.get(entry["memberId"])
                lines.append(signed(entry["summary"], entry["kind"], entry["characterId"], writer))
                if (entry["pending"] or entry["index"] == last_turn) and (
                    offered := await buttons.buttons_under(self.campaign, entry)
                ):
                    break
        if lines:
            await post("\n".join(lines), offered)
        self._keep(posted)
        return True

    async def _newest(self, **among: Any) -> Any:
        """Returns the newest of those entries or, if there are none, of all."""
        found = (await self.campaign.ask("/entries", last=1, **among))["nodes"]
        return found[0] if found else await self._newest()

    async def _last_posted(self) -> Any:
        """Goes by the time too: after a restore the log is written on from an earlier index."""
        if not (place := _PLACE.fullmatch(self.place_file.read_text().strip())):
            raise StartupError(f"{self.place_file} should hold an entry's number. Mend it, or remove it.")
        index, time = int(place["index"]), place["time"]
        posted = await self._newest(before=index + 1, **({"until": time} if time else {}))
        if (posted["index"], posted["time"]) != (index, time):
            self._keep(posted)
        return posted

    def _keep(self, posted: Any) -> None:
        draft = self.place_file.with_name(f"{self.place_file.name}.new")
        draft.write_text(f"{posted['index']} {posted['time']}\n")
        draft.replace(self.place_file)


def _is_public(entry: Any) -> bool:
    return bool(entry["visibility"] == "PUBLIC")
