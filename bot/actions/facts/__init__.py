"""The live numbers that a text can quote, as in "the log-loss is {loss}"."""

import difflib
import re
from collections.abc import Mapping

from bot.actions.facts import checks, data, fitted, performance, weights
from engine.errors import Refusal
from engine.session import Session

FACTS = data.FACTS | weights.FACTS | performance.FACTS | fitted.FACTS | checks.FACTS
_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]+)\}|[{}]")


def names_in(text: str) -> list[str]:
    """List what a text puts in braces, such as "loss" and "before.loss"."""
    return [name for name in _BRACES.findall(text) if name]


def known_fact(name: str) -> str:
    """Refuse a name that is not a fact's, and point to the nearest one."""
    if name not in FACTS:
        nearest = difflib.get_close_matches(name[:40].lower(), FACTS, n=1)
        guess = f"Did you mean {{{nearest[0]}}}? " if nearest else ""
        raise Refusal(
            f"{{{name[:40]}}} names no fact. {guess}Braces take a fact's name and nothing else."
        )
    return name


def check_braces(text: str, other: str = "") -> None:
    """Refuse a text that `fill` could not fill, given at most one other model."""
    for match in _BRACES.finditer(text):
        if match[0] in ("{", "}"):
            raise Refusal(f"A {match[0]} has no partner. For a real brace, write it twice.")
        if name := match[1]:
            known_fact(name.removeprefix(f"{other}.") if other else name)


def fill(
    text: str, session: Session, values: Mapping[str, str] | None = None, **others: Session
) -> str:
    """Replace {loss}, or {before.loss} for one of the other models. A doubled brace is a real one.

    Raises Unsuited if the model has no such number, and ValueError for any other use of braces.
    """

    def written(match: re.Match[str]) -> str:
        if match[0] in ("{{", "}}"):
            return match[0][0]
        if values and match[1] in values:
            return values[match[1]]
        model, dot, name = (match[1] or "").rpartition(".")
        if name not in FACTS or (dot and model not in others):
            raise ValueError(f"{match[0]} names no fact. For a real brace, write it twice.")
        return FACTS[name].text(others.get(model, session))

    return _BRACES.sub(written, text.strip())
