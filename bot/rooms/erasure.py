"""Deleting what is stored about a member, a channel or a server. Foreign keys do the rest."""

import asyncio
import json
import logging
import time
from collections.abc import Collection

from bot.rooms import snapshots
from bot.rooms.database import Database, Record, Statement
from bot.rooms.datasets import Datasets
from bot.rooms.revisions import Revisions
from bot.rooms.seats import nameless
from engine.errors import Refusal
from engine.session import Session

log = logging.getLogger(__name__)

KEPT_DAYS = 14
SCRUB_WAIT_S = 3  # for a small file, /forget answers when the scrub is done
SCRUB_REST = 20  # a scrub holds up writes, so after one the next waits this many times as long


def restart_models_on(uploads: str, why: str, values: dict[str, object]) -> Statement:
    """Start afresh whatever is working on uploads that are about to go. `uploads` is a query."""
    values = values | {"why": why, "snapshot": snapshots.encode(Session.new())}
    restart = f"""
        INSERT INTO revisions
            (channel, owner, kind, number, depth, base, staff_undo, action, snapshot)
        SELECT channel, owner, kind, number + 1, depth + 1, base, 0, :why, :snapshot
        FROM revisions AS latest WHERE upload IN ({uploads}) AND number = (
            SELECT max(number) FROM revisions
            WHERE channel = latest.channel AND owner = latest.owner AND kind = latest.kind)"""
    return restart, values


class Erasure:
    def __init__(self, database: Database, datasets: Datasets, revisions: Revisions) -> None:
        self._database = database
        self._revisions = revisions
        self._datasets = datasets
        self._scrubbing: asyncio.Task[None] | None = None
        self._rested_at = 0.0

    async def forget(self, member: int) -> None:
        """Delete the member's data in every channel. Where they worked in private, they stay so."""
        private = await self._database.read(
            """SELECT id FROM channels WHERE guild IS NOT NULL AND id IN (
                SELECT channel FROM seats
                WHERE member = ?1 AND (sandbox OR lesson IS NOT NULL OR warn_until > ?2)
                UNION SELECT channel FROM drafts WHERE member = ?1 AND waiting)""",
            *(member, time.time()),
        )
        keep = "INSERT OR IGNORE INTO nameless_sandboxes (channel, digest) VALUES (?, ?)"
        await self.erase(
            *((keep, (channel, nameless(channel, member))) for (channel,) in private),
            restart_models_on(
                "SELECT id FROM uploads WHERE owner = :member",
                "a fresh start, as the shared file was deleted",
                {"member": member},
            ),
            ("DELETE FROM members WHERE id = ?", (member,)),
        )
        await asyncio.wait([self.scrub()], timeout=SCRUB_WAIT_S)

    async def delete_channel(self, channel: int) -> None:
        if await self._database.read("SELECT 1 FROM channels WHERE ? IN (id, parent)", channel):
            await self.erase(("DELETE FROM channels WHERE ? IN (id, parent)", (channel,)))
            log.info("Channel %d was deleted, and so is its data", channel)

    async def channels(self) -> list[Record]:
        """Return the id, guild and parent of every stored channel of a server."""
        return await self._database.read(
            "SELECT id, guild, parent FROM channels WHERE guild IS NOT NULL"
        )

    async def mark(self, application: int, found: Collection[int], lost: Collection[int]) -> None:
        """Note which channels a bot account can see. It has no say in another account's losses."""
        among = "id IN (SELECT value FROM json_each(?))"
        returned = await self._database.write(
            (
                "UPDATE channels SET missing_since = NULL, application = ?"
                f" WHERE missing_since IS NOT NULL AND {among} RETURNING id",
                (application, json.dumps(list(found))),
            )
        )
        marked = await self._database.write(
            (
                "UPDATE channels SET missing_since = ?"
                f" WHERE missing_since IS NULL AND application = ? AND {among} RETURNING id, guild",
                (time.time(), application, json.dumps(list(lost))),
            )
        )
        for (channel,) in returned:
            log.info("Channel %d is back, and its data is kept", channel)
        for channel, guild in marked:
            log.warning(
                "Channel %d of server %d is gone. Its data goes in %d days, unless it comes back",
                *(channel, guild, KEPT_DAYS),
            )

    async def servers(self) -> list[int]:
        """Return the servers that have a course."""
        return [server for (server,) in await self._database.read("SELECT id FROM servers")]

    async def mark_server(self, application: int, server: int, is_found: bool) -> None:
        """Note whether a bot account can see a server, as `mark` does for channels."""
        if is_found:
            update = "missing_since = NULL, application = ?1 WHERE missing_since IS NOT NULL"
        else:
            update = "missing_since = ?3 WHERE missing_since IS NULL AND application = ?1"
        values = (application, server) if is_found else (application, server, time.time())
        await self._database.write((f"UPDATE servers SET {update} AND id = ?2", values))

    async def purge(self, application: int) -> None:
        """Delete the channels and courses that this bot account has missed for too long."""
        overdue = "WHERE application = ? AND missing_since < ?"
        values = (application, time.time() - KEPT_DAYS * 24 * 3600)
        channels = await self._database.read(f"SELECT id FROM channels {overdue}", *values)
        servers = await self._database.read(f"SELECT id FROM servers {overdue}", *values)
        if channels or servers:
            await self.erase(
                (f"DELETE FROM channels {overdue}", values),
                (f"DELETE FROM servers {overdue}", values),
            )
        for (server,) in servers:
            log.warning("Server %d was gone for %d days: its course is deleted", server, KEPT_DAYS)
        for (channel,) in channels:
            log.warning("Channel %d was gone for %d days: its data is deleted", channel, KEPT_DAYS)

    async def erase(self, *statements: Statement) -> None:
        """Commit deletions, and leave no trace of them in memory or, soon after, in the file."""
        await self._database.write(
            *statements,
            self._database.delete_unused("uploads"),
            self._database.delete_unused("members"),
            ("INSERT INTO erasures DEFAULT VALUES", ()),
        )
        self._revisions.clear_memory()
        await self._datasets.release()
        self.scrub()

    def scrub(self) -> asyncio.Task[None]:
        """Rewrite the file if an erasure is owed that. One pass serves all who ask meanwhile."""
        if self._scrubbing is None or self._scrubbing.done():
            self._scrubbing = asyncio.create_task(self._scrub())
        return self._scrubbing

    async def _scrub(self) -> None:
        try:
            while await self._database.read("SELECT 1 FROM erasures"):
                await asyncio.sleep(self._rested_at - time.monotonic())
                ((last,),) = await self._database.read("SELECT max(id) FROM erasures")
                start = time.monotonic()
                await self._database.rewrite()
                self._rested_at = time.monotonic() + SCRUB_REST * (time.monotonic() - start)
                await self._database.write(("DELETE FROM erasures WHERE id <= ?", (last,)))
        except Refusal:
            log.error("Deleted data may linger in the database's free space. Trying again later")

    def close(self) -> None:
        if self._scrubbing is not None:
            self._scrubbing.cancel()  # the next start carries on
