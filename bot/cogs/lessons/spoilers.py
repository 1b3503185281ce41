"""Whether a later step would show the answer to a task that was skipped."""

import re

import numpy as np

from bot.cogs.lessons.marking import number_of
from bot.cogs.lessons.scenes import Scene
from engine.session import Session

# Anything shorter turns up in other sentences by chance.
SHORTEST_FIGURE, SHORTEST_CHOICE = 3, 12


def gives_away(task: Scene, text: str, pictured: Session) -> bool:
    return _says_it(task, text) or _shows_it(task, pictured)


def _says_it(task: Scene, text: str) -> bool:
    if (right := task.step.right_choice) is not None:
        words = task.choices[right].casefold().rstrip(".")
        return len(words) >= SHORTEST_CHOICE and words in text.casefold()
    figure = task.figure.removeprefix("p = ")
    quoted = re.compile(rf"(?<![\d.,]){re.escape(figure)}(?![.,]?\d)")
    is_news = bool(quoted.search(text)) and not quoted.search(task.say)
    return is_news and len(figure) >= SHORTEST_FIGURE


def _shows_it(task: Scene, model: Session) -> bool:
    """Whether the model has what the task's own commands lead to, and its start has not."""
    if model.data.recipe.source != task.after.data.recipe.source:
        return False
    if goal := task.step.goal:
        return goal.is_met(model) and not goal.is_met(task.start)
    if (key := task.key) and key.fact and key.before != key.value:
        value = number_of(key.fact, model)
        return value is not None and abs(value - key.value) <= key.within * abs(key.value)
    return _is_same(model, task.after) and not _is_same(task.start, task.after)


def _is_same(first: Session, second: Session) -> bool:
    one, other = ((s.data.recipe, s.threshold, s.query) for s in (first, second))
    return one == other and np.allclose(first.weights, second.weights)
