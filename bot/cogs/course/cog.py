"""/course: add, get, remove, assign and report."""

import asyncio
import time
from collections.abc import Iterable

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.chat.download import download
from bot.chat.exchange import Exchange
from bot.chat.options import suggestions
from bot.chat.topic import Handler, Interaction, Services, Topic, exchange_of
from bot.cogs.course import aftercare, assignments, messages, stored_data
from bot.cogs.course.assignments import assigned_lesson, assignments_in, classroom
from bot.cogs.course.drafts import EXPIRE_DRAFTS
from bot.cogs.course.due import assumes_utc, read_due
from bot.cogs.course.items import Item, course_lock, items_of, make_sure_of_place, require_staff
from bot.cogs.course.marks import marks_for
from bot.cogs.course.report import report
from bot.cogs.course.sharing import CourseFlow
from bot.cogs.course.stored_lessons import StoredLessons, remove_lesson
from bot.cogs.lessons.checker import check_lesson
from bot.cogs.lessons.lesson import LESSONS, Lesson, built_in_file
from bot.cogs.lessons.lesson_file import MOST_BYTES
from bot.cogs.lessons.syllabus import Offer
from bot.cogs.uploads.cog import Uploads
from bot.cogs.uploads.drafts import DraftOptions
from bot.rooms.keys import Member
from bot.tables.questions import Hints
from bot.wording import count, escape, lines
from bot.workers.threads import compute, end_turn
from engine.errors import Refusal, fold, pick
from engine.numerals import DecimalMark

# Phones and Notepad add ".txt" to whatever they save.
LESSON_ENDINGS = (".toml", ".toml.txt")


class Course(Topic, name="Run a course"):
    course = app_commands.Group(name="course", description="Staff only: your own data and homework")

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._lessons = StoredLessons(self.store)
        self._flow = CourseFlow(self, self.sibling(Uploads).reader)

    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | self._flow.handlers()

    async def tidy(self) -> None:
        await self.store.database.write(EXPIRE_DRAFTS)
        await asyncio.create_task(aftercare.catch_up(self.store))  # its deadlines are its own

    async def offers(self, member: Member) -> list[Offer]:
        return await self._lessons.offers(member)

    async def offered_lesson(self, member: Member, name: str) -> Lesson:
        if lesson := await assigned_lesson(self.store.database, classroom(member), name):
            return lesson
        if (source := await self._lessons.source(member.guild, name)) is None:
            raise Refusal("Staff have just removed that lesson. /lesson lists the others.")
        return await self._lessons.read(member.guild, name, source)

    async def holdings(self, member: int) -> list[str]:
        ((items, drafts),) = await self.store.database.read(
            """SELECT (SELECT count(*) FROM course_lessons WHERE author = ?1)
                + (SELECT count(*) FROM course_data WHERE author = ?1 AND is_current),
                (SELECT count(*) FROM course_drafts WHERE member = ?1)""",
            member,
        )
        rule = "Lessons and data sets stay with the server, and then need Manage Server to change."
        held = [f"your name on {count(items, 'course item')}. {rule}"] if items else []
        return (
            [*held, "a data file that you have not yet shared with the course"] if drafts else held
        )

    async def _staff(self, exchange: Exchange, private: bool = True) -> Member:
        exchange.expect(private=private)
        require_staff(await self.seat(exchange))
        return exchange.member

    @course.command()
    async def add(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        target: str | None = None,
        columns: str | None = None,
        decimal: DecimalMark | None = None,
        sheet: str | None = None,
        missing: str | None = None,
        count: str | None = None,
    ) -> None:
        """Add a lesson or a data set to this server.

        Args:
            file: A .toml file is a lesson; any other is a data set, read as /upload reads it
            target: A data set's column to predict; you get a menu if you leave it out
            columns: The others to share, with commas between; you confirm them first
            decimal: The mark before a number's decimals, as in /upload
            sheet: The workbook's sheet to read, as in /upload
            missing: More values that mean missing, as in /upload
            count: The column that says how many cases a row stands for, as in /upload
        """
        exchange = exchange_of(interaction)
        if not fold(file.filename).endswith(LESSON_ENDINGS):
            hints = Hints(decimal, sheet=sheet, missing=missing, count=count)
            options = DraftOptions(file.filename, columns, target=target, hints=hints)
            await self._flow.take(self._flow.begin, exchange, file, options)
            return
        member = await self._staff(exchange)
        if any([target, columns, decimal, sheet, missing, count]):
            raise Refusal(
                "A lesson takes no other options: they are for a data set. Send it alone."
            )
        await exchange.send(await self._add_lesson(member, file))

    async def _add_lesson(self, member: Member, file: discord.Attachment) -> str:
        if file.size > MOST_BYTES:
            raise Refusal(f"A lesson's file may have {MOST_BYTES:,} bytes. Split it in two.")
        database, name = self.store.database, _stem(file.filename)
        await make_sure_of_place(database, member, name, is_lesson=True)
        source = await download(file)
        async with course_lock(member.guild):
            earlier = await make_sure_of_place(database, member, name, is_lesson=True)
            lesson = await self._lessons.read(member.guild, name, source)
            advice = await check_lesson(self.store.datasets, lesson)
            end_turn()
            await self._lessons.add(member, lesson, source)
        replaces = "the built-in lesson" if name in LESSONS else ""
        channels = await assignments.channels_with(database, member.guild, name)
        return messages.added(lesson, advice, "the earlier file" if earlier else replaces, channels)

    async def _find(self, member: Member, typed: str) -> tuple[str, Item | None]:
        """Return the name that was typed, with its course item unless it is a built-in lesson."""
        items = {item.name: item for item in await items_of(self.store.database, member.guild)}
        name = pick("lesson or data set", _stem(typed), dict.fromkeys([*items, *LESSONS]))
        return name, items.get(name)

    @course.command()
    async def get(self, interaction: Interaction, name: str) -> None:
        """Get a lesson's file, to edit and add again.

        Args:
            name: One of your lessons, or a built-in one as a template
        """
        exchange = exchange_of(interaction)
        member = await self._staff(exchange)
        name, item = await self._find(member, name)
        if item and not item.is_lesson:
            raise Refusal(
                f"{name} is a data set. Load it with /dataset, and /export gives its rows."
            )
        if item:
            item.require_open_to(member, "get")
        source = await self._lessons.source(member.guild, name) if item else None
        await exchange.send(messages.lesson_file(name, source or built_in_file(name), not item))

    @course.command()
    async def remove(self, interaction: Interaction, name: str) -> None:
        """Remove a lesson or a data set, and close its assignments. Marks are kept.

        Args:
            name: A lesson or a data set; for a built-in lesson, only its homework here is closed
        """
        exchange = exchange_of(interaction)
        member = await self._staff(exchange)
        async with course_lock(member.guild):
            name, item = await self._find(member, name)
            if item is None:
                said, statements = "", assignments.close_in(classroom(member), name)
            elif item.is_lesson:
                said = f"**{escape(name)} is removed.**"
                statements = remove_lesson(member.guild, name)
            else:
                said = messages.data_removed(name, await self._lessons.users_of(member.guild, name))
                statements = stored_data.remove_data(member.guild, name)
            if item:
                item.require_open_to(member, "remove")
            closed = await stored_data.commit(self.store, member.guild, *statements)
        if not (item or closed):
            raise Refusal(f"{name} is built in, so it stays, and it is not assigned here.")
        await exchange.send(lines(said, messages.closed(closed)))

    @course.command()
    async def assign(self, interaction: Interaction, lesson: str, due: str | None = None) -> None:
        """Set a lesson as homework in this channel.

        Args:
            lesson: One of the server's lessons, or a built-in one
            due: Such as 2027-03-15 (until it has ended everywhere), 2027-03-15 17:00 +01:00 or none
        """
        exchange = exchange_of(interaction)
        member = await self._staff(exchange, private=False)
        moment = None if due is None else read_due(due)
        async with course_lock(member.guild):
            name = pick("lesson", _stem(lesson), await self._lesson_names(member))
            earlier = await assignments_in(self.store.database, classroom(member))
            assignments.require_room(earlier, name)
            before = next((one for one in earlier if one.lesson == name), None)
            if due is None and before:
                moment = before.due
            await self._lessons.require_plays(member.guild, name)
            end_turn()
            source = await self._lessons.source(member.guild, name) or built_in_file(name)
            version = await self._lessons.read(member.guild, name, source)
            setting = assignments.assign(member, version, source, moment)
            await stored_data.commit(self.store, member.guild, *setting)
        await exchange.send(messages.notice(version, moment, is_update=before is not None))
        if doubt := _doubt_about(due, moment):
            await exchange.follow_up(f"{doubt} Assign it again to change that.", private=True)

    @course.command()
    async def report(self, interaction: Interaction, lesson: str | None = None) -> None:
        """See how far the class has got, and get marks.csv.

        Args:
            lesson: The latest homework, with the marks of all, if you leave it out
        """
        exchange = exchange_of(interaction)
        channel = classroom(await self._staff(exchange))
        assigned = await assignments_in(self.store.database, channel)
        if not assigned:
            raise Refusal(
                "Nothing has been assigned in this channel. /course assign sets homework."
            )
        if lesson is not None:
            name = pick("assignment", _stem(lesson), [one.lesson for one in assigned])
            assigned = [one for one in assigned if one.lesson == name]
        marks = [await marks_for(self.store.database, channel, one) for one in assigned]
        await exchange.send(await compute(lambda: report(marks)))

    async def _lesson_names(self, member: Member) -> list[str]:
        items = await items_of(self.store.database, member.guild)
        return list(dict.fromkeys([*(item.name for item in items if item.is_lesson), *LESSONS]))

    async def _suggest(
        self, interaction: Interaction, names: Iterable[str], typed: str
    ) -> list[Choice[str]]:
        is_staff = (await self.seat(exchange_of(interaction))).is_staff
        return suggestions(names, typed) if is_staff else []

    @get.autocomplete("name")
    @assign.autocomplete("lesson")
    async def complete_lesson(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        names = await self._lesson_names(exchange_of(interaction).member)
        return await self._suggest(interaction, names, typed)

    @remove.autocomplete("name")
    async def complete_item(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        member = exchange_of(interaction).member
        items = await items_of(self.store.database, member.guild)
        assigned = await assignments_in(self.store.database, classroom(member))
        names = [item.name for item in items if item.is_open_to(member)]
        names += [one.lesson for one in assigned if one.is_open and one.lesson in LESSONS]
        return await self._suggest(interaction, dict.fromkeys(names), typed)

    @report.autocomplete("lesson")
    async def complete_assigned(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        channel = classroom(exchange_of(interaction).member)
        assigned = await assignments_in(self.store.database, channel)
        return await self._suggest(interaction, [one.lesson for one in reversed(assigned)], typed)


def _stem(typed: str) -> str:
    """A lesson may be named by its file."""
    is_file = fold(typed).endswith(LESSON_ENDINGS)
    return fold(typed).rpartition(".toml")[0] if is_file else typed.strip()


def _doubt_about(due: str | None, moment: float | None) -> str:
    if moment is not None and moment < time.time():
        return "That due date has passed, so all work from now on is marked late."
    if due and assumes_utc(due):
        return "That time was read as UTC. For your own zone, add its offset, such as +01:00."
    return ""
