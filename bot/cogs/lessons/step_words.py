"""What a step says: its question, and its response to an answer."""

from bot.cogs.lessons.lesson import Lesson
from bot.cogs.lessons.marking import Marked
from bot.cogs.lessons.scenes import Scene
from bot.cogs.quiz.question import LETTERS, lettered
from bot.wording import escape, lines


def heading(lesson: Lesson, index: int) -> str:
    return f"### {escape(lesson.steps[index].title)} · {index + 1}/{len(lesson.steps)}"


def _as_code(line: object) -> str:
    return "`" + str(line).replace("`", "'").replace("@", "@\u200b") + "`"


def question(scene: Scene) -> str:
    step = scene.step
    choices = (lettered(place, text) for place, text in enumerate(scene.choices))
    runs = f"-# **Do it** runs {_as_code(step.action)}" if step.is_demonstration else ""
    return lines(scene.say, *choices, runs)


def guessed(scene: Scene, place: int) -> str:
    right = scene.step.right_choice
    if right is None:
        return f"You guessed {lettered(place, scene.choices[place])}"
    return (
        "**Good guess.**" if place == right else f"**Not {LETTERS[place]}, but {LETTERS[right]}.**"
    )


def missed(verdict: Marked, given: str) -> str:
    opening = f"**Not {escape(given)}.**" if given else "**Not yet.**"
    return f"\n✗ {opening} {verdict.hint or 'Try again.'}"


def solution(scene: Scene) -> str:
    step = scene.step
    if step.goal:
        return f"One way: {', then '.join(map(_as_code, step.sequel))}."
    return f"The answer is **{scene.figure}**."
