"""The bot: its resources, its cogs, and the one door that every interaction comes in by."""

import asyncio
import contextlib
import importlib
import signal

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions import play
from bot.chat.exchange import Exchange, Outlets
from bot.chat.gate import Gate, report
from bot.chat.incoming import arguments_of
from bot.chat.registration import register
from bot.chat.topic import Handler, Services, Topic, exchange_of
from bot.cogs import COGS
from bot.cogs.lessons.scenes import SCENE_CACHE_BYTES
from bot.config import Settings
from bot.plots.chart import Animation, Chart
from bot.rooms.database import open_database
from bot.rooms.datasets import DATASET_CACHE_BYTES, TABLE_CACHE_BYTES
from bot.rooms.models import Models
from bot.rooms.store import Store
from bot.views.animation import training_animation
from bot.views.model import model_picture
from bot.workers.deadline import start_clock
from bot.workers.queue import Customer
from bot.workers.studio import Studio
from bot.workers.threads import MB, serve, set_budget
from engine import catalogue
from engine.errors import Refusal
from engine.recipe import Recipe
from engine.session import Session

# A first lesson's pictures: the plane, and the surface with its slope facing each way.
SLOPES = ["3 3", "-1 3", "3 -3", "-3 1"]
OPENING = ["/train 1", "/surface", *(f"/weights {slope}" for slope in SLOPES)]
# Slow to import, so the code that needs them imports them late. A class should not wait for that.
LATE_IMPORTS = ["scipy.linalg.blas", "scipy.optimize", "bot.exports.word"]
SUGGESTING_LIMIT_S = 3  # later suggestions would not be shown
TAPS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
# Messages from version 0.1 have these in place of `act`.
RELEASED_CONTROLS = {"train": "/train {}", "fit": "/fit", "view": "/show {}"}
BOT_MB, WORKER_MB, READER_MB = 150, 80, 270  # at rest, at rest, and at its peak

# The bot has no voice features, so the warnings about missing voice libraries are noise.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def _spare_memory(settings: Settings) -> int:
    """Return the bytes that are left for heavy work. One more worker draws the animations."""
    processes = BOT_MB + WORKER_MB * (settings.workers + 1) + READER_MB
    caches = DATASET_CACHE_BYTES + TABLE_CACHE_BYTES + 2 * SCENE_CACHE_BYTES
    return (settings.memory_mb - processes) * MB - caches


def _load_built_in_data() -> None:
    for name in catalogue.CATALOGUE:
        catalogue.load(catalogue.starting_recipe(name, Recipe.noise, Recipe.seed))
    play(Session.new(), "/dataset hours", "/fit")  # which imports what a fit's tests need
    for module in LATE_IMPORTS:
        importlib.import_module(module)


def _first_pictures() -> list[Chart | Animation]:
    session = Session.new()
    pictures = [model_picture(session), training_animation(session, session.descent(1))]
    for line in OPENING:
        before, session = session, play(session, line)
        pictures.append(model_picture(session, before))
    return [picture.chart for picture in pictures]


def make_cogs(services: Services) -> list[Topic]:
    order = [importlib.import_module(f"bot.cogs.{module}").__name__ for module in COGS]
    for topic in sorted(Topic.__subclasses__(), key=lambda cog: order.index(cog.__module__)):
        services.topics.append(topic(services))  # one by one, as a cog may look for an earlier one
    return services.topics


class Tree(app_commands.CommandTree["LogitBot"]):
    async def interaction_check(self, interaction: discord.Interaction["LogitBot"], /) -> bool:
        return await self.client.admit(interaction)

    async def on_error(
        self, interaction: discord.Interaction["LogitBot"], error: app_commands.AppCommandError, /
    ) -> None:
        if interaction.type is not discord.InteractionType.autocomplete:
            await report(exchange_of(interaction), error, self.client.store.seats)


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
        self._outlets = Outlets(self._studio)
        self._controls: dict[str, Handler] = {}
        self._resources = contextlib.AsyncExitStack()

    async def open(self) -> None:
        """Open the database and warm everything up, so that the first command is not slow."""
        database = await self._resources.enter_async_context(open_database(self.settings.database))
        self.store = Store(database)
        self._resources.callback(self.store.erasure.close)
        set_budget(_spare_memory(self.settings))
        self._resources.push_async_callback(self._studio.close)
        await asyncio.gather(
            self._studio.start(_first_pictures()), asyncio.to_thread(_load_built_in_data)
        )

    async def setup_hook(self) -> None:
        services = Services(
            self, self.store, Models(self.store), self.gate, self._outlets.boards, topics=[]
        )
        for cog in make_cogs(services):
            self._controls |= cog.handlers()
            await self.add_cog(cog)
        await register(self, self.settings.guild_id)

    async def close(self) -> None:
        await super().close()
        await self._resources.aclose()

    async def admit(self, interaction: discord.Interaction) -> bool:
        exchange = interaction.extras["exchange"] = Exchange(interaction, self._outlets)
        if interaction.type is discord.InteractionType.autocomplete:
            start_clock(SUGGESTING_LIMIT_S)
            serve(Customer(interaction.user.id))
            return True
        start_clock()
        serve(Customer(interaction.user.id, exchange.start_timer, exchange.tell_place))
        try:
            self.gate.admit(interaction.user.id, is_tap=interaction.type in TAPS)
        except Refusal as refusal:
            await report(exchange, refusal)
            return False
        return True

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Hand a click or a form to its control's handler. Slash commands go through the tree."""
        if interaction.type not in TAPS or not interaction.data:
            return
        if not await self.admit(interaction):
            return
        exchange = exchange_of(interaction)
        name, *arguments = arguments_of(interaction.data)
        if name in RELEASED_CONTROLS:
            name, arguments[2:] = "act", [RELEASED_CONTROLS[name].format(*arguments[2:])]
        try:
            if name not in self._controls:
                raise Refusal("That button is from an older version of the bot. Use /show.")
            await self._controls[name](exchange, *arguments)
        except Exception as error:
            await report(exchange, error, self.store.seats)


def stop_signals() -> asyncio.Event:
    """Turn Ctrl+C and SIGTERM into an event, so that the bot can stop in good order."""
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def stop(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(stopping.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)  # the loop's own add_signal_handler is missing on Windows
    return stopping
