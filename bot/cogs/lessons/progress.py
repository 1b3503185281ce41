"""Taking a member to a lesson's step: its model, where they sit, and their progress."""

from typing import NamedTuple

from bot.actions.action import Action
from bot.cogs.lessons.lesson import Lesson
from bot.rooms.database import Database, Statement
from bot.rooms.keys import Member
from bot.rooms.kinds import RoomKind
from bot.rooms.models import Models
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat, drop_waiting, sit
from bot.rooms.store import Store
from bot.wording.controls import Button, control
from bot.workers.threads import compute
from engine.session import Session


class LessonRoom(RoomKind):
    name, label, rank, is_scratch = "lesson", "Your lesson copy", 2, True

    def claims(self, seat: Seat) -> bool:
        return seat.lesson is not None

    def buttons(self, seat: Seat, revision: Revision) -> list[Button]:
        resume = Button("Continue lesson", control("resume"), "success")
        return [resume, Button("Leave", control("leave"))]


LESSON = LessonRoom()


class Progress(NamedTuple):
    step: int  # the furthest that was reached
    done: bool


async def progress_of(database: Database, member: Member) -> dict[str, Progress]:
    """Return how far the member is in each lesson, the latest lesson first."""
    rows = await database.read(
        "SELECT lesson, step, done FROM progress WHERE channel = ? AND member = ? ORDER BY id DESC",
        member.channel,
        member.id,
    )
    return {row["lesson"]: Progress(row["step"], bool(row["done"])) for row in rows}


def record_progress(member: Member, lesson: str, step: int, done: bool) -> Statement:
    """Make this the member's latest lesson. Their progress in it never goes back."""
    return (
        """REPLACE INTO progress (channel, member, lesson, step, done)
        SELECT ?1, ?2, ?3, max(?4, coalesce(max(step), 0)), max(?5, coalesce(max(done), 0))
        FROM progress WHERE channel = ?1 AND member = ?2 AND lesson = ?3""",
        (member.channel, member.id, lesson, step, done),
    )


async def take_step(
    store: Store, models: Models, seat: Seat, kind: RoomKind, lesson: Lesson, index: int, act: bool
) -> tuple[Revision, Session]:
    """Set up a step and, with `act`, run its command. Returns the revision and what to show."""
    member, step = seat.member, lesson.steps[index]
    action = step.action if act else None
    start = await compute(step.start)
    shown = await action.applied(start) if isinstance(action, Action) else start

    stays = kind is LESSON and not lesson.ends_at(index)
    moves = sit(member, seat.sandbox, lesson.name if stays else None, index)
    moves += [
        record_progress(member, lesson.name, index, lesson.ends_at(index)),
        drop_waiting(member),
    ]
    if kind is LESSON and not stays:
        await store.database.write(*moves)
        return Revision(start), shown
    label = str(action) if action else f"/lesson {lesson.name}, step {index + 1}"
    kept = shown if action and action.changes else start
    change = await models.put(seat, kind, label, lambda _: kept, also=moves)
    return change.after, shown
