"""/lesson and its buttons."""

from collections.abc import Awaitable, Callable

from discord import app_commands

from bot.chat.exchange import Exchange
from bot.chat.options import described
from bot.chat.topic import Interaction, Services, Topic, exchange_of, handles
from bot.cogs.lessons import forms, teaching
from bot.cogs.lessons.attempts import Logbook, attempts_of
from bot.cogs.lessons.lesson_file import LONGEST_TEXT
from bot.cogs.lessons.listing import lesson_list
from bot.cogs.lessons.room import LessonRoom
from bot.cogs.lessons.scenes import Scenes
from bot.cogs.lessons.step_buttons import about_step
from bot.cogs.lessons.syllabus import STAFF_SEE, Offering
from bot.cogs.lessons.visit import Visit
from bot.replies.reply import Reply
from bot.rooms.seats import Seat, sit
from bot.wording import count, shorten
from bot.wording.controls import Field, Form
from engine.errors import Refusal, pick

REPLACED = "-# `/undo` restores the replaced class model."
HOMEWORK = f"-# This is homework. {STAFF_SEE}"
PREVIEW = "-# A preview: nothing is recorded."
CLOSED = "-# Staff have closed this homework. Your marks are kept, and this is now only practice."
WITHDRAWN = "Staff have withdrawn that lesson, so you have left it. /lesson lists the others."
EDITED = "-# Staff have edited this lesson, so that did not count."


class Lessons(Topic, name="Learn"):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._scenes = Scenes(self.store.datasets)

    @app_commands.command()
    async def lesson(self, interaction: Interaction, name: str | None = None) -> None:
        """Follow a guided lesson, or do your homework. Start with the tour.

        Args:
            name: Lists the lessons, what is due and your marks, if you leave it out
        """
        await self._open(exchange_of(interaction), name)

    @lesson.autocomplete("name")
    async def complete_name(
        self, interaction: Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        offers = (await Offering.of(exchange_of(interaction).member, self.topics)).offers
        abouts = {
            name: f"homework, marked for staff: {offer.title}" if offer.assigned_in else offer.about
            for name, offer in offers.items()
        }
        return described(abouts, typed)

    @handles("lessons")
    async def choose_lesson(self, exchange: Exchange, _page: str, name: str) -> None:
        await self._open(exchange, name)

    @handles("resume")
    async def resume(self, exchange: Exchange, name: str | None = None) -> None:
        """Continue the open lesson. The menus of version 0.1 name one to open."""
        seat = await self.seat(exchange)
        if name is None and seat.lesson:
            await self.own_step(exchange, seat.lesson, str(seat.step))
        else:
            await self._open(exchange, name)

    async def _open(self, exchange: Exchange, name: str | None) -> None:
        if name is None:
            exchange.expect(private=True)
            seat = await self.seat(exchange)
            offering = await Offering.of(seat.member, self.topics)
            attempts = await attempts_of(self.store.database, seat.member)
            await self.send_aside(exchange, lesson_list(seat, offering, attempts))
            return
        visit = await self._visit(exchange, name, for_class=True)
        visit.turn_to(visit.resuming_at)
        if visit.is_public:
            visit.notice = REPLACED
        await exchange.send(await teaching.open_step(visit))

    @handles("homework")
    async def start(self, exchange: Exchange, name: str) -> None:
        visit = await self._visit(exchange, name, is_homework=True)
        if visit.seat.is_staff:
            await visit.logbook.start_afresh()
            await visit.refresh()
            visit.notice = PREVIEW
        else:
            visit.turn_to(visit.resuming_at)
            visit.notice = ""  # the assignment has said what staff see
        await exchange.send(await teaching.open_step(visit, keep_work=not visit.seat.is_staff))

    @handles("own-step")
    async def own_step(self, exchange: Exchange, name: str, index: str | None = None) -> None:
        visit = await self._visit(exchange, name)
        visit.turn_to(visit.resuming_at if index is None else int(index))
        await exchange.send(await teaching.open_step(visit))

    @handles("step")
    async def turn(self, exchange: Exchange, name: str, index: str) -> None:
        visit = await self._visit(exchange, name, for_class=not exchange.from_private_message)
        visit.turn_to(int(index))
        await exchange.send(await teaching.open_step(visit))

    @handles("do")
    async def do_it(self, exchange: Exchange, name: str, index: str) -> None:
        visit = await self._visit(exchange, name, for_class=not exchange.from_private_message)
        visit.turn_to(int(index))
        await exchange.send(await teaching.do_it(visit))

    @handles("step-choice")
    async def choose(
        self, exchange: Exchange, name: str, index: str, stamp: str, place: str
    ) -> None:
        visit = await self._visit(exchange, name)
        await _respond(exchange, visit, index, stamp, lambda v: teaching.choose(v, int(place)))

    @handles("step-form")
    async def open_form(self, exchange: Exchange, name: str, index: str, stamp: str) -> None:
        visit = await self._visit(exchange, name, is_for_a_form=True)
        if not _turn_to_question(visit, index, stamp):
            exchange.expect(private=True)
            await exchange.send(await teaching.open_step(visit))
            return
        field = Field("Your answer", hint="One number, such as 2.5")
        if visit.step.kind == "written":
            field = Field("Your answer", visit.answer.written or "", longest=LONGEST_TEXT)
        answer = about_step("step-answer", visit.lesson, visit.step)
        await exchange.open_form(Form(shorten(visit.step.title, 45), answer, [field]))

    @handles("step-answer")
    async def answer(
        self, exchange: Exchange, name: str, index: str, stamp: str, typed: str
    ) -> None:
        visit = await self._visit(exchange, name)
        typed = typed[:LONGEST_TEXT]
        await _respond(exchange, visit, index, stamp, lambda v: teaching.answer(v, typed))

    @handles("task-form")
    async def ask_for_value(self, exchange: Exchange, kind: str, prompt: str) -> None:
        await self.seat(exchange, kind)  # which refuses once they have left the task
        await exchange.open_form(forms.form(kind, prompt))

    @handles("task-run")
    async def run_form(self, exchange: Exchange, kind: str, prompt: str, *typed: str) -> None:
        await self.seat(exchange, kind)
        await self.run(exchange.interaction, forms.action_from(prompt, typed))

    @handles("step-check")
    async def check(self, exchange: Exchange, name: str, index: str, stamp: str) -> None:
        await _respond(exchange, await self._visit(exchange, name), index, stamp, teaching.check)

    @handles("step-again")
    async def start_over(self, exchange: Exchange, name: str, index: str, stamp: str) -> None:
        visit = await self._visit(exchange, name)
        await _respond(
            exchange, visit, index, stamp, lambda v: teaching.open_step(v, keep_work=False)
        )

    @handles("step-reveal")
    async def reveal(self, exchange: Exchange, name: str, index: str, stamp: str) -> None:
        if for_class := not exchange.from_private_message:
            seat = await self.seat(exchange)
            seat.require_staff("reveal the answer", "Press Try it myself to answer it.")
        visit = await self._visit(exchange, name, for_class)
        await _respond(exchange, visit, index, stamp, teaching.reveal)

    async def _visit(
        self,
        exchange: Exchange,
        name: str,
        for_class: bool = False,
        is_homework: bool = False,
        is_for_a_form: bool = False,
    ) -> Visit:
        """Open a lesson, and start an attempt if there is none.

        With `for_class`, staff teach on the class model, unless they are working in private.
        """
        is_public = for_class and _teaches_in_public(await self.seat(exchange))
        if not is_for_a_form:  # which has to be the first response
            exchange.expect(private=not is_public)
            await self.gate.earlier_commands(exchange.member.id)  # so that taps keep their order
        seat = await self.seat(exchange)
        if not isinstance(seat.kind, LessonRoom):
            seat.kind.require_freedom("/lesson")
        offering = await Offering.of(seat.member, self.topics)
        if name == seat.lesson and name not in offering.offers:
            await self.store.database.write(*sit(seat.member, seat.sandbox))
            raise Refusal(WITHDRAWN)
        if is_homework and not (name in offering.offers and offering.offers[name].assigned_in):
            raise Refusal("Staff have closed that homework. /lesson lists what is on offer.")
        offer = offering.offers[pick("lesson", name, offering.offers)]
        lesson = await offering.lesson(offer.name)
        assigned_in = None if seat.is_staff else offer.assigned_in
        logbook = Logbook(self.store.database, seat.member, lesson, assigned_in, is_public)
        attempt = await logbook.read()
        notice = ""
        if attempt is None and assigned_in:
            notice = HOMEWORK
        elif attempt is None and name == seat.lesson and not seat.is_staff:
            notice = CLOSED
        attempt = attempt or await logbook.begin(exchange.interaction.user.name)
        places = self.store, self.models, self._scenes
        return Visit(*places, seat, offering, lesson, logbook, attempt, is_public, notice=notice)

    @handles("leave")
    async def leave(self, exchange: Exchange) -> None:
        exchange.expect(private=True)
        await self.gate.earlier_commands(exchange.member.id)
        seat = await self.seat(exchange)
        await self.store.database.write(*sit(seat.member, seat.sandbox))
        where = "your own copy" if seat.sandbox or seat.is_kept_off_class else "the class model"
        await exchange.send(
            f"You have left the lesson, and your commands go to {where}. "
            "`/lesson` offers to resume it where you had got to."
        )

    async def holdings(self, member: int) -> list[str]:
        ((own, recorded),) = await self.store.database.read(
            "SELECT total(NOT recorded), total(recorded) FROM attempts WHERE member = ?", member
        )
        held = [f"your progress in {count(int(own), 'lesson')}"]
        if recorded:
            homework = count(int(recorded), "assignment")
            held.append(f"**your marks** and answers in {homework}: staff lose them too")
        return held

    async def tidy(self) -> None:
        self._scenes.tidy()


def _teaches_in_public(seat: Seat) -> bool:
    return seat.is_staff and not (seat.sandbox or seat.uploading)


def _turn_to_question(visit: Visit, index: str, stamp: str) -> bool:
    """Find the step that a button was made for. An edit may have moved or replaced it."""
    alike = [step.index for step in visit.lesson.steps if step.stamp == stamp]
    visit.turn_to(int(index) if int(index) in alike or not alike else alike[0])
    if not alike:
        visit.notice = EDITED
    return bool(alike)


async def _respond(
    exchange: Exchange,
    visit: Visit,
    index: str,
    stamp: str,
    response: Callable[[Visit], Awaitable[Reply]],
) -> None:
    is_current = _turn_to_question(visit, index, stamp)
    await exchange.send(await (response if is_current else teaching.open_step)(visit))
