"""What the parts of the report write alike."""

from collections.abc import Iterable

from bot.wording import brief
from bot.wording.fit_numbers import p_value
from bot.wording.sentence import outcome_in_words
from engine.dataset import Dataset
from engine.errors import listed

NONE = "—"
LONGEST_NAME = 200


def name_of(text: str) -> str:
    """A page has room for a name from the data in full, unless it is absurdly long."""
    return brief(text, LONGEST_NAME)


def outcome_of(data: Dataset, label: str) -> str:
    return name_of(outcome_in_words(data, label))


def all_of(items: Iterable[str]) -> str:
    every = list(items)
    return listed(every, most=len(every))


def p_cell(value: float | None) -> str:
    return "" if value is None else p_value(value).removeprefix("p ").removeprefix("= ")
