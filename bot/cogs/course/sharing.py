"""A data file's way into the course: /upload's questions, and then "Share"."""

import contextlib
import re
from collections.abc import AsyncIterator
from dataclasses import replace

import discord

from bot.actions.data import CURRENT_DATA
from bot.chat.exchange import Exchange
from bot.chat.topic import Topic, handles
from bot.cogs.course import share_messages, stored_data
from bot.cogs.course.aftercare import check_users
from bot.cogs.course.drafts import NOT_WAITING, CourseDraft, CourseDrafts, drop_draft
from bot.cogs.course.items import course_lock, make_sure_of_place, require_staff
from bot.cogs.course.share_messages import for_course
from bot.cogs.course.stored_data import Version
from bot.cogs.uploads import messages, reading
from bot.cogs.uploads.cog import Uploads
from bot.cogs.uploads.drafts import Draft, DraftOptions, Pending, fingerprint
from bot.cogs.uploads.files import with_columns
from bot.cogs.uploads.reading import Reader, Reading
from bot.replies.reply import Reply
from bot.rooms.keys import Member
from bot.tables.choosing import Choice, offers
from bot.tables.limits import check_file_size
from bot.tables.questions import Answer
from bot.wording import escape
from bot.wording.controls import MAX_OPTIONS
from bot.workers.threads import compute, end_turn
from engine.catalogue import CATALOGUE
from engine.errors import Refusal, fold

LONGEST_NAME = 50  # a menu's option must hold it, with its command


class Sharing(Topic):
    async def cog_load(self) -> None:
        self._drafts = CourseDrafts(self.store.database)

    async def tidy(self) -> None:
        await self._drafts.expire()

    async def holdings(self, member: int) -> list[str]:
        waiting = "SELECT 1 FROM course_drafts WHERE member = ?"
        is_waiting = await self.store.database.read(waiting, member)
        return ["a data file that you have not yet shared with the course"] if is_waiting else []

    @property
    def _reader(self) -> Reader:
        return self.sibling(Uploads).reader

    async def begin(
        self, exchange: Exchange, file: discord.Attachment, options: DraftOptions
    ) -> None:
        """Read a data file that staff have sent, and ask about it."""
        async with self._turn(exchange) as member:
            check_file_size(file.size)
            _check_name(options.filename)
            earlier = await make_sure_of_place(self.store.database, member, options.filename, False)
            options = replace(options, filename=earlier.name) if earlier else options
            await stored_data.require_space(self.store.database, member.guild, options.filename, 1)
            async with self._reader.room_for(file.size):
                start = CourseDraft(Draft(options, upload=exchange.interaction.id))
                content = await self._reader.fetch(file)
                result = await self._reader.read(content, _target_apart(options))
                reply = await self._keep(member, start, content, result)
        await exchange.send(reply)

    @contextlib.asynccontextmanager
    async def _turn(self, exchange: Exchange) -> AsyncIterator[Member]:
        """Take a member's steps in order, so that an untick on its way goes before "Share"."""
        exchange.expect(private=True)
        async with self._drafts.lock(exchange.member):
            require_staff(await self.seat(exchange))
            yield exchange.member
            end_turn()

    async def _keep(
        self, member: Member, earlier: CourseDraft, content: bytes, result: Reading | Pending
    ) -> Reply:
        file = Draft(result.options, earlier.file.upload)
        if isinstance(result, Pending):
            draft = replace(earlier, file=replace(file, pending=result))
            await self._drafts.start(member, draft, content, None)
            return for_course(messages.question_reply(draft.file))
        if choice := result.choice:
            file = replace(file, offers=tuple(await compute(lambda: offers(choice))))
        draft = replace(earlier, file=file)
        reply = await self._ask(member, draft, result)
        await self._drafts.start(member, draft, content, result.packed)
        return reply

    async def _read_again(self, member: Member, draft: CourseDraft, options: DraftOptions) -> Reply:
        async with self._reader.room_for(await self._drafts.size(member)):
            content, options = await self._drafts.original(member), _target_apart(options)
            hints = options.hints.for_target(options.target) if options.target else options.hints
            if draft.file.pending or hints != draft.file.options.hints:
                result = await self._reader.read(content, options)
            else:  # the table would come out the same
                result = await reading.interpret(await self._drafts.packed(member), options)
            return await self._keep(member, draft, content, result)

    async def _as_read(self, member: Member, draft: CourseDraft) -> Reading:
        """Go on from the table as it was read, about which nothing is left to ask."""
        async with self._reader.room_for(await self._drafts.size(member)):
            result = await reading.interpret(await self._drafts.packed(member), draft.file.options)
        assert isinstance(result, Reading)
        return result

    async def _ask(self, member: Member, draft: CourseDraft, read: Reading, page: int = 0) -> Reply:
        """Ask for the target, or else for leave to share."""
        if read.choice is None:
            menu = await compute(lambda: messages.target_menu(read.table, draft.file, page))
            return for_course(menu)
        name, offered = read.options.filename, read.choice.data.columns
        shared = await stored_data.columns_shared(self.store.database, member.guild, name)
        return await compute(
            lambda: share_messages.confirmation(draft, _ticked(read, draft), offered, shared)
        )

    async def _find(self, member: Member, mark: str) -> CourseDraft:
        """Return the draft that a control was made for. It names a state, or only the file."""
        draft = await self._drafts.find(member)
        if mark not in (draft.key, draft.file.key, str(draft.file.upload)):
            raise Refusal(NOT_WAITING)
        return draft

    async def _untargeted(self, member: Member, mark: str) -> tuple[CourseDraft, Reading]:
        draft = await self._find(member, mark)
        if not draft.file.needs_target:
            raise Refusal(NOT_WAITING)
        return draft, await self._as_read(member, draft)

    async def _read_as(self, member: Member, draft: CourseDraft, answer: Answer) -> Reply:
        return await self._read_again(member, draft, reading.answered(draft.file.options, answer))

    @handles("course-columns")
    async def turn_page(self, exchange: Exchange, mark: str, page: str) -> None:
        async with self._turn(exchange) as member:
            reply = await self._ask(member, *await self._untargeted(member, mark), int(page))
        await exchange.send(reply)

    @handles("course-target")
    async def choose_target(self, exchange: Exchange, mark: str, column: str) -> None:
        async with self._turn(exchange) as member:
            draft, read = await self._untargeted(member, mark)
            options = replace(read.options, target=read.table.names[int(column)])
            reply = await self._read_again(member, draft, options)
        await exchange.send(reply)

    @handles("course-clarify")
    async def answer(self, exchange: Exchange, mark: str, index: str) -> None:
        async with self._turn(exchange) as member:
            draft = await self._find(member, mark)
            assert draft.file.pending
            answer = draft.file.pending.question.answers[int(index)]
            reply = await self._read_as(member, draft, answer)
        await exchange.send(reply)

    @handles("course-offer")
    async def take_offer(self, exchange: Exchange, mark: str, key: str) -> None:
        async with self._turn(exchange) as member:
            draft = await self._find(member, mark)
            offer = next((offer for offer in draft.file.offers if fingerprint(offer) == key), None)
            if offer is None:
                raise Refusal(NOT_WAITING)
            reply = await self._read_as(member, draft, offer)
        await exchange.send(reply)

    @handles("course-swap")
    async def swap_outcome(self, exchange: Exchange, mark: str) -> None:
        async with self._turn(exchange) as member:
            draft = await self._find(member, mark)
            read = await self._as_read(member, draft)
            assert read.choice
            options = replace(read.options, positive=read.choice.data.other_outcome)
            reply = await self._read_again(member, draft, options)
        await exchange.send(reply)

    @handles("course-tick")
    async def tick_columns(self, exchange: Exchange, mark: str, start: str, *ticked: str) -> None:
        async with self._turn(exchange) as member:
            draft = await self._find(member, mark)
            read = await self._as_read(member, draft)
            assert read.choice
            offered = read.choice.data.columns
            in_menu = set(offered[int(start) : int(start) + MAX_OPTIONS])
            unticked = (in_menu | set(draft.unticked)) - {offered[int(place)] for place in ticked}
            draft = replace(draft, unticked=tuple(sorted(unticked)))
            reply = await self._ask(member, draft, read)
            await self._drafts.update(member, draft)
        await exchange.send(reply)

    @handles("course-cancel")
    async def cancel(self, exchange: Exchange, mark: str) -> None:
        async with self._turn(exchange) as member:
            name = (await self._find(member, mark)).file.options.filename
            await self.store.erasure.erase(drop_draft(member))
        await exchange.send(f"**{escape(name)}** is discarded. Nothing was shared.")

    @handles("course-share")
    async def confirm_share(self, exchange: Exchange, mark: str) -> None:
        async with self._turn(exchange) as member, course_lock(member.guild):
            draft = await self._find(member, mark)
            read = await self._as_read(member, draft)
            data = (await compute(lambda: _ticked(read, draft))).data
            version = await compute(lambda: Version.of(member.guild, data))
            end_turn()
            consequences = await self._share(member, version)
        await exchange.send(share_messages.shared(data, consequences))

    async def _share(self, member: Member, version: Version) -> str:
        database, guild, name = self.store.database, member.guild, version.name
        await make_sure_of_place(database, member, name, is_lesson=False)
        is_new = not await stored_data.is_current(database, version)
        pinned = await stored_data.assignments_on(database, guild, name)
        if is_new:
            await stored_data.require_space(database, guild, name, len(version.packed))
            await stored_data.commit(self.store, guild, *stored_data.add_version(member, version))
        await self.store.erasure.erase(drop_draft(member))  # it has the private columns
        if not is_new:
            return "It is just as it was."
        return share_messages.aftermath(await check_users(self.store, guild, name, pinned))


def _check_name(name: str) -> None:
    """A lesson and a menu must be able to write it after `/dataset name:`."""
    if fold(name) in (*CATALOGUE, CURRENT_DATA):
        raise Refusal(f"/dataset has a {name} of its own. Rename the file.")
    if len(name) > LONGEST_NAME or re.search(r'[:`"\\\x00-\x1f]', name):
        raise Refusal(
            f"A data set is named by its file, in at most {LONGEST_NAME} characters, "
            "with no colon, backslash or quotation mark. Rename the file."
        )


def _target_apart(options: DraftOptions) -> DraftOptions:
    """The target is shared too, so staff may well list it among the columns."""
    if options.target is None or options.features is None:
        return options
    others = (part for part in options.features.split(",") if fold(part) != fold(options.target))
    return replace(options, features=",".join(others))


def _ticked(read: Reading, draft: CourseDraft) -> Choice:
    assert read.choice
    data = read.choice.data
    kept = set(data.columns) - set(draft.unticked)
    return replace(read.choice, data=with_columns(data, kept)) if draft.unticked else read.choice
