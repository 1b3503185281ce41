"""A member's share of the disk. Their oldest unused uploads make way for a new one."""

from bot.rooms.database import Database, Statement
from bot.rooms.datasets import Datasets
from bot.rooms.keys import Member
from bot.tables.limits import MAX_STORED_BYTES, MIB
from engine.errors import Refusal

_CURRENT = """SELECT channel, upload FROM revisions AS latest
    WHERE upload IN (SELECT id FROM uploads WHERE owner = ?1) AND number = (
        SELECT max(number) FROM revisions
        WHERE channel = latest.channel AND owner = latest.owner AND kind = latest.kind)"""

_STORED = """SELECT (SELECT total(length(content)) FROM uploads WHERE owner = ?1)
    + (SELECT total(length(content)) FROM originals WHERE member = ?1)"""


class Quota:
    def __init__(self, database: Database, datasets: Datasets) -> None:
        self._database = database
        self._datasets = datasets

    async def require_room(self, member: Member) -> None:
        """Refuse only if what cannot make way, in other channels, fills the quota by itself."""
        ((held,),) = await self._database.read(
            f"""SELECT (SELECT total(length(content)) FROM uploads WHERE owner = ?1 AND id IN (
                    SELECT upload FROM ({_CURRENT}
                        UNION SELECT channel, upload FROM drafts WHERE waiting
                        UNION SELECT channel, upload FROM questions
                        UNION SELECT channel, upload FROM challenges)
                    WHERE channel != ?2))
                + (SELECT total(length(content)) FROM originals JOIN drafts USING (channel, member)
                    WHERE member = ?1 AND channel != ?2 AND waiting)""",
            member.id,
            member.channel,
        )
        if held >= MAX_STORED_BYTES:
            raise Refusal(
                f"Your {MAX_STORED_BYTES // MIB} MiB are full of files in use in other channels. "
                "Load other data in one of them with /dataset, and its file can make way. "
                "Or /export what you want to keep, then /forget to clear them all."
            )

    async def make_way(self, member: Member) -> None:
        """Delete what is not in use, the oldest first, until the member is within the quota."""
        if not await self._is_over(member):
            return
        for statements in [*await self._uploads_to_go(member), *await self._files_to_go(member)]:
            await self._database.write(*statements)
            if not await self._is_over(member):
                break
        await self._datasets.release()

    async def _is_over(self, member: Member) -> bool:
        ((stored,),) = await self._database.read(_STORED, member.id)
        return bool(stored > MAX_STORED_BYTES)

    async def _uploads_to_go(self, member: Member) -> list[list[Statement]]:
        """Return a deletion for each table that only an undo could reach."""
        holders = await self._database.read(
            """SELECT name, "from" FROM sqlite_master, pragma_foreign_key_list(name)
            WHERE "table" = 'uploads' AND name NOT IN ('revisions', 'drafts')"""
        )
        in_use = " UNION ".join(
            [
                f"SELECT upload FROM ({_CURRENT})",
                "SELECT upload FROM drafts WHERE waiting",
                *(f"SELECT {column} FROM {table}" for table, column in holders),
            ]
        )
        unused = f"""SELECT id FROM uploads WHERE owner = ?1
            AND id NOT IN (SELECT upload FROM ({in_use}) WHERE upload IS NOT NULL)"""
        still_unused = f"({unused} AND id = ?2)"
        # A revision without a snapshot stays as the place where undo stops.
        mark = f"UPDATE revisions SET upload = NULL, snapshot = '' WHERE upload IN {still_unused}"
        delete = f"DELETE FROM uploads WHERE id IN {still_unused}"
        return [
            [(mark, (member.id, upload)), (delete, (member.id, upload))]
            for (upload,) in await self._database.read(f"{unused} ORDER BY id", member.id)
        ]

    async def _files_to_go(self, member: Member) -> list[list[Statement]]:
        """Return a deletion for each file in another channel that no question is waiting on."""
        settled = "FROM drafts WHERE member = ?1 AND NOT waiting"
        channels = await self._database.read(
            f"SELECT channel {settled} AND channel != ?2 ORDER BY touched",
            member.id,
            member.channel,
        )
        return [[(f"DELETE {settled} AND channel = ?2", (member.id, c))] for (c,) in channels]
