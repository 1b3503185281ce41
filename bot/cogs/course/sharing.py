"""A data file's way into the course: /upload's questions, and then "Share"."""

import re
import time
from dataclasses import replace

from bot.actions.data import CURRENT_DATA
from bot.chat.exchange import Exchange
from bot.chat.topic import Topic
from bot.cogs.course import share_messages, stored_data
from bot.cogs.course.aftercare import check_users
from bot.cogs.course.drafts import NOT_WAITING, CourseDraft, CourseDrafts, drop_draft
from bot.cogs.course.items import course_lock, make_sure_of_place, require_staff
from bot.cogs.course.stored_data import Version
from bot.cogs.uploads.drafts import Draft, DraftOptions, Pending
from bot.cogs.uploads.flow import Flow, Step
from bot.cogs.uploads.reading import Reader, Reading
from bot.cogs.uploads.ticks import unticked_after
from bot.replies.reply import Reply
from bot.rooms.keys import Member
from bot.rooms.seats import Seat
from bot.tables.choosing import Choice, offers
from bot.wording import escape
from bot.workers.threads import compute, end_turn
from engine.catalogue import CATALOGUE
from engine.errors import Refusal, fold

LONGEST_NAME = 50  # a menu's option must hold it, with its command


class CourseFlow(Flow):
    prefix = share_messages.PREFIX
    outdated = NOT_WAITING

    def __init__(self, topic: Topic, reader: Reader) -> None:
        self._database = topic.store.database
        self._course_drafts = CourseDrafts(self._database)
        super().__init__(topic, reader, self._course_drafts)

    def steps(self) -> dict[str, Step]:
        own: dict[str, Step] = {"swap": self._swap, "tick": self._tick, "share": self._share}
        return super().steps() | own

    async def seat(self, exchange: Exchange) -> Seat:
        require_staff(seat := await super().seat(exchange))
        return seat

    async def admit(self, seat: Seat, options: DraftOptions) -> DraftOptions:
        member, name = seat.member, options.filename
        _check_name(name)
        earlier = await make_sure_of_place(self._database, member, name, is_lesson=False)
        await stored_data.require_space(self._database, member.guild, name, 1)
        return replace(options, filename=earlier.name) if earlier else options

    def checked(self, seat: Seat, options: DraftOptions) -> DraftOptions:
        """The target is shared too, so staff may well list it among the columns."""
        if options.target is None or options.features is None:
            return options
        others = (c for c in options.features.split(",") if fold(c) != fold(options.target))
        return replace(options, features=",".join(others))

    async def conclude(
        self, seat: Seat, result: Reading | Pending, earlier: Draft | None, original: bytes | None
    ) -> Reply:
        member = seat.member
        file = Draft(result.options, earlier.upload if earlier else time.time_ns())
        unticked = (await self._course_drafts.whole(member)).unticked if earlier else ()
        if isinstance(result, Pending):
            file = replace(file, pending=result)
        if isinstance(result, Pending) or (choice := result.choice) is None:
            reply = await self.ask(file, result)
        else:
            file = replace(file, offers=tuple(await compute(lambda: offers(choice))))
            reply = await self._confirmation(member, CourseDraft(file, unticked), choice)
        packed = None if isinstance(result, Pending) else result.packed
        await self._course_drafts.save(member, CourseDraft(file, unticked), packed, original)
        return reply

    async def _confirmation(self, member: Member, draft: CourseDraft, choice: Choice) -> Reply:
        name = draft.file.options.filename
        shared = await stored_data.columns_shared(self._database, member.guild, name)
        return await compute(lambda: share_messages.confirmation(draft, choice, shared))

    async def cancel(self, seat: Seat, key: str) -> Reply:
        name = (await self.asking(seat, key)).options.filename
        await self.topic.store.erasure.erase(drop_draft(seat.member))
        return Reply(f"**{escape(name)}** is discarded. Nothing was shared.")

    async def _ready(self, member: Member, key: str) -> tuple[CourseDraft, Choice]:
        """Return the draft that a control was made for, and its model before any untick."""
        draft = await self._course_drafts.whole(member)
        if key not in (draft.key, draft.file.key):
            raise Refusal(NOT_WAITING)
        choice = (await self.as_read(member, draft.file)).choice
        assert choice
        return draft, choice

    async def _swap(self, seat: Seat, key: str) -> Reply:
        draft, choice = await self._ready(seat.member, key)
        options = replace(draft.file.options, positive=choice.data.other_outcome)
        return await self.read_again(seat, draft.file, options)

    async def _tick(self, seat: Seat, key: str, start: str, *ticked: str) -> Reply:
        draft, choice = await self._ready(seat.member, key)
        unticked = unticked_after(choice.data.columns, draft.unticked, start, ticked)
        draft = replace(draft, unticked=tuple(sorted(unticked)))
        reply = await self._confirmation(seat.member, draft, choice)
        await self._course_drafts.save(seat.member, draft)
        return reply

    async def _share(self, seat: Seat, key: str) -> Reply:
        store, member, guild = self.topic.store, seat.member, seat.member.guild
        async with course_lock(guild):
            draft, choice = await self._ready(member, key)
            data = await compute(lambda: draft.ticked(choice.data))
            version = await compute(lambda: Version.of(guild, data))
            end_turn()
            await make_sure_of_place(store.database, member, version.name, is_lesson=False)
            pinned = await stored_data.assignments_on(store.database, guild, version.name)
            is_new = await stored_data.add(store, member, version)
            await store.erasure.erase(drop_draft(member))  # it has the private columns
            aftermath = "It is just as it was."
            if is_new:
                aftermath = await check_users(store, guild, version.name, pinned)
        return Reply(share_messages.shared(data, aftermath))


def _check_name(name: str) -> None:
    """A lesson and a menu must be able to write it after `/dataset name:`."""
    if fold(name) in (*CATALOGUE, CURRENT_DATA):
        raise Refusal(f"/dataset has a {name} of its own. Rename the file.")
    if len(name) > LONGEST_NAME or re.search(r'[:`"\\\x00-\x1f]', name):
        raise Refusal(
            f"A data set is named by its file, in at most {LONGEST_NAME} characters, "
            "with no colon, backslash or quotation mark. Rename the file."
        )
