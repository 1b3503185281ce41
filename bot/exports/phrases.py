"""What the parts of the report write alike."""

from bot.wording import brief, percent
from bot.wording.fit_numbers import p_value
from bot.wording.sentence import outcome_in_words
from engine.dataset import Dataset
from engine.long_names import shortened
from engine.terms import Term

NONE = "—"
LONGEST_NAME = 200


def name_of(text: str) -> str:
    """A page has room for a name from the data in full, unless it is absurdly long."""
    return brief(text, LONGEST_NAME)


def column_name(data: Dataset, column: str) -> str:
    return name_of(data.table.short_name(column))


def term_in_words(data: Dataset, term: Term) -> str:
    names = (f.column if f.categorical else str(f) for f in term)
    return " × ".join(name_of(shortened(name, data.table.names)) for name in names)


def outcome_of(data: Dataset, label: str) -> str:
    return name_of(outcome_in_words(data, label))


def p_cell(value: float | None) -> str:
    return "" if value is None else p_value(value).removeprefix("p ").removeprefix("= ")


def share(part: float) -> str:
    """Write a percentage with one decimal always, so that a column of them lines up."""
    text = percent(part)
    return text if "." in text else text.replace("%", ".0%")
