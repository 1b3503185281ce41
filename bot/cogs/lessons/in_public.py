"""A step that staff put before the class. No tap replaces it, so the class can read back."""

from bot.cogs.lessons import step_buttons
from bot.cogs.lessons.lesson import Lesson, Step
from bot.cogs.lessons.listing import lesson_menus
from bot.cogs.lessons.scenes import Scene
from bot.cogs.lessons.step_buttons import about_step, go_to, turning
from bot.cogs.lessons.step_words import heading, question, solution
from bot.cogs.lessons.visit import Visit
from bot.cogs.quiz.question import Question, QuizChoice
from bot.replies.buttons import in_rows
from bot.replies.reply import Reply
from bot.rooms.revisions import Revision
from bot.wording import lines
from bot.wording.controls import Button, ControlRow, control


def _own_try(lesson: Lesson, step: Step, revision: Revision) -> Button:
    """A student takes a copy of the model, or meets the task on their own variant."""
    if step.takes_answers:
        return go_to("Try it myself", lesson.name, step.index, "success")
    return Button("Try it myself", control("try", revision.number), "success")


def vote(visit: Visit, scene: Scene) -> Question:
    step = scene.step
    return Question(
        topic="lesson",
        text=lines(visit.notice, scene.say),
        choices=tuple(QuizChoice(text, "") for text in scene.choices),
        answer=step.right_choice,
        experiment=str(step.action) if step.action else "",
        explanation=scene.then,
        view=step.view,
        heading=heading(visit.lesson, step.index),
        onward=tuple(turning(visit.lesson, step.index, is_pending=True)),
    )


def step_message(visit: Visit, scene: Scene, revision: Revision, is_concluded: bool) -> Reply:
    lesson, step = visit.lesson, scene.step
    text, picture, pending = question(scene), scene.picture, step_buttons.do_it(lesson, step)
    if step.is_task or (step.takes_answers and scene.then):
        pending = [Button("Reveal", about_step("step-reveal", lesson, step), "primary")]
    if is_concluded:
        text = lines(solution(scene) if step.is_task else "", scene.then)
        picture, pending = scene.outcome_picture, []
    menus = lesson_menus(visit.offering)[:1] if lesson.ends_at(step.index) else []
    moving = turning(lesson, step.index, bool(pending), *pending)
    rows: list[ControlRow] = [*in_rows(moving, [_own_try(lesson, step, revision)]), *menus]
    text = lines(text, visit.notice)
    return Reply(text, picture, rows, heading=heading(lesson, step.index), stays=True)
