"""A simulated server with one channel, a teacher and two students, on a throwaway database."""

import contextlib
import tempfile
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import discord
import simcord

from bot.app import LogitBot
from bot.config import Settings
from bot.workers.deadline import TIME_LIMIT_S

SETTLE_LIMIT_S = TIME_LIMIT_S + 30


@dataclass(frozen=True)
class Simulation:
    bot: LogitBot
    env: simcord.Env
    channel: simcord.ChannelHandle
    people: dict[str, simcord.MemberActor]


@contextlib.asynccontextmanager
async def simulate() -> AsyncIterator[Simulation]:
    async with contextlib.AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="logitbot-"))
        bot = LogitBot(Settings(Path(folder) / "local.db", workers=1))
        stack.push_async_callback(bot.close)
        await bot.open()
        started = datetime.now(UTC)
        running = simcord.run(bot, check_errors=False, settle_timeout=SETTLE_LIMIT_S)
        env = await stack.enter_async_context(running)
        # The bot reports its own errors. SimCord's hook would show every refusal as a crash.
        del bot.tree.on_error
        env.backend.clock._epoch = started  # from which a due date's "in 3 days" is counted
        env.backend.bot_user.name = "logitbot"
        server = env.create_guild("Statistics class")
        staff = server.create_role("staff", permissions=discord.Permissions(manage_channels=True))
        people = {
            name: server.add_member(env.create_user(name), roles=roles)
            for name, roles in [("teacher", [staff]), ("student1", []), ("student2", [])]
        }
        channel = server.create_text_channel("logistic-regression")
        await env.settle()
        yield Simulation(bot, env, channel, people)
