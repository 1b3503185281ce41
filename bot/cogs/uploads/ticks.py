"""The menus in which staff untick the columns that should stay private."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.replies.menus import column_label
from bot.wording.controls import MAX_OPTIONS, ControlRow, Menu, Option, control
from engine.dataset import Dataset, prepare
from engine.errors import Refusal

MOST_MENUS = 4  # enough for 100 terms of one column each


def column_menus(
    data: Dataset, offered: Sequence[str], handler: str, *arguments: object
) -> list[ControlRow]:
    """Tick the offered columns that are in use. The handler also gets each menu's first place."""
    starts = range(0, len(offered), MAX_OPTIONS)[:MOST_MENUS]
    fewest = 1 if len(starts) == 1 else 0
    menus: list[ControlRow] = []
    for start in starts if len(offered) > 1 else ():
        options = [
            Option(column_label(data.table, name), str(place), ticked=name in data.columns)
            for place, name in enumerate(offered[start : start + MAX_OPTIONS], start)
        ]
        tick = control(handler, *arguments, start)
        menus.append(Menu("Columns to share", tick, options, fewest, len(options)))
    return menus


def unticked_after(
    offered: Sequence[str], unticked: Collection[str], start: str, ticked: Sequence[str]
) -> set[str]:
    """Add a choice in the menu that begins at `start` to what the other menus leave out."""
    in_menu = offered[int(start) : int(start) + MAX_OPTIONS]
    return {*in_menu, *unticked} - {offered[int(place)] for place in ticked}


def without_columns(data: Dataset, unticked: Collection[str]) -> Dataset:
    """Drop the terms that use any of these columns."""
    terms = tuple(t for t in data.recipe.terms if not any(f.column in unticked for f in t))
    if not terms:
        raise Refusal("That leaves no term to predict from, so the list is unchanged.")
    references = tuple(pair for pair in data.recipe.references if pair[0] not in unticked)
    return prepare(data.table, replace(data.recipe, terms=terms, references=references))
