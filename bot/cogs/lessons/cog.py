"""/lesson and its buttons."""

from dataclasses import replace

from discord import app_commands

from bot.chat.exchange import Exchange
from bot.chat.options import choices
from bot.chat.topic import Interaction, Topic, exchange_of, handles
from bot.cogs.lessons.lesson import LESSONS
from bot.cogs.lessons.messages import lesson_list, step_done, step_opened
from bot.cogs.lessons.progress import LESSON, progress_of, take_step
from bot.rooms.kinds import CLASS
from bot.rooms.seats import sit
from bot.wording import count, lines
from bot.workers.threads import compute
from engine.errors import pick

REPLACED = "-# This lesson has replaced the class model. `/undo` brings that back."


class Lessons(Topic, name="Learn"):
    @app_commands.command()
    @app_commands.choices(name=choices({name: lesson.about for name, lesson in LESSONS.items()}))
    async def lesson(self, interaction: Interaction, name: str | None = None) -> None:
        """Follow a guided lesson. Start with the tour.

        Args:
            name: Resumes your last lesson, or lists them all, if you leave it out
        """
        exchange = exchange_of(interaction)
        seat, progress = (
            await self.seat(exchange),
            await progress_of(self.store.database, exchange.member),
        )
        latest = next((name for name in progress if name in LESSONS), None)
        # Staff would put the lesson on the class model, so they have to name it.
        is_private = seat.lesson or seat.sandbox or not seat.is_staff
        if name is None and latest and is_private and (seat.lesson or not progress[latest].done):
            await self._resume(exchange, latest, chosen=False)
        elif name is None:
            await exchange.send(lesson_list(progress))
        else:
            await self._resume(exchange, name, chosen=True)

    @handles("resume")
    async def resume(self, exchange: Exchange, name: str | None = None) -> None:
        seat = await self.seat(exchange)
        if name is not None:
            await self._resume(exchange, name, chosen=True)
        elif seat.lesson:
            await self._show(exchange, seat.lesson, seat.step)
        else:
            await exchange.send(
                lesson_list(await progress_of(self.store.database, exchange.member))
            )

    async def _resume(self, exchange: Exchange, name: str, chosen: bool) -> None:
        """Open a lesson at the furthest step reached. One that is done starts again."""
        name, seat = pick("lesson", name, LESSONS), await self.seat(exchange)
        reached = (await progress_of(self.store.database, exchange.member)).get(name)
        step = seat.step if seat.lesson == name else 0
        if reached and not reached.done:
            step = reached.step
        await self._show(exchange, name, step, chosen=chosen)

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
        seat.kind.require_freedom("/lesson")
        # Staff teach on the class model, unless they are working in private like everyone else.
        is_class_step = exchange.interaction.message and not exchange.from_private_message
        in_private = seat.sandbox or seat.uploading or not (chosen or is_class_step)
        kind = CLASS if seat.is_staff and not in_private else LESSON
        exchange.expect(private=kind is not CLASS)
        lesson = LESSONS[pick("lesson", name, LESSONS)]
        index = min(index, len(lesson.steps) - 1)  # the lesson may have been edited since
        act = act and lesson.steps[index].action is not None
        revision, shown = await take_step(self.store, self.models, seat, kind, lesson, index, act)
        if act:
            reply = await compute(lambda: step_done(lesson, index, kind, revision, shown))
        else:
            reply = await compute(lambda: step_opened(lesson, index, kind, revision))
        if chosen and kind is CLASS:
            reply = replace(reply, text=lines(reply.text, REPLACED))
        await exchange.send(reply)

    async def holdings(self, member: int) -> list[str]:
        ((held,),) = await self.store.database.read(
            "SELECT count(*) FROM progress WHERE member = ?", member
        )
        return [f"your progress in {count(held, 'lesson')}"]

    @handles("leave")
    async def leave(self, exchange: Exchange) -> None:
        exchange.expect(private=True)
        seat = await self.seat(exchange)
        await self.store.database.write(*sit(seat.member, seat.sandbox))
        where = "your own copy" if seat.sandbox or seat.is_kept_off_class else "the class model"
        await exchange.send(
            f"You have left the lesson, and your commands go to {where}. "
            "`/lesson` resumes it where you had got to."
        )
