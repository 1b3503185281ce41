"""What Discord offers for an option: fixed choices, or suggestions as the member types."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from discord import app_commands

from bot.wording.controls import MAX_OPTION_TEXT, MAX_OPTIONS
from engine.errors import fold
from engine.long_names import shortened

Name = TypeVar("Name", bound=str)


def choices(descriptions: Mapping[Name, str]) -> list[app_commands.Choice[str]]:
    return [
        app_commands.Choice(name=f"{value}: {about}"[:MAX_OPTION_TEXT], value=str(value))
        for value, about in descriptions.items()
    ]


def described(descriptions: Mapping[str, str], typed: str) -> list[app_commands.Choice[str]]:
    """Offer the names that hold what was typed, each with its description."""
    return choices({c.value: descriptions[c.value] for c in suggestions(descriptions, typed)})


def suggestions(
    names: Iterable[str], typed: str, prefix: str = "", columns: Sequence[str] = ()
) -> list[app_commands.Choice[str]]:
    """Offer the names that hold what was typed. Long `columns` in them are made short.

    Anything else that is too long for Discord is left out, not cut.
    """
    wanted = fold(typed)
    found = sorted(
        (name for name in names if wanted in fold(name)),
        key=lambda name: not fold(name).startswith(wanted),
    )
    texts = (shortened(prefix + name, columns) for name in found)
    offered = islice((text for text in texts if len(text) <= MAX_OPTION_TEXT), MAX_OPTIONS)
    return [app_commands.Choice(name=text, value=text) for text in offered]
