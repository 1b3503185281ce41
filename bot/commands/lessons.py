"""/lesson and its buttons."""

from discord import app_commands

from bot.classroom.lessons import take_step
from bot.classroom.rules import forbid_in_challenge
from bot.commands.base import Interaction, Topic, exchange_of, handles
from bot.commands.exchange import Exchange
from bot.commands.options import choices
from bot.replies.lesson_messages import lesson_list, step_done, step_opened
from bot.store.keys import Kind
from bot.store.seats import sit
from bot.teaching.lessons import LESSONS
from bot.workers.threads import compute
from engine.errors import pick


class Lessons(Topic, name="Learn"):
    @app_commands.command()
    @app_commands.choices(name=choices({name: lesson.about for name, lesson in LESSONS.items()}))
    async def lesson(self, interaction: Interaction, name: str | None = None) -> None:
        """Follow a guided lesson. Start with the tour.

        Args:
            name: Resumes your last lesson, or lists them all, if you leave it out
        """
        await self.resume(exchange_of(interaction), name)

    @handles("resume")
    async def resume(self, exchange: Exchange, name: str | None = None) -> None:
        progress = await self.store.seats.progress(exchange.member)
        unfinished = {
            lesson: step
            for lesson, step in progress.items()
            if lesson in LESSONS and not LESSONS[lesson].ends_at(step)
        }
        latest = next(iter(progress), None)
        if wanted := name or (latest if latest in unfinished else None):
            wanted = pick("lesson", wanted, LESSONS)
            await self._show(exchange, wanted, unfinished.get(wanted, 0), chosen=bool(name))
        else:
            await exchange.send(lesson_list(progress))

    @handles("step")
    async def open_step(self, exchange: Exchange, name: str, index: str) -> None:
        await self._show(exchange, name, int(index))

    @handles("do")
    async def do_it(self, exchange: Exchange, name: str, index: str) -> None:
        await self._show(exchange, name, int(index), act=True)

    async def _show(
        self, exchange: Exchange, name: str, index: int, act: bool = False, chosen: bool = False
    ) -> None:
        """Show a step. `chosen` says that the lesson was just picked from the list."""
        seat = await self.seat(exchange)
        forbid_in_challenge(seat, "/lesson")
        # Staff teach on the class model, unless they are working in private like everyone else.
        in_private = seat.sandbox or (exchange.from_private_message and not chosen)
        kind = Kind.CLASS if seat.is_staff and not in_private else Kind.LESSON
        exchange.expect(private=kind is not Kind.CLASS)
        lesson = LESSONS[pick("lesson", name, LESSONS)]
        index = min(index, len(lesson.steps) - 1)  # the lesson may have been edited since
        act = act and lesson.steps[index].action is not None
        revision, shown = await take_step(self.store, self.models, seat, kind, lesson, index, act)
        if act:
            reply = await compute(lambda: step_done(lesson, index, kind, revision, shown))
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
