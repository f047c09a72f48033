"""The bot in a Discord channel: a slash command, which needs no privileged intent."""

import asyncio
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus

import aiohttp
import discord
from discord import app_commands

from rollbook.bots.bot import Bot, Person
from rollbook.bots.buttons import Button
from rollbook.bots.outages import Away
from rollbook.chats import LONGEST_IN_DISCORD, for_discord, packed
from rollbook.language import Phrase
from rollbook.settings import StartupError

_MOST_BUTTONS = 25
_ABOUT = Phrase("Roll dice, or give Rollbook a command", "Бросить кости или дать команду Rollbook")
_EXAMPLES = Phrase("2d6+3, athletics, attack Orc, help", "2к6+3, атлетизм, атака Орк, помощь")
_ELSEWHERE = Phrase("I play only in <#{channel}>.", "Я играю только в <#{channel}>.")


def _messages(text: str) -> list[str]:
    return packed(map(for_discord, text.split("\n")), LONGEST_IN_DISCORD)


def _person(interaction: discord.Interaction) -> Person:
    return Person(f"discord:{interaction.user.id}", interaction.user.display_name)


@contextmanager
def _troubles() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise StartupError("Discord does not accept DISCORD_TOKEN.") from None
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        raise Away(f"Discord cannot be reached, or refuses: {' '.join(str(error).split())[:200]}.") from None


class _Client(discord.AutoShardedClient):
    """Unlike the plain client, the sharded one asks the API where the gateway is."""

    def __init__(self, bot: Bot, channel: int) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.bot, self.channel = bot, self.get_partial_messageable(channel)

    async def setup_hook(self) -> None:
        tree, language = app_commands.CommandTree(self), self.bot.campaign.language

        @tree.command(name="r", description=_ABOUT(language))
        @app_commands.describe(command=_EXAMPLES(language))
        async def roll(interaction: discord.Interaction, command: str = "") -> None:
            if interaction.channel_id == self.channel.id:
                await self._heard(interaction, command)
            else:
                elsewhere = _ELSEWHERE(language, channel=self.channel.id)
                await interaction.response.send_message(elsewhere, ephemeral=True)

        await tree.sync()

    async def _heard(self, interaction: discord.Interaction, command: str) -> None:
        """Discord wants an answer within three seconds, before it is known who may see the real one."""
        await interaction.response.defer(ephemeral=True)
        reply = await self.bot.command(_person(interaction), command, f"discord:{interaction.id}")
        for message in _messages(reply.text):
            await interaction.followup.send(message, ephemeral=True)
        if not reply.text:
            await interaction.delete_original_response()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if (
            interaction.type is discord.InteractionType.component
            and interaction.channel_id == self.channel.id
        ):
            await interaction.response.defer()
            data = str(dict(interaction.data or {})["custom_id"])
            for message in _messages((await self.bot.press(_person(interaction), data)).text):
                await interaction.followup.send(message, ephemeral=True)

    async def post(self, text: str, buttons: Sequence[Button]) -> None:
        *first, last = _messages(text)
        view = discord.ui.View(timeout=None)
        for label, data in buttons[:_MOST_BUTTONS]:
            view.add_item(discord.ui.Button(label=label, custom_id=data))
        # Presses come to `on_interaction`, also after a restart, so the library need not keep the view.
        view.stop()
        for message in first:
            await self._send(message, discord.ui.View())
        await self._send(last, view)

    async def _send(self, message: str, view: discord.ui.View) -> None:
        with _troubles():
            try:
                await self.channel.send(message, view=view)
            except discord.HTTPException as error:
                if error.status != HTTPStatus.BAD_REQUEST:
                    raise
                # Moderation would block it for ever, and all later entries with it.
                self.bot.outages.say(f"Discord refused a message, which is left out: {error.text}")


async def serve(bot: Bot, token: str, channel: int, api_url: str | None) -> None:
    logging.getLogger("discord").setLevel(logging.ERROR)
    if api_url:
        discord.http.Route.BASE = re.sub(r"(/api(/v\d+)?)?/?$", "/api/v10", api_url, count=1)
    async with _Client(bot, channel) as client:
        with _troubles():
            await client.login(token)
            bot.outages.say(f"Serving the channel {channel} as {client.user}.")
            await asyncio.gather(client.connect(), bot.follow(client.post))
