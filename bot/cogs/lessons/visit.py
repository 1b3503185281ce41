"""A member's visit to one step: who they are, how they have fared, and their model there."""

import time
import zlib
from dataclasses import dataclass, replace
from functools import partial

from bot.cogs.lessons.attempts import Attempt, Logbook, StepRecord, is_late
from bot.cogs.lessons.lesson import Lesson, Step
from bot.cogs.lessons.room import LESSON, OpenTask, forget_earlier, open_task
from bot.cogs.lessons.scenes import Scene, Scenes
from bot.cogs.lessons.spoilers import gives_away
from bot.cogs.lessons.syllabus import Offering
from bot.rooms.kinds import CLASS
from bot.rooms.models import Models
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat, drop_waiting, sit
from bot.rooms.store import Store
from bot.workers.threads import compute
from engine.session import Session


@dataclass
class Visit:
    store: Store
    models: Models
    scenes: Scenes
    seat: Seat
    offering: Offering
    lesson: Lesson
    logbook: Logbook
    attempt: Attempt
    is_public: bool
    index: int = 0
    notice: str = ""  # what to say once, on arrival

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def answer(self) -> StepRecord:
        return self.attempt.on(self.step)

    @property
    def variant(self) -> int:
        return 0 if self.is_public else self.lesson.variant_for(self.attempt.turn)

    @property
    def is_over(self) -> bool:
        """Whether this is a last step with nothing to do, which ends the lesson."""
        step = self.step
        return self.lesson.ends_at(self.index) and not (step.takes_answers or step.action)

    @property
    def would_turn_late(self) -> bool:
        """Whether work on this step would count for homework that was done in time and is due."""
        offer, answer = self.offering.offers.get(self.lesson.name), self.answer
        due, is_open = offer.due if offer else None, not (answer.solved or answer.revealed)
        was_in_time = self.attempt.done and not is_late(self.attempt.finished, due)
        return self.step.takes_answers and is_open and was_in_time and is_late(time.time(), due)

    @property
    def resuming_at(self) -> int:
        """Work on a task comes first, then the furthest step. A done lesson starts again."""
        if self.is_public:
            return self.attempt.step
        if (task := open_task(self.seat.task)) and task.lesson == self.lesson.name:
            return task.index
        if not self.attempt.done:
            return self.attempt.step
        return self.seat.step if self.seat.lesson == self.lesson.name else 0

    def turn_to(self, index: int) -> None:
        self.index = max(0, min(index, len(self.lesson.steps) - 1))  # it may have been edited

    async def scene(self) -> Scene:
        return await self.scenes.get(self.lesson, self.index, self.variant)

    async def refresh(self) -> None:
        self.attempt = await self.logbook.read() or self.attempt

    async def spoiled_by(self, text: str, pictured: Session) -> Step | None:
        """Return an untried task whose answer this would give away."""
        for step in self.attempt.untried(self.lesson):
            if step.index < self.index:
                task = await self.scenes.get(self.lesson, step.index, self.variant)
                if await compute(partial(gives_away, task, text, pictured)):
                    return step
        return None

    @property
    def _task(self) -> OpenTask | None:
        step, lesson = self.step, self.lesson
        if not step.takes_answers:
            return None
        uploads = [recipe.upload for recipe in lesson.data.values()]
        origin = repr((lesson.name, step.title, step.script, step.allow, uploads, self.variant))
        return OpenTask.of(lesson, step, f"{zlib.crc32(origin.encode()):x}")

    @property
    def has_shifted(self) -> bool:
        """Whether the member worked on this step before an assignment gave it other numbers."""
        task, opened = self._task, open_task(self.seat.task)
        if task is None or opened is None:
            return False
        return task.button == opened.button and task.origin != opened.origin

    async def own_work(self) -> Revision | None:
        """Return the member's model if it was set up for this very step."""
        task, opened = self._task, open_task(self.seat.task)
        if not (task and opened and task.origin == opened.origin):
            return None
        return await self.store.revisions.latest(LESSON.room(self.seat.member))

    async def settle(self, session: Session, keep_work: bool = False) -> Revision:
        """Seat the member at this step with this model, and note that they have reached it."""
        seat, member, task = self.seat, self.seat.member, self._task
        is_inside = not (self.is_public or self.is_over)
        name = self.lesson.name if is_inside else None
        stored = task.encoded() if task and is_inside else ""
        moves = [
            *sit(member, seat.sandbox, name, self.index, stored),
            *self.logbook.reached(self.index),
            drop_waiting(member),
        ]
        label = f"{self.lesson.title}, step {self.index + 1}"
        if self.is_public:
            change = await self.models.put(seat, CLASS, label, lambda _: session, also=moves)
            revision = change.after
        elif not is_inside:
            await self.store.database.write(*moves)
            revision = Revision(session)
        elif keep_work and (work := await self.own_work()):
            if (seat.lesson, seat.task) != (name, stored) or seat.uploading:
                await self.store.database.write(*moves)
            revision = work
        else:
            moves += forget_earlier(member)
            change = await self.models.put(seat, LESSON, label, lambda _: session, also=moves)
            revision = replace(change.after, depth=0)
        self.seat = replace(seat, lesson=name, step=self.index, task=stored, uploading=False)
        return revision
