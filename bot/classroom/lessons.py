"""Taking a member to a lesson's step: its model, where they sit, and their progress."""

from bot.classroom.lanes import applied
from bot.classroom.models import Models
from bot.store.drafts import drop_waiting
from bot.store.keys import Kind
from bot.store.revisions import Revision
from bot.store.seats import Seat, record_progress, sit
from bot.store.store import Store
from bot.teaching.lessons import Lesson
from bot.workers.threads import compute
from engine.session import Session


async def take_step(
    store: Store, models: Models, seat: Seat, kind: Kind, lesson: Lesson, index: int, act: bool
) -> tuple[Revision, Session]:
    """Set up a step and, with `act`, run its command. Returns the revision and what to show."""
    member, step = seat.member, lesson.steps[index]
    action = step.action if act else None
    start = await compute(step.start)
    shown = await applied(action, start) if action else start

    stays = kind is Kind.LESSON and not lesson.ends_at(index)
    moves = sit(member, seat.sandbox, lesson.name if stays else None, index)
    moves += [
        record_progress(member, lesson.name, index, lesson.ends_at(index)),
        drop_waiting(member),
    ]
    if kind is Kind.LESSON and not stays:
        await store.commit(*moves)
        return Revision(start), shown
    label = str(action) if action else f"/lesson {lesson.name}, step {index + 1}"
    kept = shown if action and action.changes else start
    change = await models.put(member, kind, label, lambda _: kept, also=moves)
    return change.after, shown
