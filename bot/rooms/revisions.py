"""Each room's history: a snapshot per change, with an undo stack that is pruned as it grows."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache

from bot.rooms import snapshots
from bot.rooms.database import Database, Statement
from bot.rooms.datasets import Datasets
from bot.rooms.keys import EVERYONE, Member, Room, introduce
from bot.views.listings import PastChange
from bot.workers.costs import Size
from engine.errors import Refusal
from engine.session import PastFit, Session

UNDO = "/undo"
UNDO_STEPS = 60
# A class keeps more, so that "Try it myself" still works after everyone has had a turn.
RECENT_IN_CLASS, RECENT_IN_COPY = 600, 20
PRUNE_EVERY = 20
CLASSES_IN_MEMORY = 64
MOST_PAST_FITS = 30

IN_ROOM = "channel = ? AND owner = ? AND kind = ?"
_COLUMNS = ("number", "depth", "base", "staff_undo", "author", "author_name", "action")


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
    def __init__(self, database: Database, datasets: Datasets) -> None:
        self._database = database
        self._datasets = datasets
        # Only classes on built-in data: they are the busy rooms, and their sessions are small.
        self._just_written: LRUCache[Room, Revision] = LRUCache(CLASSES_IN_MEMORY)

    async def latest(self, room: Room) -> Revision | None:
        return self._just_written.get(room) or await self._find(room, "TRUE")

    async def size(self, room: Room) -> Size | None:
        """Measure the room's latest model, without loading it."""
        if revision := self._just_written.get(room):
            return Size.of(revision.session)
        rows = await self._database.read(
            f"SELECT snapshot FROM revisions WHERE {IN_ROOM} ORDER BY number DESC LIMIT 1", *room
        )
        return await self._datasets.size(snapshots.decode(rows[0][0])) if rows else None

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
        if not row["snapshot"]:
            raise Refusal(
                "That model used an older upload, which was deleted to make room for a newer one. "
                "Upload the file again to go back to it."
            )
        session = await self._datasets.session(row["snapshot"])
        return Revision(session, stored=True, **{name: row[name] for name in _COLUMNS})

    async def action_at(self, room: Room, depth: int) -> str:
        """Name the change that led to a place in the undo stack."""
        rows = await self._database.read(
            f"SELECT action FROM revisions WHERE {IN_ROOM} AND depth = ? AND action != ?"
            " ORDER BY number DESC LIMIT 1",
            *(*room, depth, UNDO),
        )
        return rows[0]["action"] if rows else "an earlier change"

    async def history(self, room: Room, most: int) -> list[PastChange]:
        rows = await self._database.read(
            f"SELECT number, author_name, action FROM revisions WHERE {IN_ROOM}"
            " AND action != '' ORDER BY number DESC LIMIT ?",
            *(*room, most),
        )
        return [PastChange(*row) for row in rows]

    async def past_fits(self, room: Room, until: int, upload: int | None) -> tuple[PastFit, ...]:
        """Return the distinct exact fits up to a revision, newest first, without loading data."""
        rows = await self._database.read(
            f"""SELECT snapshot, max(number) AS newest FROM revisions
            WHERE {IN_ROOM} AND number <= ? AND upload IS ?
            AND json_extract(nullif(snapshot, ''), '$.fit') IS NOT NULL
            GROUP BY json_extract(snapshot, '$.recipe', '$.fit.l2')
            ORDER BY newest DESC LIMIT ?""",
            *(*room, until, upload, MOST_PAST_FITS),
        )
        stored = (snapshots.decode(row["snapshot"]) for row in rows)
        return tuple(PastFit(each.recipe, each.fit) for each in stored if each.fit)

    async def most_fitted_weights(self, room: Room) -> int:
        """Measure the largest exact fit in the room's history."""
        ((weights,),) = await self._database.read(
            f"""SELECT max(json_array_length(snapshot, '$.weights')) FROM revisions
            WHERE {IN_ROOM} AND json_extract(nullif(snapshot, ''), '$.fit') IS NOT NULL""",
            *room,
        )
        return int(weights or 0)

    async def append(
        self, member: Member, room: Room, *revisions: Revision, also: Sequence[Statement] = ()
    ) -> None:
        """Commit those of the revisions that are not stored yet, together with `also`."""
        new = [revision for revision in revisions if not revision.stored]
        statements = [*(_insert(room, revision) for revision in new), *also]
        if not revisions[0].stored:
            statements[:0] = introduce(member)
        if revisions[-1].number % PRUNE_EVERY == 0:
            statements += [_prune(room, revisions[-1]), self._database.delete_unused("uploads")]
        try:
            await self._database.write(*statements)
        except sqlite3.IntegrityError as error:
            # Erasure restarts a room without its lock, and so may take this revision's number.
            if error.sqlite_errorcode != sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY:
                raise
            raise Refusal(
                "The file was just replaced or deleted, so nothing changed. /show has the model."
            ) from None
        data = revisions[-1].session.data
        self._datasets.keep_ready(data)
        self._just_written.pop(room, None)
        if room.owner == EVERYONE and data.recipe.upload is None:
            self._just_written[room] = replace(revisions[-1], stored=True)


def _insert(room: Room, revision: Revision) -> Statement:
    values = room._asdict() | {name: getattr(revision, name) for name in _COLUMNS}
    values["upload"] = revision.session.data.recipe.upload
    values["snapshot"] = snapshots.encode(revision.session)
    return f"INSERT INTO revisions ({', '.join(values)}) VALUES (:{', :'.join(values)})", values


def _prune(room: Room, latest: Revision) -> Statement:
    recent = RECENT_IN_CLASS if room.owner == EVERYONE else RECENT_IN_COPY
    return (
        f"""DELETE FROM revisions WHERE {IN_ROOM} AND number <= ? AND number NOT IN (
            SELECT max(number) FROM revisions WHERE {IN_ROOM} AND depth BETWEEN ? AND ?
            GROUP BY depth)""",
        (*room, latest.number - recent, *room, latest.depth - UNDO_STEPS, latest.depth),
    )
