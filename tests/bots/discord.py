"""A stand-in for what the bot uses of Discord's API and gateway, with the documented limits and errors."""

import json
import re

from aiohttp import web

from tests.bots.stand_in import CHAT, PEOPLE, Seen, StandIn
from tests.harness.server import eventually

EPHEMERAL = 64
ME = {"id": "123", "username": "Rollbook", "discriminator": "0", "avatar": None, "bot": True}
APPLICATION = {
    "id": "123",
    "name": "Rollbook",
    "description": "",
    "icon": None,
    "verify_key": "",
    "owner": ME,
}
APPLICATION |= {"bot_public": False, "bot_require_code_grant": False, "flags": 0}
MESSAGE = {
    "id": "1",
    "channel_id": str(CHAT),
    "author": ME,
    "content": "",
    "type": 0,
    "edited_timestamp": None,
}
MESSAGE |= {
    "tts": False,
    "pinned": False,
    "mention_everyone": False,
    "timestamp": "2026-01-01T00:00:00+00:00",
}
MESSAGE |= {key: [] for key in ("mentions", "mention_roles", "attachments", "embeds")}


def _json(body, status=200):
    """The library reads JSON only under this exact type, and takes a 429 that has no `Via` for a ban."""
    return web.Response(
        body=json.dumps(body), status=status, headers={"Content-Type": "application/json", "Via": "1.1"}
    )


class Discord(StandIn):
    name, where = "discord", ("--channel", CHAT)

    def __init__(self):
        self.socket, self.commands, self.askers = None, [], {}
        super().__init__()

    def routes(self):
        return [web.get("/gateway/", self._gateway), web.route("*", "/api/v10/{path:.*}", self._call)]

    def say(self, name, text, *, chat=CHAT, number=None):
        [command] = eventually(lambda: self.commands)
        option = {"name": command["options"][0]["name"], "type": 3, "value": text}
        self._interact(
            name, 2, {"id": "5", "name": command["name"], "type": 1, "options": [option]}, chat, number
        )

    def press(self, name, data):
        self._interact(name, 3, {"custom_id": data, "component_type": 2}, CHAT, None, message=MESSAGE)

    def is_live(self, text):
        """Whether Discord would format anything in it. Mentions are switched off in each message."""
        return bool(re.search(r"(?<!\\)[*<]", text))

    def _interact(self, name, kind, data, chat, number, **more):
        token = f"token-{next(self.ids)}"
        self.askers[token] = name
        user = {"id": str(PEOPLE[name]), "username": name, "discriminator": "0", "avatar": None}
        event = {
            "id": str(number or next(self.ids)),
            "type": kind,
            "token": token,
            "data": data,
            "user": user,
        }
        event |= {"application_id": "123", "version": 1, "attachment_size_limit": 1, **more}
        event |= {"channel_id": str(chat), "channel": {"id": str(chat), "type": 1, "recipients": [user]}}
        socket = eventually(lambda: self.socket)
        self.run(socket.send_json({"op": 0, "s": 2, "t": "INTERACTION_CREATE", "d": event}))

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for message in socket:
            if message.json()["op"] == 1:
                await socket.send_json({"op": 11})
            elif message.json()["op"] == 2:
                ready = {"v": 10, "user": ME, "guilds": [], "session_id": "1", "shard": [0, 1]}
                ready |= {"resume_gateway_url": str(request.url), "application": {"id": "123", "flags": 0}}
                await socket.send_json({"op": 0, "s": 1, "t": "READY", "d": ready})
                self.socket = socket
        self.socket = None
        return socket

    async def _call(self, request):
        body = await request.json() if request.can_read_body else None
        match request.match_info["path"].split("/"):
            case ["interactions", number, token, "callback"]:
                if "content" in body.get("data", {}):
                    self._show(body["data"], token)
                return _json({"interaction": {"id": number, "type": 2}})
            case ["webhooks", _, token]:
                return self._show(body, token)
            case ["webhooks", _, _, "messages", "@original"]:
                return web.Response(status=204)
            case _ if request.headers["Authorization"] != f"Bot {self.token}":
                return _json({"message": "401: Unauthorized", "code": 0}, 401)
            case ["users", "@me"]:
                return _json(ME)
            case ["oauth2", "applications", "@me"]:
                return _json(APPLICATION)
            case ["applications", _, "commands"]:
                self.commands = body
                return _json([each | {"id": "5", "application_id": "123"} for each in body])
            case ["gateway", "bot"]:
                limit = {"total": 1000, "remaining": 999, "reset_after": 1, "max_concurrency": 1}
                return _json({"url": f"ws{self.url[4:]}/gateway/", "shards": 1, "session_start_limit": limit})
            case ["channels", channel, "messages"] if int(channel) == CHAT:
                if self.troubles:
                    return _json({"message": "Not now", "retry_after": 0.2}, self.troubles.pop())
                return self._show(body)
        return _json({"message": "404: Not Found", "code": 0}, 404)

    def _show(self, message, token=None):
        if not 0 < len(message["content"]) <= 2000:
            return _json({"message": "Invalid Form Body", "code": 50035}, 400)
        assert message["allowed_mentions"]["parse"] == []
        buttons = [each for row in message.get("components", []) for each in row["components"]]
        by = self.askers[token] if message.get("flags", 0) & EPHEMERAL else None
        self.seen.append(Seen(by, message["content"], {each["label"]: each["custom_id"] for each in buttons}))
        return _json(MESSAGE)
