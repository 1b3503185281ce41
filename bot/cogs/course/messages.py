"""What /course says about lessons and assignments."""

from collections.abc import Sequence

from bot.cogs.course.due import timestamp
from bot.cogs.course.share_messages import assignment_name
from bot.cogs.lessons.lesson import Lesson
from bot.cogs.lessons.syllabus import STAFF_SEE, start_button
from bot.replies.reply import Reply
from bot.rooms.database import Record
from bot.wording import count, escape, lines
from engine.errors import listed

MOST_ADVICE = 5


def _contents(lesson: Lesson) -> str:
    parts = [count(len(lesson.steps), "step"), count(len(lesson.tasks), "task")]
    if lesson.written:
        parts.append(count(len(lesson.written), "written answer"))
    return " · ".join(parts)


def added(lesson: Lesson, advice: Sequence[str], replaces: str, assigned: Sequence[int]) -> str:
    """`replaces` is what had the name before, and `assigned` the channels where that is set."""
    channels = listed([f"<#{channel}>" for channel in assigned])
    variants = f" · {lesson.variants} variants" if lesson.variants > 1 else ""
    return lines(
        f"**{escape(lesson.name)} is added**{replaces and f', in place of {replaces}'}. "
        "Every step plays.",
        f"{escape(lesson.title)}: {_contents(lesson)}{variants}",
        *(f"- {escape(note)}" for note in advice[:MOST_ADVICE]),
        f"It is now in `/lesson`. `/course assign lesson:{lesson.name}` sets it as homework.",
        f"The homework in {channels} keeps its version until you assign it again."
        if channels
        else "",
    )


def notice(lesson: Lesson, due: float | None, is_update: bool) -> Reply:
    text = lines(
        escape(lesson.about),
        _contents(lesson),
        "" if due is None else f"**Due {timestamp(due)}.** Late work is accepted and marked late.",
        "This updates the homework that was set before. Your marks are kept." if is_update else "",
        f"-# {STAFF_SEE}",
    )
    heading = f"### Homework: {escape(lesson.title)}"
    return Reply(text, rows=[[start_button(lesson.name)]], heading=heading, stays=True)


def lesson_file(name: str, source: bytes, is_built_in: bool) -> Reply:
    how = "Edit it, and send it with `/course add`."
    if is_built_in:
        how += f" Rename the file to keep the built-in {name} beside yours."
    return Reply(f"**{escape(name)}**, with its answers. {how}", files=[(f"{name}.toml", source)])


def closed(assignments: Sequence[Record]) -> str:
    names = [assignment_name(channel, lesson) for channel, lesson in assignments]
    return f"Closed: {listed(names)}. `/course report` still has the marks." if names else ""


def data_removed(name: str, users: Sequence[str]) -> str:
    hidden = listed([escape(user) for user in users])
    return lines(
        f"**{escape(name)} is removed**, and models on it start again.",
        f"Not offered until it is added again: {hidden}." if users else "",
    )
