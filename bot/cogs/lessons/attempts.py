"""How far each member got in a lesson, and what they answered. Marks never go down."""

import json
import time
from dataclasses import dataclass
from typing import NamedTuple

from bot.cogs.lessons.lesson import Lesson, Step
from bot.cogs.lessons.marking import Marked
from bot.rooms.database import Database, Record, Statement
from bot.rooms.keys import EVERYONE, Member, introduce

TRIES_BEFORE_REVEAL = 2

_WHOSE = "channel = :channel AND lesson = :lesson AND recorded = :recorded AND member = :member"
_ATTEMPT = f"(SELECT id FROM attempts WHERE {_WHOSE})"
_TASKS = "FROM answers WHERE attempt = id AND answers.step IN (SELECT value FROM json_each(:tasks))"


class StepRecord(NamedTuple):
    """How a member has fared on one step."""

    tries: int = 0
    solved: bool = False
    revealed: bool = False
    written: str | None = None

    @property
    def may_be_revealed(self) -> bool:
        return self.tries >= TRIES_BEFORE_REVEAL and not self.solved


@dataclass(frozen=True)
class Attempt:
    turn: int
    step: int  # the furthest that was reached
    done: bool
    answers: dict[str, StepRecord]
    finished: float | None = None

    def on(self, step: Step) -> StepRecord:
        return self.answers.get(step.title, StepRecord()) if step.takes_answers else StepRecord()

    def untried(self, lesson: Lesson) -> list[Step]:
        return [step for step in lesson.tasks if not self.on(step).tries]

    def unwritten(self, lesson: Lesson) -> list[Step]:
        return [step for step in lesson.written if self.on(step).written is None]


def is_late(moment: float | None, due: float | None) -> bool:
    """All of the last second is on time."""
    return moment is not None and due is not None and int(moment) > due


class Logbook:
    """One member's attempt at one lesson. Homework belongs to the channel where it was set.

    In public the attempt is the class's, whoever teaches, and it only keeps the place.
    """

    def __init__(
        self,
        database: Database,
        member: Member,
        lesson: Lesson,
        assigned_in: int | None,
        is_public: bool,
    ) -> None:
        self._database, self._member, self._lesson = database, member, lesson
        self._is_public = is_public
        self._whose: dict[str, object] = {
            "channel": assigned_in or member.channel,
            "lesson": lesson.name,
            "recorded": assigned_in is not None,
            "member": EVERYONE if is_public else member.id,
        }

    async def read(self) -> Attempt | None:
        rows = await self._database.read(
            "SELECT turn, attempts.step, done, answers.step AS title, tries, answers.solved,"
            " revealed, written, finished FROM attempts LEFT JOIN answers ON attempt = id"
            " WHERE channel = ? AND lesson = ? AND recorded = ? AND member = ?",
            *self._whose.values(),
        )
        if not rows:
            return None
        answers = {row["title"]: StepRecord(*row[4:8]) for row in rows if row["title"]}
        row = rows[0]
        return Attempt(row["turn"], row["step"], bool(row["done"]), answers, row["finished"])

    async def begin(self, username: str) -> Attempt:
        """Deal the member the next turn."""
        values = self._whose | {"now": time.time(), "username": None, "name": None}
        if self._whose["recorded"]:
            values |= {"username": username, "name": self._member.name}
        begin = """INSERT INTO attempts
                (channel, lesson, recorded, member, turn, started, touched, username, name)
            SELECT :channel, :lesson, :recorded, :member, coalesce(max(turn) + 1, 0),
                :now, :now, :username, :name
            FROM attempts WHERE channel = :channel AND lesson = :lesson AND recorded = :recorded
            ON CONFLICT DO UPDATE SET touched = :now RETURNING turn"""
        ((turn,),) = await self._database.write(*introduce(self._member), (begin, values))
        return Attempt(turn, 0, False, {})

    async def start_afresh(self) -> None:
        await self._database.write(
            (f"DELETE FROM answers WHERE attempt = {_ATTEMPT}", self._whose), self._put_at(0)
        )

    def _put_at(self, index: int) -> Statement:
        return f"UPDATE attempts SET step = :index WHERE {_WHOSE}", self._whose | {"index": index}

    def reached(self, index: int) -> list[Statement]:
        """Bring the attempt's step, marks and status up to date."""
        lesson = self._lesson
        if self._is_public:
            return [self._put_at(0 if lesson.ends_at(index) else index)]
        values = self._whose | {
            "tasks": json.dumps([step.title for step in lesson.tasks]),
            "count": len(lesson.tasks),
            "index": index,
            "last": len(lesson.steps) - 1,
            "now": time.time(),
        }
        marks = f"""UPDATE attempts SET step = max(step, :index), touched = :now, tasks = :count,
            first_try = max(first_try, (SELECT count(*) {_TASKS} AND answers.first_try)),
            solved = max(solved, (SELECT count(*) {_TASKS} AND answers.solved)) WHERE {_WHOSE}"""
        status = f"""UPDATE attempts SET done = 1, finished = :now
            WHERE {_WHOSE} AND NOT done AND step >= :last AND (SELECT count(*) {_TASKS}) = :count"""
        return [(marks, values), (status, values)]

    async def note_try(self, step: Step, verdict: Marked) -> None:
        """Once a task is solved or revealed, further tries are only practice."""
        await self._note(
            step,
            f"""INSERT INTO answers (attempt, step, first_try, solved, mistake)
            VALUES ({_ATTEMPT}, :step, :right, :right, :mistake)
            ON CONFLICT DO UPDATE SET tries = tries + 1, solved = :right
            WHERE NOT (solved OR revealed)""",
            adds_work=verdict.is_right,
            right=verdict.is_right,
            mistake=verdict.mistake or None,
        )

    async def note_writing(self, step: Step, text: str) -> None:
        await self._note(
            step,
            f"""INSERT INTO answers (attempt, step, written) VALUES ({_ATTEMPT}, :step, :text)
            ON CONFLICT DO UPDATE SET written = :text WHERE written IS NOT :text""",
            adds_work=True,
            text=text,
        )

    async def note_reveal(self, step: Step) -> None:
        await self._note(
            step,
            f"UPDATE answers SET revealed = NOT solved WHERE attempt = {_ATTEMPT} AND step = :step",
        )

    async def _note(self, step: Step, sql: str, adds_work: bool = False, **values: object) -> None:
        """Work that is added to a finished attempt finishes it anew, and so may make it late."""
        values |= self._whose | {"step": step.title, "adds_work": adds_work, "now": time.time()}
        anew = f"""UPDATE attempts SET finished = :now
            WHERE {_WHOSE} AND done AND :adds_work AND changes()"""
        await self._database.write((sql, values), (anew, values), *self.reached(step.index))


async def attempts_of(database: Database, member: Member) -> list[Record]:
    """Return the member's attempts here and in a thread's channel, the latest first."""
    return await database.read(
        "SELECT * FROM attempts WHERE member = ? AND channel IN (?, ?) ORDER BY touched DESC",
        *(member.id, member.channel, member.parent),
    )
