"""Plays every step of every variant, so that a lesson's faults reach its author and no student."""

import re
import time

from bot.actions.action import Action
from bot.actions.facts import names_in
from bot.cogs.lessons.lesson import Lesson
from bot.cogs.lessons.lesson_file import LONGEST_TEXT, blaming, step_name
from bot.cogs.lessons.scenes import Player, Scene, Tables, memory_for, tables_of
from bot.cogs.lessons.step_words import heading, question
from bot.rooms.datasets import Datasets
from bot.workers.costs import Size
from bot.workers.queue import Cost
from bot.workers.threads import compute
from engine.errors import Refusal
from engine.session import Session

# Seconds of computing. Time spent waiting for the processor does not count.
ONCE_LIMIT_S, ALL_LIMIT_S = 5.0, 30.0
MOST_WORDS, FEEDBACK_WORDS, ENDING_WORDS = 90, 4, 12
LONGEST_FILLED = 3 * LONGEST_TEXT
LESS_WORK = "Use fewer variants, steps or epochs, or smaller data."


async def check_lesson(datasets: Datasets, lesson: Lesson) -> list[str]:
    """Refuse a lesson that has any fault. Returns advice on one that has none."""
    tables = await tables_of(datasets, lesson)
    return await compute(lambda: rehearse(lesson, tables), Cost(ONCE_LIMIT_S, memory_for(tables)))


class _Allowance:
    """The work that a lesson may take: for one student, and for all of its variants."""

    def __init__(self) -> None:
        self._began = self._variant_began = time.thread_time()

    def admit(self, action: Action, session: Session) -> None:
        self.check(action.cost(Size.of(session)).seconds)

    def check(self, expected_s: float = 0) -> None:
        if time.thread_time() - self._variant_began + expected_s > ONCE_LIMIT_S:
            raise Refusal(
                f"Playing the lesson once would pass the limit of {ONCE_LIMIT_S:g} seconds. "
                + LESS_WORK
            )

    def finish_variant(self, left: int) -> None:
        now = time.thread_time()
        if now - self._began + left * (now - self._variant_began) > ALL_LIMIT_S:
            raise Refusal(
                f"Playing every variant would pass the limit of {ALL_LIMIT_S:g} seconds. "
                + LESS_WORK
            )
        self._variant_began = now


def rehearse(lesson: Lesson, tables: Tables | None = None) -> list[str]:
    """Play the lesson as the class sees it, then on each variant."""
    allowance = _Allowance()
    player = Player(allowance.admit)
    advice: dict[tuple[int, str], str] = {}
    variants = [0, *range(1, lesson.variants + 1)] if lesson.variants > 1 else [0]
    for variant in variants:
        for step in lesson.steps:
            if variant and not step.varies:
                continue
            with blaming(step.index, step.title, variant):
                scene = player.scene(lesson, step.index, variant, tables)
                _check(scene)
                allowance.check()
            for topic, remark in _advice(lesson, scene).items():
                name = step_name(step.index, step.title)
                advice.setdefault((step.index, topic), f"{name} {remark}")
        # Variants may be far less work than the whole lesson, so the first round foretells nothing.
        allowance.finish_variant(left=variants[-1] - variant if variant else 0)
    return [advice[key] for key in sorted(advice)]


def _check(scene: Scene) -> None:
    _ = scene.picture, scene.outcome_picture  # a view refuses a model that it does not suit
    if len(question(scene)) + len(scene.then) > LONGEST_FILLED:
        raise Refusal(f"With its facts, the text is over {LONGEST_FILLED:,} characters.")
    choices = {choice.strip() for choice in scene.choices}
    if len(choices - {""}) < len(scene.choices):
        raise Refusal("Two of the choices read the same, or one is empty.")
    if (goal := scene.step.goal) and not goal.is_met(scene.after):
        raise Refusal(
            f"The solution does not meet the goal, {goal}: it has {goal.standing(scene.after)}."
        )


def _words(text: str) -> int:
    return len(re.findall(r"\S*\w\S*", text))


def _advice(lesson: Lesson, scene: Scene) -> dict[str, str]:
    step, advice = scene.step, {}
    longest = max(_words(question(scene)), _words(scene.then) + FEEDBACK_WORDS)
    if lesson.ends_at(step.index):
        longest += ENDING_WORDS
    if (words := _words(heading(lesson, step.index)) + longest) > MOST_WORDS:
        advice["length"] = f"has {words} words. A phone shows about {MOST_WORDS} with the picture."
    if step.goal and step.goal.is_met(scene.start):
        advice["goal"] = "meets its goal before the student has done anything."
    if step.text.vary and lesson.variants == 1:
        advice["vary"] = "has “vary”, which does nothing without “variants” at the top of the file."
    key = scene.key
    if key and key.fact in names_in(step.text.say) and key.before == key.value:
        advice["answer"] = f"quotes its own answer, {{{key.fact}}}."
    return advice
