"""Every built-in step as Discord gets it, for a student and before the class."""

import re

import pytest

from bot.cogs.lessons.lesson import LESSONS
from tests.support.lessons import try_task

MOST_WORDS = 90


def is_brief(step):
    """The response to a wrong answer is a note, and so is extra."""
    return step.image and len(re.findall(r"\S*\w\S*", step.text.split("✗")[0])) <= MOST_WORDS


@pytest.mark.parametrize("name", LESSONS)
async def test_a_student_who_tries_everything_reads_little_and_is_done(student, name):
    step = await student(f"/lesson {name}")
    while True:
        assert is_brief(step), step.text
        step = await (
            student.press(step, "Do it") if "Do it" in step.buttons else try_task(student, step)
        )
        assert is_brief(step), step.text
        if "Next" not in step.buttons:
            break
        step = await student.press(step, "Next")
    assert "Back" in step.buttons and f"`{name}` · ✓ done" in (await student("/lesson")).text


@pytest.mark.parametrize("name", LESSONS)
async def test_before_the_class_every_step_is_a_message_that_stays(teacher, name):
    step = await teacher(f"/lesson {name}")
    for _ in LESSONS[name].steps[1:]:
        assert is_brief(step), step.text
        asked = step.text.split("\n")[0]
        for label in {"Do it", "Reveal"} & set(step.buttons):
            outcome = await teacher.press(step, label)
            assert outcome is not step and outcome.image and not outcome.private
        earlier, step = step, await teacher.press(step, "Next")
        assert earlier.text.startswith(asked) and not step.private and step.image
