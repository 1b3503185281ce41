"""Deleting what is stored about a member, a channel or a server."""

import json
from collections.abc import Iterable

from bot.store import snapshots
from bot.store.database import Database, Row, Statement
from bot.store.revisions import Revisions
from bot.store.uploads import DELETE_UNUSED_UPLOADS, Uploads
from engine.session import Session

_THEIR_UPLOADS = "(SELECT id FROM uploads WHERE owner = :member)"

# Others may be working on a file that the member shared. Their models start afresh.
_RESTART_ROOMS_ON_THEIR_UPLOADS = f"""
    INSERT INTO revisions (channel, owner, kind, number, depth, base, staff_undo, action, snapshot)
    SELECT channel, owner, kind, number + 1, depth + 1, base, 0, :action, :snapshot
    FROM revisions AS latest WHERE upload IN {_THEIR_UPLOADS} AND number = (
        SELECT max(number) FROM revisions
        WHERE channel = latest.channel AND owner = latest.owner AND kind = latest.kind)"""

_FORGET = [
    """DELETE FROM channels WHERE guild IS NULL
        AND id IN (SELECT channel FROM revisions WHERE owner = :member)""",
    "DELETE FROM revisions WHERE owner = :member",
    _RESTART_ROOMS_ON_THEIR_UPLOADS,
    f"""UPDATE channels SET mode = 'lecture' WHERE id IN
        (SELECT channel FROM challenges WHERE open AND upload IN {_THEIR_UPLOADS})""",
    "DELETE FROM uploads WHERE owner = :member",
    "UPDATE revisions SET author = NULL, author_name = NULL WHERE author = :member",
    "DELETE FROM questions WHERE owner = :member",
    *(
        f"DELETE FROM {table} WHERE member = :member"
        for table in ("seats", "drafts", "progress", "votes", "entries")
    ),
]


class Erasure:
    def __init__(self, database: Database, uploads: Uploads, revisions: Revisions) -> None:
        self._database = database
        self._revisions = revisions
        self._uploads = uploads

    async def holdings(self, member: int) -> Row:
        """Count what `forget` would delete."""
        (row,) = await self._database.read(
            """SELECT
                (SELECT count(DISTINCT channel || kind) FROM revisions WHERE owner = me) AS copies,
                (SELECT count(*) FROM uploads WHERE owner = me) AS uploads,
                (SELECT count(DISTINCT upload) FROM revisions JOIN uploads ON id = upload
                 WHERE uploads.owner = me AND revisions.owner != me) AS shared,
                (SELECT count(*) FROM progress WHERE member = me) AS lessons,
                (SELECT count(*) FROM votes WHERE member = me) AS votes,
                (SELECT count(*) FROM entries WHERE member = me) AS entries,
                (SELECT count(*) FROM revisions WHERE author = me AND owner != me) AS changes
            FROM (SELECT ? AS me)""",
            member,
        )
        return row

    async def forget(self, member: int) -> None:
        """Delete the member's data in every channel."""
        values = {
            "member": member,
            "action": "a fresh start, as the shared file was deleted",
            "snapshot": snapshots.encode(Session.new()),
        }
        await self._erase(*((sql, values) for sql in _FORGET))

    async def delete_channel(self, channel: int) -> None:
        await self._erase(("DELETE FROM channels WHERE ? IN (id, parent)", (channel,)))

    async def delete_server(self, guild: int) -> None:
        await self._erase(("DELETE FROM channels WHERE guild = ?", (guild,)))

    async def delete_other_servers(self, application: int, guilds: Iterable[int]) -> None:
        """Delete the servers that removed this bot account while it was off."""
        await self._erase(
            (
                "DELETE FROM channels WHERE application = ? AND guild IS NOT NULL"
                " AND guild NOT IN (SELECT value FROM json_each(?))",
                (application, json.dumps(list(guilds))),
            )
        )

    async def _erase(self, *statements: Statement) -> None:
        await self._database.write(*statements, DELETE_UNUSED_UPLOADS)
        self._revisions.clear_memory()
        await self._uploads.release_deleted()
        # The write-ahead log still holds the old pages.
        await self._database.write(("PRAGMA wal_checkpoint(TRUNCATE)", ()))
