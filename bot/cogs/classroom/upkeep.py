"""Keeps the store in step with Discord: what has gone is marked, and purged later."""

import contextlib

import discord
from discord.ext import tasks

from bot.chat.gate import UNREACHABLE
from bot.chat.topic import Topic
from engine.errors import Refusal

UNKNOWN_CHANNEL = 10003


class Upkeep(Topic):
    async def cog_load(self) -> None:
        self._threads_asked: dict[int, bool] = {}  # whether each exists

    async def cog_unload(self) -> None:
        self.regularly.cancel()

    @Topic.listener()
    async def on_ready(self) -> None:
        self._threads_asked.clear()  # a new session has missed events
        await self._go_round()
        if not self.regularly.is_running():
            self.regularly.start()

    @tasks.loop(minutes=5)
    async def regularly(self) -> None:
        if self.regularly.current_loop and self.bot.is_ready():
            await self._go_round()

    async def _go_round(self) -> None:
        with contextlib.suppress(Refusal):  # the database has logged its fault
            await self._survey()
            await self.store.erasure.purge(self.bot.application_id or 0)
            for topic in self.topics:
                await topic.tidy()
            await self.store.datasets.release()
            self.store.erasure.scrub()

    @Topic.listener("on_guild_join")
    @Topic.listener("on_guild_available")
    @Topic.listener("on_guild_remove")
    async def _server_changed(self, guild: discord.Guild) -> None:
        if self.bot.is_ready():
            await self._survey(guild.id)

    async def _survey(self, only_guild: int | None = None) -> None:
        found: list[int] = []
        lost: list[int] = []
        for channel, guild_id, parent in await self.store.erasure.channels():
            guild = self.bot.get_guild(guild_id)
            if only_guild not in (None, guild_id) or (guild and guild.unavailable):
                continue  # an outage says nothing about what exists
            exists = guild is not None and guild.get_channel(parent or channel) is not None
            if exists and guild and parent and not guild.get_thread(channel):
                exists = await self._thread_exists(channel)
            (found if exists else lost).append(channel)
        await self.store.erasure.mark(self.bot.application_id or 0, found, lost)
        for server in await self.store.erasure.servers():
            if only_guild in (None, server):  # one that is having an outage is still listed
                is_found = self.bot.get_guild(server) is not None
                await self.store.erasure.mark_server(self.bot.application_id or 0, server, is_found)

    async def _thread_exists(self, thread: int) -> bool:
        """Discord lists only active threads, so one that is archived has to be asked for."""
        if thread not in self._threads_asked:
            try:
                await self.bot.fetch_channel(thread)
                self._threads_asked[thread] = True
            except UNREACHABLE as error:
                self._threads_asked[thread] = getattr(error, "code", 0) != UNKNOWN_CHANNEL
        return self._threads_asked[thread]

    @Topic.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.store.erasure.delete_channel(channel.id)

    @Topic.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.store.erasure.delete_channel(event.thread_id)
