"""A stand-in for what the bot uses of Telegram's Bot API, with the documented limits and errors."""

import asyncio
import json
import re

from aiohttp import web

from tests.bots.stand_in import CHAT, PEOPLE, Seen, StandIn, name_of

ME = {"id": 123, "is_bot": True, "first_name": "Rollbook", "username": "roll_bot"}


def _user(name):
    return {"id": PEOPLE[name], "is_bot": False, "first_name": name}


def _message(number, chat, **more):
    return {"message_id": number, "date": 1, "chat": {"id": -chat, "type": "supergroup"}, **more}


def _error(status, description, **more):
    return web.json_response(
        {"ok": False, "error_code": status, "description": description, **more}, status=status
    )


class Telegram(StandIn):
    name, where = "telegram", ("--chat", -CHAT)

    def __init__(self):
        self.updates, self.presses = [], {}
        self.started = {"Anna"}
        """Only they have opened a chat with the bot."""
        super().__init__()

    def routes(self):
        return [web.post("/bot{token}/{method}", self._call)]

    def say(self, name, text, *, chat=CHAT, number=None):
        message = _message(
            number or next(self.ids), chat, text=f"/r@roll_bot {text}", **{"from": _user(name)}
        )
        self.updates.append({"update_id": next(self.ids), "message": message})

    def press(self, name, data):
        query = {"id": str(next(self.ids)), "from": _user(name), "chat_instance": "1", "data": data}
        self.presses[query["id"]] = name
        self.updates.append(
            {"update_id": next(self.ids), "callback_query": query | {"message": _message(1, CHAT)}}
        )

    def is_live(self, text):
        """Whether Telegram would make a mention, a command or a link of anything in it."""
        return bool(re.search(r"[@/#][a-z]|\w\.com", text))

    async def _call(self, request):
        if request.match_info["token"] != self.token:
            return _error(401, "Unauthorized")
        result = await getattr(self, request.match_info["method"])(**await request.post())
        return (
            result if isinstance(result, web.Response) else web.json_response({"ok": True, "result": result})
        )

    async def getMe(self):
        return ME

    async def getUpdates(self, offset=0, **_):
        while self.updates and self.updates[0]["update_id"] < int(offset):
            del self.updates[0]
        await asyncio.sleep(0.05)
        return self.updates

    async def sendMessage(self, chat_id, text, reply_markup="{}", link_preview_options=None):
        if self.troubles:
            status = self.troubles.pop()
            return _error(status, "Not now", **({"parameters": {"retry_after": 1}} if status == 429 else {}))
        to = name_of(chat_id)
        if to and to not in self.started:
            return _error(403, "Forbidden: bot can't initiate conversation with a user")
        keys = [key for row in json.loads(reply_markup).get("inline_keyboard", []) for key in row]
        if not 0 < len(text.encode("utf-16-le")) <= 2 * 4096 or any(
            len(key["callback_data"]) > 64 for key in keys
        ):
            return _error(400, "Bad Request: message is too long")
        assert to or int(chat_id) == -CHAT
        self.seen.append(Seen(to, text, {key["text"]: key["callback_data"] for key in keys}))
        return _message(1, CHAT, text=text)

    async def answerCallbackQuery(self, callback_query_id, text=""):
        self.seen.append(Seen(self.presses[callback_query_id], text, {}))
        return True
