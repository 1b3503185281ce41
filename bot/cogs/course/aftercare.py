"""Once a data set has been replaced, staff learn what no longer plays before a student does."""

from collections.abc import Awaitable, Sequence

from bot.cogs.course import stored_data
from bot.cogs.course.assignments import assigned_lesson, channels_with, close_in
from bot.cogs.course.items import course_lock
from bot.cogs.course.share_messages import aftermath, assignment_name
from bot.cogs.course.stored_lessons import StoredLessons
from bot.cogs.lessons.checker import check_lesson
from bot.rooms.database import Record
from bot.rooms.store import Store
from bot.wording import escape, shorten
from bot.workers.deadline import start_clock
from bot.workers.threads import end_turn
from engine.errors import Refusal

LONGEST_FAULT = 250


async def check_users(store: Store, guild: int | None, name: str, pinned: Sequence[Record]) -> str:
    """`pinned` are the assignments that used the data set, as they were before."""
    kept, faults, lessons = [], [], StoredLessons(store)
    unmoved = await stored_data.assignments_on(store.database, guild, name)
    current = (await store.library.data_sets(guild))[name]
    for row in pinned:
        channel, lesson, upload = row
        if row not in unmoved:
            if fault := await _replay_assignment(store, guild, channel, lesson):
                closed = f"{assignment_name(channel, lesson)} is closed, and its marks are kept."
                faults.append(f"{closed} {fault}")
        elif upload != current:
            kept.append(assignment_name(channel, lesson))
    for lesson in await lessons.users_of(guild, name):
        if fault := await _replay_lesson(lessons, guild, lesson):
            faults.append(f"{escape(lesson)} is not offered until you mend it. {fault}")
    return aftermath(kept, faults)


async def catch_up(store: Store) -> None:
    """Finish the replays that a stop cut short."""
    lessons = StoredLessons(store)
    for guild, name in await lessons.waiting():
        async with course_lock(guild):
            if (guild, name) in await lessons.waiting():  # or its replay was only under way
                for channel in await channels_with(store.database, guild, name):
                    await _replay_assignment(store, guild, channel, name)
                await _replay_lesson(lessons, guild, name)


async def _replay_lesson(lessons: StoredLessons, guild: int | None, name: str) -> str:
    if fault := await _fault(lessons.require_plays(guild, name)):
        await lessons.note_fault(guild, name)
    return fault


async def _replay_assignment(store: Store, guild: int | None, channel: int, name: str) -> str:
    if fault := await _fault(_check_assigned(store, channel, name)):
        await stored_data.commit(store, guild, *close_in(channel, name))
    return fault


async def _check_assigned(store: Store, channel: int, name: str) -> None:
    if lesson := await assigned_lesson(store.database, channel, name):
        await check_lesson(store.datasets, lesson)


async def _fault(check: Awaitable[None]) -> str:
    start_clock()  # each lesson has the time that it had when it was added
    try:
        await check
    except Refusal as refusal:
        return escape(shorten(str(refusal), LONGEST_FAULT))
    finally:
        end_turn()
    return ""
