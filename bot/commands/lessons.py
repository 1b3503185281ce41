"""/lesson and its buttons."""

from discord import app_commands

from bot.classroom.rules import forbid_in_challenge
from bot.commands.base import Interaction, Topic, choices, exchange_of, handles
from bot.commands.exchange import Exchange
from bot.replies.lesson_messages import is_last, lesson_list, step_done, step_opened
from bot.store.keys import Kind
from bot.store.revisions import Revision
from bot.store.seats import Seat, record_progress, sit
from bot.teaching.lessons import LESSONS
from bot.workers.threads import compute
from engine.errors import pick


def _stage(exchange: Exchange, seat: Seat) -> Kind:
    """Staff teach on the class model, unless they are working in private like everyone else."""
    teaches = seat.is_staff and not seat.sandbox and not exchange.from_private_message
    return Kind.CLASS if teaches else Kind.LESSON


class Lessons(Topic, name="Learn"):
    @app_commands.command()
    @app_commands.choices(name=choices({name: lesson.about for name, lesson in LESSONS.items()}))
    async def lesson(self, interaction: Interaction, name: str | None = None) -> None:
        """Follow a guided lesson. Start with the tour.

        Args:
            name: Resumes your last lesson, or lists them all, if you leave it out
        """
        await self.resume(exchange_of(interaction), name)

    @handles("lesson")
    async def choose_lesson(self, exchange: Exchange, name: str) -> None:
        await self.resume(exchange, name)

    @handles("resume")
    async def resume(self, exchange: Exchange, name: str | None = None) -> None:
        progress = await self.store.seats.progress(exchange.member)
        unfinished = {
            lesson: step
            for lesson, step in progress.items()
            if lesson in LESSONS and not is_last(LESSONS[lesson], step)
        }
        latest = next(iter(progress), None)
        if name := name or (latest if latest in unfinished else None):
            name = pick("lesson", name, LESSONS)
            await self._show(exchange, name, unfinished.get(name, 0))
        else:
            await exchange.send(lesson_list(progress))

    @handles("step")
    async def open_step(self, exchange: Exchange, name: str, index: str) -> None:
        await self._show(exchange, name, int(index))

    @handles("do")
    async def do_it(self, exchange: Exchange, name: str, index: str) -> None:
        await self._show(exchange, name, int(index), act=True)

    async def _show(self, exchange: Exchange, name: str, index: int, act: bool = False) -> None:
        seat = await self.seat(exchange)
        forbid_in_challenge(seat, "/lesson")
        member, kind = seat.member, _stage(exchange, seat)
        exchange.expect(private=kind is not Kind.CLASS)
        lesson = LESSONS[pick("lesson", name, LESSONS)]
        index = min(index, len(lesson.steps) - 1)  # the lesson may have been edited since
        step = lesson.steps[index]
        action = step.action if act else None
        start = await compute(step.start)
        after = await compute(lambda: action.apply(start)) if action else start

        stays = kind is Kind.LESSON and not is_last(lesson, index)
        moves = sit(member, seat.sandbox, lesson.name if stays else None)
        moves.append(record_progress(member, lesson.name, index))
        if stays or kind is Kind.CLASS:
            label = str(action) if action else f"/lesson {lesson.name}, step {index + 1}"
            kept = after if action and action.changes else start
            revision = (
                await self.models.put(member, kind, label, lambda _: kept, also=moves)
            ).after
        else:
            await self.store.commit(*moves)
            revision = Revision(start)

        if action:
            reply = await compute(lambda: step_done(lesson, index, kind, revision, after))
        else:
            reply = await compute(lambda: step_opened(lesson, index, kind, revision))
        await exchange.send(reply)

    @handles("leave")
    async def leave(self, exchange: Exchange) -> None:
        exchange.expect(private=True)
        seat = await self.seat(exchange)
        await self.store.commit(*sit(seat.member, seat.sandbox))
        where = "your own copy" if seat.sandbox or seat.is_kept_off_class else "the class model"
        await exchange.send(
            f"You have left the lesson, and your commands go to {where}. "
            "`/lesson` resumes it at the same step."
        )
