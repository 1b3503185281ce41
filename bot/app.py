"""The bot: its resources, its cogs, and the one door that every interaction comes in by."""

import asyncio
import contextlib
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.classroom.models import Models
from bot.commands.analysis import Analysis
from bot.commands.base import Handler, Services, exchange_of
from bot.commands.class_modes import ClassModes
from bot.commands.data import Data
from bot.commands.exchange import Exchange
from bot.commands.gate import Gate, report
from bot.commands.guide import Guide
from bot.commands.lessons import Lessons
from bot.commands.playground import Playground
from bot.commands.quizzes import Quizzes
from bot.commands.registration import register
from bot.commands.sharing import Sharing
from bot.commands.upkeep import Upkeep
from bot.commands.uploads import Uploads
from bot.config import Settings
from bot.deadline import start_clock
from bot.store.database import open_database
from bot.store.datasets import DATASET_CACHE_BYTES, TABLE_CACHE_BYTES
from bot.store.store import Store
from bot.warm_up import first_pictures, load_built_in_data
from bot.workers.processes import ProcessPool
from bot.workers.queue import Customer
from bot.workers.studio import Studio
from bot.workers.threads import MB, serve, set_budget
from engine.errors import Refusal

TOPICS = (Lessons, Quizzes, Playground, Data, Uploads, Analysis, Sharing, ClassModes, Guide)
READING_LIMIT_S = 30
BOT_MB, WORKER_MB, READER_MB = 150, 80, 270  # at rest, at rest, and at its peak

# The bot has no voice features, so the warnings about missing voice libraries are noise.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def _spare_memory(settings: Settings) -> int:
    """Return the bytes that are left for heavy work. One more worker draws the animations."""
    processes = BOT_MB + WORKER_MB * (settings.workers + 1) + READER_MB
    return (settings.memory_mb - processes) * MB - DATASET_CACHE_BYTES - TABLE_CACHE_BYTES


class Tree(app_commands.CommandTree["LogitBot"]):
    async def interaction_check(self, interaction: discord.Interaction["LogitBot"], /) -> bool:
        return await self.client.admit(interaction)

    async def on_error(
        self, interaction: discord.Interaction["LogitBot"], error: app_commands.AppCommandError, /
    ) -> None:
        if interaction.type is not discord.InteractionType.autocomplete:
            await report(exchange_of(interaction), error)


class LogitBot(commands.Bot):
    """Call `open` before logging in."""

    store: Store

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.settings = settings
        self.gate = Gate()
        self._studio = Studio(settings.workers)
        self._controls: dict[str, Handler] = {}
        self._resources = contextlib.AsyncExitStack()

    async def open(self) -> None:
        """Open the database and warm everything up, so that the first command is not slow."""
        database = await self._resources.enter_async_context(open_database(self.settings.database))
        self.store = Store(database)
        self._resources.callback(self.store.erasure.close)
        set_budget(_spare_memory(self.settings))
        self._reader = ProcessPool("bot.tables.reader", "read_packed", 1, READING_LIMIT_S, 5)
        self._resources.push_async_callback(self._reader.close)
        self._resources.push_async_callback(self._studio.close)
        await asyncio.gather(
            self._studio.start(first_pictures()), asyncio.to_thread(load_built_in_data)
        )

    async def setup_hook(self) -> None:
        services = Services(self.store, Models(self.store), self._reader, self.gate)
        self._resources.callback(Upkeep(self, self.store).regularly.cancel)
        for topic in TOPICS:
            cog = topic(services)
            self._controls |= cog.handlers()
            await self.add_cog(cog)
        await register(self, self.settings.guild_id)

    async def close(self) -> None:
        await super().close()
        await self._resources.aclose()

    async def admit(self, interaction: discord.Interaction) -> bool:
        exchange = interaction.extras["exchange"] = Exchange(interaction, self._studio)
        is_typing = interaction.type is discord.InteractionType.autocomplete
        start_clock()
        serve(Customer(interaction.user.id, None if is_typing else exchange.tell_place))
        try:
            if not is_typing:
                self.gate.admit(interaction.user.id)
        except Refusal as refusal:
            await report(exchange, refusal)
            return False
        return True

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Hand a click to its control's handler. Slash commands go through the tree."""
        if interaction.type is not discord.InteractionType.component or not interaction.data:
            return
        if not await self.admit(interaction):
            return
        exchange = exchange_of(interaction)
        data: dict[str, Any] = dict(interaction.data)
        name, *arguments = data["custom_id"].split(":")
        try:
            if name not in self._controls:
                raise Refusal("That button is from an older version of the bot. Use /show.")
            await self._controls[name](exchange, *arguments, *data.get("values", []))
        except Exception as error:
            await report(exchange, error)
