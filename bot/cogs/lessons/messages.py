"""A lesson's steps, and the list of lessons, as messages."""

from dataclasses import replace

from bot.cogs.lessons.lesson import LESSONS, Lesson
from bot.cogs.lessons.progress import LESSON, Progress
from bot.replies.model_reply import describe, heading
from bot.replies.reply import Reply
from bot.rooms.kinds import CLASS, RoomKind
from bot.rooms.revisions import Revision
from bot.views.catalogue import VIEWS
from bot.wording import escape, lines
from bot.wording.controls import Button, ButtonStyle, ControlRow, Menu, Option, control
from engine.session import Session

_MENU = Menu(
    "Choose a lesson",
    control("resume"),
    [Option(lesson.title, lesson.name, lesson.about) for lesson in LESSONS.values()],
)


def lesson_list(progress: dict[str, Progress]) -> Reply:
    def entry(lesson: Lesson) -> str:
        state = ""
        if reached := progress.get(lesson.name):
            state = " (done)" if reached.done else f" (at step {reached.step + 1})"
        return f"`/lesson {lesson.name}` {lesson.about}{state}"

    return Reply(lines("### Lessons", *map(entry, LESSONS.values())), rows=[_MENU])


def _title(lesson: Lesson, index: int) -> str:
    place = f"-# {lesson.title} · step {index + 1} of {len(lesson.steps)}"
    return f"### {lesson.steps[index].title}\n{place}"


def _rows(
    lesson: Lesson, index: int, kind: RoomKind, revision: Revision, done: bool
) -> list[ControlRow]:
    place = (lesson.name, index)
    pending = lesson.steps[index].action is not None and not done
    buttons = [Button("Back", control("step", lesson.name, index - 1))] if index else []
    if pending:
        buttons.append(Button("Do it", control("do", *place), "primary"))
    if not lesson.ends_at(index):
        style: ButtonStyle = "secondary" if pending else "primary"
        buttons.append(Button("Next", control("step", lesson.name, index + 1), style))
    if kind is CLASS:
        buttons.append(Button("Try it myself", control("try", revision.number), "success"))
    elif not lesson.ends_at(index):
        buttons.append(Button("Leave", control("leave")))
    return [buttons, _MENU] if lesson.ends_at(index) else [buttons]


def step_opened(lesson: Lesson, index: int, kind: RoomKind, revision: Revision) -> Reply:
    step = lesson.steps[index]
    if step.action is not None:
        footer = f"**Do it** runs {escape(str(step.action))}"
    elif kind is LESSON and lesson.ends_at(index):
        footer = "-# The lesson has ended, so your commands go where they went before it."
    else:
        footer = ""
    text = lines(_title(lesson, index), step.introduction(), footer)
    picture = VIEWS[step.view].picture(revision.session)
    return Reply(text, picture, _rows(lesson, index, kind, revision, done=False))


def step_done(
    lesson: Lesson, index: int, kind: RoomKind, revision: Revision, after: Session
) -> Reply:
    step = lesson.steps[index]
    assert step.action is not None
    # On a cloud, a fit's lesson is the shape of its boundary and not a table of odds ratios.
    told = None if step.action.reports_fit and after.data.is_cloud else step.action
    result = describe(told, step.start() if step.action.changes else None, after, in_lesson=True)
    numbers = lines(heading(kind, revision, changed=True), result.text)
    text = f"{_title(lesson, index)}\n{step.outcome(after)}\n\n{numbers}"
    return replace(result, text=text, rows=_rows(lesson, index, kind, revision, done=True))
