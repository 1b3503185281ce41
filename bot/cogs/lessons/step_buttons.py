"""A step's buttons. Their ids name the lesson and the step, and never the answer."""

from bot.cogs.lessons.lesson import Lesson, Step
from bot.cogs.quiz.question import LETTERS
from bot.wording.controls import Button, ButtonStyle, control

LEAVE = Button("Leave", control("leave"))


def about_step(handler: str, lesson: Lesson, step: Step, *more: object) -> str:
    return control(handler, lesson.name, step.index, step.stamp, *more)


def go_to(label: str, name: str, index: int, style: ButtonStyle = "primary") -> Button:
    """Open a step in private, for staff too."""
    return Button(label, control("own-step", name, index), style)


def answer_button(lesson: Lesson, step: Step) -> Button:
    if step.choices:  # the letters mean nothing away from their question
        return go_to("Answer", lesson.name, step.index, "success")
    if step.goal:
        return Button("Check", about_step("step-check", lesson, step), "success")
    return Button("Answer", about_step("step-form", lesson, step), "success")


def answering(lesson: Lesson, step: Step, may_reveal: bool) -> list[Button]:
    if step.choices:
        return [
            Button(LETTERS[place], about_step("step-choice", lesson, step, place), "primary")
            for place in range(len(step.choices))
        ]
    if not step.takes_answers:
        return []
    reveal = Button("Show answer", about_step("step-reveal", lesson, step))
    return [answer_button(lesson, step), *([reveal] if may_reveal else [])]


def turning(lesson: Lesson, index: int, is_pending: bool, *middle: Button) -> list[Button]:
    """Back and Next. Next stands out once nothing is left to do here."""
    buttons = [Button("Back", control("step", lesson.name, index - 1))] if index else []
    buttons += middle
    if not lesson.ends_at(index):
        style: ButtonStyle = "secondary" if is_pending else "primary"
        buttons.append(Button("Next", control("step", lesson.name, index + 1), style))
    return buttons


def do_it(lesson: Lesson, step: Step) -> list[Button]:
    if not step.is_demonstration:
        return []
    return [Button("Do it", control("do", lesson.name, step.index), "primary")]
