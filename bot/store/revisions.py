"""Each room's history: a snapshot per change, with an undo stack that is pruned as it grows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache

from bot.store import snapshots
from bot.store.database import Database, Row, Statement
from bot.store.keys import Kind, Member, Room, add_channel
from bot.store.uploads import DELETE_UNUSED_UPLOADS, Uploads
from engine.session import Session

UNDO_STEPS = 60
# A class keeps more, so that "Try it myself" still works after everyone has had a turn.
RECENT_IN_CLASS, RECENT_IN_COPY = 600, 20
PRUNE_EVERY = 20
CLASSES_IN_MEMORY = 64

IN_ROOM = "channel = ? AND owner = ? AND kind = ?"


@dataclass(frozen=True)
class Revision:
    """A room's model after one change."""

    session: Session
    number: int = 0
    depth: int = 0  # undoing leads to the latest revision with a smaller depth
    base: int = 0  # the class revision that a copy was made from
    staff_undo: bool = False
    author: int | None = None
    author_name: str | None = None
    action: str = ""
    stored: bool = False  # a room's starting model is stored with its first change


class Revisions:
    def __init__(self, database: Database, uploads: Uploads) -> None:
        self._database = database
        self._uploads = uploads
        # Only classes on built-in data: they are the busy rooms, and their sessions are small.
        self._just_written: LRUCache[Room, Revision] = LRUCache(CLASSES_IN_MEMORY)

    async def latest(self, room: Room) -> Revision | None:
        return self._just_written.get(room) or await self._find(room, "TRUE")

    def clear_memory(self) -> None:
        self._just_written.clear()

    async def numbered(self, room: Room, number: int) -> Revision | None:
        return await self._find(room, "number = ?", number)

    async def below(self, room: Room, depth: int) -> Revision | None:
        """Return the revision that an undo from `depth` leads to."""
        return await self._find(room, "depth < ?", depth)

    async def _find(self, room: Room, condition: str, *parameters: int) -> Revision | None:
        rows = await self._database.read(
            f"SELECT * FROM revisions WHERE {IN_ROOM} AND {condition} ORDER BY number DESC LIMIT 1",
            *room,
            *parameters,
        )
        if not rows:
            return None
        row = rows[0]
        return Revision(
            await self._uploads.session(row["snapshot"]),
            number=row["number"],
            depth=row["depth"],
            base=row["base"],
            staff_undo=bool(row["staff_undo"]),
            author=row["author"],
            author_name=row["author_name"],
            action=row["action"],
            stored=True,
        )

    async def history(self, room: Room, most: int) -> list[Row]:
        """Return the number, author_name and action of the last changes, newest first."""
        return await self._database.read(
            f"SELECT number, author_name, action FROM revisions WHERE {IN_ROOM}"
            " AND action != '' ORDER BY number DESC LIMIT ?",
            *room,
            most,
        )

    async def append(
        self, member: Member, room: Room, *revisions: Revision, also: Sequence[Statement] = ()
    ) -> None:
        """Commit those of the revisions that are not stored yet, together with `also`."""
        new = [revision for revision in revisions if not revision.stored]
        statements = [*(_insert(room, revision) for revision in new), *also]
        if not revisions[0].stored:
            statements.insert(0, add_channel(member))
        if revisions[-1].number % PRUNE_EVERY == 0:
            statements += [_prune(room, revisions[-1]), DELETE_UNUSED_UPLOADS]
        await self._database.write(*statements)
        data = revisions[-1].session.data
        self._uploads.keep_ready(data)
        self._just_written.pop(room, None)
        if room.kind is Kind.CLASS and data.recipe.upload is None:
            self._just_written[room] = replace(revisions[-1], stored=True)


def _insert(room: Room, revision: Revision) -> Statement:
    return "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (
        *room,
        revision.number,
        revision.depth,
        revision.base,
        revision.staff_undo,
        revision.author,
        revision.author_name,
        revision.action,
        revision.session.data.recipe.upload,
        snapshots.encode(revision.session),
    )


def _prune(room: Room, latest: Revision) -> Statement:
    recent = RECENT_IN_CLASS if room.kind is Kind.CLASS else RECENT_IN_COPY
    return (
        f"""DELETE FROM revisions WHERE {IN_ROOM} AND number <= ? AND number NOT IN (
            SELECT max(number) FROM revisions WHERE {IN_ROOM} AND depth BETWEEN ? AND ?
            GROUP BY depth)""",
        (*room, latest.number - recent, *room, latest.depth - UNDO_STEPS, latest.depth),
    )
