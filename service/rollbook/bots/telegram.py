"""The bot in a Telegram group, by long polling."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from telegram import CallbackQuery, InlineKeyboardButton, InlineKeyboardMarkup, Message, Update, User
from telegram.constants import CallbackQueryLimit, MessageLimit
from telegram.error import BadRequest, Forbidden, InvalidToken, TelegramError
from telegram.ext import AIORateLimiter, ExtBot

from rollbook.bots.bot import Bot, Person
from rollbook.bots.buttons import Button
from rollbook.bots.outages import Away
from rollbook.chats import packed, shortened
from rollbook.language import Phrase
from rollbook.settings import StartupError

USUAL_API = "https://api.telegram.org"
_LONGEST = MessageLimit.MAX_TEXT_LENGTH
_MOST_BUTTONS = 100
_COMMAND = re.compile(r"/(?:r|roll)(?:@(\w+))?(?:\s+(.*))?", re.DOTALL | re.IGNORECASE)
_STARTS_A_LINK = re.compile(r"[@#$/](?=[^\W\d])|:(?=//)|(?<=\w)\.(?=[^\W\d]{2})")
"""Even in plain text, Telegram finds mentions, tags, commands and addresses."""
_START_ME = Phrase(
    "That answer is for you alone. Open a chat with me and press Start, so that I can send you such answers.",
    "Этот ответ — только для вас. Откройте чат со мной и нажмите «Старт», чтобы получать такие ответы.",
)


def _plain(line: str) -> str:
    return shortened(_STARTS_A_LINK.sub("\\g<0>\N{WORD JOINER}", line), _LONGEST)


def _person(user: User) -> Person:
    return Person(f"telegram:{user.id}", user.full_name)


@contextmanager
def _troubles() -> Iterator[None]:
    """The library's own words for a bad token would show it."""
    try:
        yield
    except InvalidToken:
        raise StartupError("Telegram does not accept TELEGRAM_TOKEN.") from None
    except TelegramError as error:
        raise Away(f"Telegram cannot be reached, or refuses: {error.message.rstrip('.: ')}.") from None


@dataclass
class _Group:
    bot: Bot
    api: ExtBot[int]
    chat: int

    async def post(self, text: str, buttons: Sequence[Button] = ()) -> None:
        with _troubles():
            await self._send(self.chat, text, buttons)

    async def _send(self, chat: int, text: str, buttons: Sequence[Button] = ()) -> None:
        keys = [InlineKeyboardButton(label, callback_data=data) for label, data in buttons[:_MOST_BUTTONS]]
        messages = packed(map(_plain, text.split("\n")), _LONGEST)
        for place, message in enumerate(messages, 1):
            markup = InlineKeyboardMarkup.from_column(keys) if keys and place == len(messages) else None
            await self.api.send_message(chat, message, reply_markup=markup)

    async def _whisper(self, user: User, text: str) -> None:
        """A bot cannot write to somebody who has never opened a chat with it."""
        with _troubles():
            try:
                await self._send(user.id, text)
            except (Forbidden, BadRequest):
                await self.post(f"{user.full_name}: {_START_ME(self.bot.campaign.language)}")

    async def listen(self) -> None:
        """An update is confirmed by asking for the next, so one that a crash interrupts comes again."""
        offset = None
        while True:
            for update in await self.bot.outages.outlast(partial(self._updates, offset)):
                if update.effective_chat and update.effective_chat.id == self.chat:
                    if update.message:
                        await self._heard(update.message)
                    elif update.callback_query:
                        await self._pressed(update.callback_query)
                elif update.effective_chat and not self.chat:
                    self.bot.outages.say(f"A message came from the chat {update.effective_chat.id}.")
                offset = update.update_id + 1

    async def _updates(self, offset: int | None) -> Sequence[Update]:
        with _troubles():
            kinds = [Update.MESSAGE, Update.CALLBACK_QUERY]
            return await self.api.get_updates(offset, timeout=25, allowed_updates=kinds)

    async def _heard(self, message: Message) -> None:
        found, user = _COMMAND.fullmatch(message.text or ""), message.from_user
        # Whoever writes as a group or a channel is not one person.
        if not found or not user or user.is_bot or message.sender_chat:
            return
        if found[1] and found[1].lower() != self.api.username.lower():
            return
        reply = await self.bot.command(_person(user), found[2], f"telegram:{self.chat}:{message.id}")
        deliver = partial(self._whisper, user) if reply.private else self.post
        await self.bot.outages.outlast(partial(deliver, reply.text))

    async def _pressed(self, query: CallbackQuery) -> None:
        reply = await self.bot.press(_person(query.from_user), query.data or "")
        # The press is done, even if it is too old to be answered.
        with suppress(TelegramError):
            await query.answer(
                shortened(reply.text, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH) or None
            )


async def serve(bot: Bot, token: str, chat: int, api_url: str | None) -> None:
    address = f"{(api_url or USUAL_API).rstrip('/').removesuffix('/bot')}/bot"
    api = ExtBot(token, address, rate_limiter=AIORateLimiter(max_retries=10))
    with _troubles():
        await api.initialize()
    async with api:
        bot.outages.say(f"Serving the chat {chat} as @{api.username}.")
        group = _Group(bot, api, chat)
        await (asyncio.gather(group.listen(), bot.follow(group.post)) if chat else group.listen())
