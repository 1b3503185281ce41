"""Keeps the store in step with Discord: what has gone is marked, and purged later."""

import contextlib

import discord
from discord.ext import commands, tasks

from bot.commands.gate import UNREACHABLE
from bot.store.store import Store
from engine.errors import Refusal

UNKNOWN_CHANNEL = 10003


class Upkeep:
    def __init__(self, bot: commands.Bot, store: Store) -> None:
        self._bot = bot
        self._store = store
        self._threads_asked: dict[int, bool] = {}  # whether each exists
        for event in ("on_guild_join", "on_guild_available", "on_guild_remove"):
            bot.add_listener(self._server_changed, event)
        bot.add_listener(self.on_ready)
        bot.add_listener(self.on_guild_channel_delete)
        bot.add_listener(self.on_raw_thread_delete)

    async def on_ready(self) -> None:
        self._threads_asked.clear()  # a new session has missed events
        await self.tidy()
        if not self.regularly.is_running():
            self.regularly.start()

    @tasks.loop(minutes=5)
    async def regularly(self) -> None:
        if self.regularly.current_loop and self._bot.is_ready():
            await self.tidy()

    async def tidy(self) -> None:
        with contextlib.suppress(Refusal):  # the database has logged its fault
            await self._survey()
            await self._store.erasure.purge(self._bot.application_id or 0)
            await self._store.uploads.expire_drafts()
            await self._store.datasets.release()
            self._store.erasure.scrub()

    async def _server_changed(self, guild: discord.Guild) -> None:
        if self._bot.is_ready():
            await self._survey(guild.id)

    async def _survey(self, only_guild: int | None = None) -> None:
        found: list[int] = []
        lost: list[int] = []
        for channel, guild_id, parent in await self._store.erasure.channels():
            guild = self._bot.get_guild(guild_id)
            if only_guild not in (None, guild_id) or (guild and guild.unavailable):
                continue  # an outage says nothing about what exists
            exists = guild is not None and guild.get_channel(parent or channel) is not None
            if exists and guild and parent and not guild.get_thread(channel):
                exists = await self._thread_exists(channel)
            (found if exists else lost).append(channel)
        await self._store.erasure.mark(self._bot.application_id or 0, found, lost)

    async def _thread_exists(self, thread: int) -> bool:
        """Discord lists only active threads, so one that is archived has to be asked for."""
        if thread not in self._threads_asked:
            try:
                await self._bot.fetch_channel(thread)
                self._threads_asked[thread] = True
            except UNREACHABLE as error:
                self._threads_asked[thread] = getattr(error, "code", 0) != UNKNOWN_CHANNEL
        return self._threads_asked[thread]

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._store.erasure.delete_channel(channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._store.erasure.delete_channel(event.thread_id)
