"""The core of a chat bot, over REST. Each person rolls with a token of their own, so the log names them.

Give `Bot.hear` every chat message, and post whatever `Bot.news` yields. Run as a program, with ROLLBOOK_URL
and a GM's ROLLBOOK_TOKEN set, it makes a chat of the terminal: type `anna: !roll 2d6+3`.
"""

import json
import os
import sys
import threading
import time
import uuid
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from typing import Any

import httpx

PASSING = (429, 502, 503, 504)
ATTEMPTS = 5
SILENCE_SECONDS = 30
"""Rollbook sends a keep-alive every ten seconds, so a stream that is silent for this long is dead."""


class Refusal(Exception):
    """Its text is fit to show to a player."""


class Bot:
    def __init__(self, url: str, gm_token: str, tokens: MutableMapping[str, str]) -> None:
        """`tokens` keeps each member's token by chat id. Give it a private store that lasts."""
        self._http = httpx.Client(base_url=url, timeout=SILENCE_SECONDS)
        self._gm_token, self._tokens = gm_token, tokens
        self._campaign = f"/v1/campaigns/{self._call('GET', '/v1/me', gm_token)['campaignId']}"

    def hear(self, message_id: str, author_id: str, author_name: str, text: str) -> str | None:
        """Returns what to tell the author alone. What everybody may see comes through `news`."""
        command, _, expression = text.partition(" ")
        visibility = {"!roll": "PUBLIC", "!secret": "PRIVATE"}.get(command)
        if visibility is None:
            return None
        try:
            token = self._token_of(author_id, author_name, "PLAYER")
            roll = {"expression": expression, "visibility": visibility}
            # With the message's id as the key, a message that the chat hands over twice is rolled once.
            rolled = self._call("POST", f"{self._campaign}/rolls", token, roll, message_id)
        except Refusal as refusal:
            return str(refusal)
        return rolled["entry"]["summary"] if visibility == "PRIVATE" else None

    def news(self, after: int | None = None) -> Iterator[tuple[int, str]]:
        """Each entry's index and summary, once. Store the index, and pass it as `after` on the next start."""
        # As a spectator: the GM's token would put secret rolls into the channel.
        token = self._token_of("the channel", "Chat bot", "SPECTATOR")
        if after is None:
            after = self._call("GET", self._campaign, token)["headIndex"]
        return self._follow(token, after)

    def _follow(self, token: str, after: int) -> Iterator[tuple[int, str]]:
        while True:
            headers = {"Authorization": f"Bearer {token}", "Last-Event-ID": str(after)}
            opening = self._http.stream("GET", f"{self._campaign}/events", headers=headers)
            with suppress(httpx.TransportError), opening as response:
                if response.is_error and response.status_code not in PASSING:
                    raise Refusal(json.loads(response.read())["detail"])
                for line in response.iter_lines():
                    if line.startswith("data:"):
                        entry = json.loads(line.removeprefix("data:"))["entry"]
                        after = entry["index"]
                        yield after, entry["summary"]
            time.sleep(1)

    def _token_of(self, chat_id: str, name: str, role: str) -> str:
        if chat_id not in self._tokens:
            member = {"name": name, "role": role, "externalId": chat_id}
            added = self._call("POST", f"{self._campaign}/members", self._gm_token, member)
            self._tokens[chat_id] = added["token"]
        return self._tokens[chat_id]

    def _call(self, method: str, path: str, token: str, body: object = None, key: str | None = None) -> Any:
        """Every attempt has the same idempotency key, so that a lost answer leads to no second roll."""
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": key or str(uuid.uuid4())}
        for attempt in range(ATTEMPTS):
            with suppress(httpx.TransportError):
                response = self._http.request(method, path, headers=headers, json=body)
                if response.is_success:
                    return response.json()
                if response.status_code not in PASSING:
                    raise Refusal(response.json()["detail"])
            time.sleep(2**attempt)
        raise Refusal("Rollbook is out of reach. Try again later.")


def main() -> None:
    bot = Bot(os.environ.get("ROLLBOOK_URL", "http://127.0.0.1:8000"), os.environ["ROLLBOOK_TOKEN"], {})
    news = bot.news()
    terminal = threading.Lock()

    def post(line: str) -> None:
        with terminal:
            print(line, flush=True)

    def post_news() -> None:
        for _, summary in news:
            post(f"[channel] {summary}")

    threading.Thread(target=post_news, daemon=True).start()
    for line in sys.stdin:
        author, _, text = line.strip().partition(": ")
        if whisper := bot.hear(str(uuid.uuid4()), author, author, text):
            post(f"[to {author}] {whisper}")


if __name__ == "__main__":
    main()
