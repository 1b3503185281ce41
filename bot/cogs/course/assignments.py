"""Homework that is set in a channel, with the versions of its lesson and data."""

import time
from dataclasses import dataclass, replace

import msgspec

from bot.cogs.lessons.lesson import Lesson, read_lesson
from bot.rooms import snapshots
from bot.rooms.database import Database, Statement
from bot.rooms.keys import Member, introduce
from engine.errors import Refusal

MOST_ASSIGNMENTS = 100  # in a channel, the closed ones too

_HERE = "(SELECT id FROM assignments WHERE channel = :channel AND lesson = :lesson)"


@dataclass(frozen=True)
class StepHeading:
    """What a report needs to know of a step. It is stored as JSON: add fields with defaults."""

    title: str
    is_task: bool = False
    is_written: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Assignment:
    lesson: str
    title: str
    due: float | None
    is_open: bool
    outline: tuple[StepHeading, ...]

    @property
    def tasks(self) -> int:
        return sum(heading.is_task for heading in self.outline)


def classroom(member: Member) -> int:
    """Return the channel whose assignments and marks apply where the member is."""
    return member.parent or member.channel


async def assignments_in(database: Database, channel: int) -> list[Assignment]:
    """Return them in the order in which they were last set."""
    rows = await database.read(
        """SELECT lesson, title, due, source IS NOT NULL, outline FROM assignments
        WHERE channel = ? ORDER BY assigned""",
        channel,
    )
    return [
        Assignment(
            lesson,
            title,
            due,
            bool(is_open),
            msgspec.json.decode(steps, type=tuple[StepHeading, ...]),
        )
        for lesson, title, due, is_open, steps in rows
    ]


async def assigned_lesson(database: Database, channel: int, name: str) -> Lesson | None:
    """Return the version that is open as homework in the channel, if there is one."""
    rows = await database.read(
        """SELECT source, name, snapshot FROM assignments
        LEFT JOIN assignment_data ON assignment = id LEFT JOIN course_data USING (upload)
        WHERE channel = ? AND lesson = ? AND source IS NOT NULL""",
        *(channel, name),
    )
    if not rows:
        return None
    data = {row["name"]: snapshots.decode(row["snapshot"]).recipe for row in rows if row["name"]}
    return read_lesson(name, rows[0]["source"], data)


def require_room(earlier: list[Assignment], name: str) -> None:
    if len(earlier) >= MOST_ASSIGNMENTS and all(name != other.lesson for other in earlier):
        raise Refusal(
            f"This channel has had {MOST_ASSIGNMENTS} assignments, which is the limit. "
            "Use a new channel for a new term."
        )


def assign(member: Member, lesson: Lesson, source: bytes, due: float | None) -> list[Statement]:
    """Set a lesson, or bring its assignment up to date. The marks are not touched."""
    tasks, written = ({step.index for step in steps} for steps in (lesson.tasks, lesson.written))
    outline = [
        StepHeading(step.title, step.index in tasks, step.index in written, tuple(step.choices))
        for step in lesson.steps
    ]
    key: dict[str, object] = {"channel": classroom(member), "lesson": lesson.name}
    values = key | {
        "title": lesson.title,
        "about": lesson.about,
        "now": time.time(),
        "due": due,
        "outline": msgspec.json.encode(outline).decode(),
        "source": source,
    }
    upsert = """INSERT INTO assignments
            (channel, lesson, title, about, assigned, due, outline, source)
        VALUES (:channel, :lesson, :title, :about, :now, :due, :outline, :source)
        ON CONFLICT DO UPDATE SET title = :title, about = :about, assigned = :now, due = :due,
            outline = :outline, source = :source"""
    pin = f"INSERT INTO assignment_data (assignment, upload) VALUES ({_HERE}, :upload)"
    return [
        *introduce(replace(member, channel=classroom(member), parent=None)),
        (upsert, values),
        (f"DELETE FROM assignment_data WHERE assignment = {_HERE}", key),
        *((pin, key | {"upload": recipe.upload}) for recipe in lesson.data.values()),
    ]


def close(condition: str, *values: object) -> list[Statement]:
    """Close the open assignments that meet a condition. Each returns its channel and lesson."""
    closed = "SELECT id FROM assignments WHERE source IS NULL"
    return [
        (
            f"UPDATE assignments SET source = NULL WHERE source IS NOT NULL AND {condition}"
            " RETURNING channel, lesson",
            values,
        ),
        (f"DELETE FROM assignment_data WHERE assignment IN ({closed})", ()),
    ]


def close_in(channel: int, name: str) -> list[Statement]:
    return close("channel = ? AND lesson = ?", channel, name)


async def channels_with(database: Database, guild: int | None, name: str) -> list[int]:
    """Return the server's channels where a lesson is open as homework."""
    rows = await database.read(
        """SELECT channel FROM assignments JOIN channels ON channels.id = channel
        WHERE guild = ? AND lesson = ? AND source IS NOT NULL""",
        *(guild, name),
    )
    return [channel for (channel,) in rows]
