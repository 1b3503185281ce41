"""How columns and terms are named in a sentence for a report, which others must understand."""

from dataclasses import replace

from bot.wording import shorten
from engine.conditions import Condition
from engine.dataset import Dataset
from engine.long_names import LONGEST_NAME, shortened
from engine.terms import Factor

LONGEST_QUOTED = 300


def whole_name(name: str) -> str:
    """A sentence for a report must not abbreviate, unless a name is absurdly long."""
    return (
        name
        if len(name) <= LONGEST_NAME
        else f"“{shorten(' '.join(name.split()), LONGEST_QUOTED)}”"
    )


def said_once(text: str, names: list[str]) -> str:
    """Give a long name whole the first time, and in its short form after that."""
    for name in names:
        quoted = whole_name(name)
        if quoted != name:
            first, found, rest = text.partition(quoted)
            text = first + found + rest.replace(quoted, f"“{shortened(name, names)}”")
    return text


def as_entered(data: Dataset, column: str) -> str:
    """Adjusting for visits>0 is less than adjusting for visits, and a reader should know."""
    factors = {f.base: None for term in data.recipe.terms for f in term if f.column == column}
    if all(factor.log or factor.condition for factor in factors):
        return ", ".join(map(with_whole_name, factors))
    return whole_name(column)


def with_whole_name(item: Factor | Condition) -> str:
    if isinstance(item, Factor) and item.condition:
        item = item.condition
    return str(replace(item, column=whole_name(item.column)))
