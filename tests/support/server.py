"""`logitbot run` as a process of its own, connected to a loopback Discord."""

import asyncio
import contextlib
import os
import signal
import sqlite3
import sys
from pathlib import Path

import psutil

from tests.support.loopback import GOOD_TOKEN, Discord
from tests.support.people import Person

LAUNCHER = Path(__file__).with_name("launch.py")
ROOT = Path(__file__).parents[2]


class Server:
    def __init__(self, folder, module="bot.cli"):
        self.discord = Discord()
        self.folder = folder
        self.database = folder / "state.db"
        self.process = None
        self._module = module

    @property
    def log(self):
        return (self.folder / "log").read_text()

    async def launch(self, **settings):
        defaults = {"DISCORD_TOKEN": GOOD_TOKEN, "LOGITBOT_DB": str(self.database)}
        if self._module != "bot.cli":
            defaults["PYTHONPATH"] = str(ROOT)
        with (self.folder / "log").open("a") as log:
            return await asyncio.create_subprocess_exec(
                *[sys.executable, "-P", LAUNCHER, self.discord.address, self._module],
                env=os.environ | defaults | settings,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    async def start(self, **settings):
        self.discord.ready.clear()
        self.process = await self.launch(**settings)
        waits = [asyncio.create_task(w) for w in (self.discord.ready.wait(), self.process.wait())]
        await asyncio.wait(waits, timeout=120, return_when=asyncio.FIRST_COMPLETED)
        for wait in waits:
            wait.cancel()
        assert self.discord.ready.is_set(), self.log

    async def stop(self, number=signal.SIGKILL):
        """Signal the bot and its workers, as a supervisor does."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)
        return await self.process.wait()

    async def restart(self):
        await self.stop()
        await self.start()

    def teacher(self):
        """Return a member with Manage Channels, in a new channel."""
        return Person(self.discord, self.discord.new_id(), self.discord.new_id(), manager=True)

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def query(self, sql, *parameters):
        with contextlib.closing(sqlite3.connect(self.database)) as connection:
            return connection.execute(sql, parameters).fetchall()


@contextlib.asynccontextmanager
async def serving(folder, module="bot.cli", start=True):
    server = Server(folder, module)
    await server.discord.listen()
    try:
        if start:
            await server.start()
        yield server
    finally:
        if server.process:
            await server.stop()
        await server.discord.close()


async def eventually(condition, seconds=30):
    for _ in range(seconds * 20):
        if condition():
            return
        await asyncio.sleep(0.05)
    raise AssertionError("The condition never became true")
