"""The lessons that staff have added to a server, and what a member is offered of them."""

import json

from bot.cogs.course.assignments import classroom, close
from bot.cogs.course.items import introduce_server
from bot.cogs.lessons.checker import check_lesson
from bot.cogs.lessons.lesson import Lesson, read_lesson
from bot.cogs.lessons.syllabus import Offer
from bot.rooms import snapshots
from bot.rooms.database import Statement
from bot.rooms.keys import Member
from bot.rooms.store import Store

_USES = "guild = ? AND EXISTS (SELECT 1 FROM json_each(uses) WHERE value = ?)"


class StoredLessons:
    def __init__(self, store: Store) -> None:
        self._database = store.database
        self._datasets = store.datasets

    async def offers(self, member: Member) -> list[Offer]:
        rows = await self._database.read(
            """SELECT name, title, about, NULL, NULL, 0 AS assigned FROM course_lessons
                WHERE guild = ? AND plays
            UNION ALL SELECT lesson, title, about, channel, due, assigned FROM assignments
                WHERE channel = ? AND source IS NOT NULL
            ORDER BY assigned, name""",
            *(member.guild, classroom(member)),
        )
        return list({row["name"]: Offer(*row[:5]) for row in rows}.values())

    async def source(self, guild: int | None, name: str) -> bytes | None:
        rows = await self._database.read(
            "SELECT source FROM course_lessons WHERE guild = ? AND name = ?", guild, name
        )
        return bytes(rows[0]["source"]) if rows else None

    async def read(self, guild: int | None, name: str, source: bytes) -> Lesson:
        """Read a lesson's file against the server's data sets as they are now."""
        rows = await self._database.read(
            "SELECT name, snapshot FROM course_data WHERE guild = ? AND is_current", guild
        )
        data = {row["name"]: snapshots.decode(row["snapshot"]).recipe for row in rows}
        return read_lesson(name, source, data)

    async def add(self, member: Member, lesson: Lesson, source: bytes) -> None:
        """Store a lesson that has passed the check. Whoever first added it stays its author."""
        upsert = """INSERT INTO course_lessons (guild, name, author, title, about, uses, source)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
            ON CONFLICT DO UPDATE SET author = ifnull(author, ?3), title = ?4, about = ?5,
                uses = ?6, source = ?7, plays = 1"""
        described = (lesson.title, lesson.about, json.dumps(list(lesson.data)))
        values = (member.guild, lesson.name, member.id, *described, source)
        await self._database.write(*introduce_server(member), (upsert, values))

    async def users_of(self, guild: int | None, data_set: str) -> list[str]:
        rows = await self._database.read(
            f"SELECT name FROM course_lessons WHERE {_USES} ORDER BY name", guild, data_set
        )
        return [name for (name,) in rows]

    async def require_plays(self, guild: int | None, name: str) -> None:
        """Check a lesson again if its data has changed, and offer it again if it passes."""
        which = "WHERE guild = ? AND name = ? AND plays IS NOT 1"
        for (source,) in await self._database.read(
            f"SELECT source FROM course_lessons {which}", guild, name
        ):
            await check_lesson(self._datasets, await self.read(guild, name, source))
            await self._database.write(
                (f"UPDATE course_lessons SET plays = 1 {which}", (guild, name))
            )

    async def note_fault(self, guild: int | None, name: str) -> None:
        await self._database.write(
            ("UPDATE course_lessons SET plays = 0 WHERE guild = ? AND name = ?", (guild, name))
        )

    async def waiting(self) -> list[tuple[int, str]]:
        """Return the server and name of each lesson that is yet to be played on changed data."""
        rows = await self._database.read(
            "SELECT guild, name FROM course_lessons WHERE plays IS NULL"
        )
        return [(guild, name) for guild, name in rows]


def set_aside_users(guild: int | None, data_set: str) -> Statement:
    """Stop offering the lessons that use a data set, until they have been played again."""
    return f"UPDATE course_lessons SET plays = NULL WHERE {_USES}", (guild, data_set)


def remove_lesson(guild: int | None, name: str) -> list[Statement]:
    in_server = "lesson = ? AND channel IN (SELECT id FROM channels WHERE guild = ?)"
    return [
        *close(in_server, name, guild),
        ("DELETE FROM course_lessons WHERE guild = ? AND name = ?", (guild, name)),
    ]
