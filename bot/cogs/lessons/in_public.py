"""A step that staff put before the class. No tap replaces it, so the class can read back."""

from bot.cogs.lessons import step_buttons
from bot.cogs.lessons.lesson import Lesson
from bot.cogs.lessons.listing import lesson_menus
from bot.cogs.lessons.scenes import Scene
from bot.cogs.lessons.step_buttons import about_step, go_to, turning
from bot.cogs.lessons.step_words import heading, question, solution
from bot.cogs.lessons.visit import Visit
from bot.cogs.quiz.question import Question, QuizChoice
from bot.replies.reply import Reply
from bot.rooms.revisions import Revision
from bot.wording import lines
from bot.wording.controls import Button, ControlRow, control


def _onward(lesson: Lesson, scene: Scene, revision: Revision, *pending: Button) -> list[Button]:
    """A student takes a copy of the model, or meets the task on their own variant."""
    step = scene.step
    own = Button("Try it myself", control("try", revision.number), "success")
    if step.takes_answers and not step.choices:
        own = go_to(own.label, lesson.name, step.index, own.style)
    return [*turning(lesson, step.index, bool(pending or step.choices), *pending), own]


def vote(visit: Visit, scene: Scene, revision: Revision) -> Question:
    step = scene.step
    return Question(
        topic="lesson",
        text=lines(scene.say, visit.notice),
        choices=tuple(QuizChoice(text, "") for text in scene.choices),
        answer=step.right_choice,
        experiment=str(step.action) if step.action else "",
        explanation=scene.then,
        view=step.view,
        heading=heading(visit.lesson, step.index),
        onward=tuple(_onward(visit.lesson, scene, revision)),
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
    rows: list[ControlRow] = [_onward(lesson, scene, revision, *pending), *menus]
    text = lines(text, visit.notice)
    return Reply(text, picture, rows, heading=heading(lesson, step.index), stays=True)
