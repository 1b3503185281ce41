"""A channel's marks, and marks.csv."""

import csv
import io
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from bot.cogs.course.assignments import Assignment
from bot.cogs.lessons.attempts import is_late
from bot.exports.bundle import File
from bot.exports.sheets import as_text
from bot.rooms.database import Database

COLUMNS = (
    *("discord_id", "username", "name", "lesson", "status", "first_try", "solved", "tasks"),
    *("started", "finished", "late"),
)
LARGEST_FILE = 9_000_000  # Discord takes 10 MiB, and the picture goes with it

_HOMEWORK = "channel = ? AND lesson = ? AND recorded"


class Student(NamedTuple):
    member: int
    username: str
    name: str
    step: int  # the furthest, from 0
    first_try: int
    solved: int
    started: float
    finished: float | None
    touched: float

    def is_late(self, due: float | None) -> bool:
        """Until it is finished, work is late if any of it was done after the due time."""
        return is_late(self.finished or self.touched, due)


class StepTally(NamedTuple):
    """How a step's answers went."""

    tried: int = 0
    first_try: int = 0
    solved: int = 0


@dataclass(frozen=True)
class Marks:
    """Steps are known by their titles, which outlast most edits of a lesson."""

    assignment: Assignment
    students: list[Student]
    tallies: dict[str, StepTally]
    mistakes: dict[str, list[tuple[str, int]]]  # first wrong answers, the commonest first
    written: dict[str, dict[int, str]]  # by member

    @property
    def finished(self) -> list[Student]:
        return [student for student in self.students if student.finished is not None]

    @property
    def unfinished(self) -> list[Student]:
        return [student for student in self.students if student.finished is None]

    def reached(self, index: int) -> int:
        return len(self.finished) + sum(student.step >= index for student in self.unfinished)


async def marks_for(database: Database, channel: int, assignment: Assignment) -> Marks:
    key = (channel, assignment.lesson)
    answers = f"FROM answers JOIN attempts ON attempts.id = attempt WHERE {_HOMEWORK}"
    students = await database.read(
        f"""SELECT member, ifnull(username, ''), ifnull(name, ''), step, first_try, solved,
            started, finished, touched
        FROM attempts WHERE {_HOMEWORK} ORDER BY name COLLATE NOCASE, member""",
        *key,
    )
    tallies = await database.read(
        f"""SELECT answers.step, count(*), sum(answers.first_try), sum(answers.solved)
        {answers} AND tries > 0 GROUP BY answers.step""",
        *key,
    )
    mistakes, written = defaultdict(list), dict[str, dict[int, str]]()
    for step, mistake, students_who in await database.read(
        f"""SELECT answers.step, mistake, count(*) {answers} AND mistake != ''
        GROUP BY answers.step, mistake ORDER BY count(*) DESC, mistake""",
        *key,
    ):
        mistakes[step].append((mistake, students_who))
    written |= {heading.title: {} for heading in assignment.outline if heading.is_written}
    for step, member, text in await database.read(
        f"SELECT answers.step, member, written {answers} AND written != ''", *key
    ):
        written.setdefault(step, {})[member] = text  # the step may since have been renamed
    return Marks(
        assignment,
        [Student(*row) for row in students],
        {step: StepTally(*counts) for step, *counts in tallies},
        dict(mistakes),
        written,
    )


def marks_file(assigned: Sequence[Marks]) -> File:
    """Write a row for each student and assignment. Times are in UTC."""
    written = [(marks, title) for marks in assigned for title in marks.written]
    rows: list[Sequence[object]] = [
        [*COLUMNS, *(f"{marks.assignment.lesson}: {title}" for marks, title in written)]
    ]
    for marks in assigned:
        answers = [marks.written[title] if of is marks else {} for of, title in written]
        rows += [
            [*_cells(marks.assignment, student), *(a.get(student.member, "") for a in answers)]
            for student in marks.students
        ]
    sheet = io.StringIO()
    # All text is quoted, since some spreadsheets split at semicolons too.
    csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [as_text(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in rows
    )
    content = sheet.getvalue().encode("utf-8-sig")
    return ("marks.csv", content) if len(content) <= LARGEST_FILE else _zipped(content)


def _cells(assignment: Assignment, student: Student) -> list[object]:
    return [
        *(student.member, student.username, student.name, assignment.lesson),
        "started" if student.finished is None else "done",
        *(student.first_try, student.solved, max(assignment.tasks, student.solved)),
        *(_time(student.started), _time(student.finished)),
        "yes" if student.is_late(assignment.due) else "no",
    ]


def _time(moment: float | None) -> str:
    if moment is None:
        return ""
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%d %H:%M:%S")


def _zipped(content: bytes) -> File:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("marks.csv", content)
    return "marks.zip", packed.getvalue()
