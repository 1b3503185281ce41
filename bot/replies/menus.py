"""The menus under a reply about a model: its view, its data and its terms."""

from collections.abc import Collection
from functools import lru_cache

from bot.actions.data import Features, LoadDataset
from bot.replies.buttons import act
from bot.rooms.kinds import RoomKind
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat
from bot.views.catalogue import VIEWS
from bot.wording import brief
from bot.wording.controls import MAX_OPTION_TEXT, MAX_OPTIONS, Menu, Option, control
from engine.catalogue import CATALOGUE
from engine.dataset import Dataset
from engine.session import Session
from engine.table import Table
from engine.terms import Term, parse_terms, term_name

MOST_COLUMN_MENUS = 2
CLOUD_TERMS = {
    "x, y": Option("Terms x and y", "", "a straight boundary"),
    "x*y": Option("Terms x, y and x·y", "", "with their product, which can split xor"),
    "x, y, x^2, y^2": Option("Terms x, y, x² and y²", "", "with squares, which can split rings"),
}


def view_menu(kind: RoomKind, revision: Revision, shown: str) -> Menu:
    """Its id names the view that is shown, so that a client forgets the last choice."""
    options = [
        Option(name, f"/show view:{name}", view.about)
        for name, view in VIEWS.items()
        if name != shown and view.suits(revision.session)
        if not (view.shows_answer and kind.by_hand)
    ]
    return Menu("Another view", control("look", kind.name, revision.number, shown), options)


def data_menus(seat: Seat, kind: RoomKind, revision: Revision) -> list[Menu]:
    return [*column_menus(seat, kind, revision), *data_set_menus(seat, kind, revision)]


def data_set_menus(seat: Seat, kind: RoomKind, revision: Revision) -> list[Menu]:
    """A cloud's few sets of terms share the menu of data sets. A table's columns have their own."""
    data = revision.session.data
    options = [*_cloud_terms(data)] if data.is_cloud and kind.allows(seat, Features()) else []
    placeholder = "Other terms or data" if options else "Other data"
    if kind.allows(seat, LoadDataset(data.recipe.source)):
        sets = dict.fromkeys(seat.course_data, "from your course")
        sets |= {name: entry.about for name, entry in CATALOGUE.items()}
        others = (
            _loading(name, about) for name, about in sets.items() if name != data.recipe.source
        )
        options += [option for option in others if len(option.value) <= MAX_OPTION_TEXT]
    return [Menu(placeholder, act(kind, revision), options[:MAX_OPTIONS])] if options else []


@lru_cache(maxsize=16)
def _cloud_terms(in_use: tuple[Term, ...]) -> list[Option]:
    return [
        Option(option.label, str(Features(terms)), option.about)
        for terms, option in CLOUD_TERMS.items()
        if parse_terms(terms, ["x", "y"]) != in_use
    ]


@lru_cache(maxsize=256)
def _loading(name: str, about: str) -> Option:
    return Option(name, str(LoadDataset(name)), about)


def column_label(table: Table, name: str) -> str:
    """Long names may be alike once they are cut, so they get their column's number."""
    if len(name) <= MAX_OPTION_TEXT:
        return name
    number = f"{table.names.index(name) + 1}. "
    return number + brief(name, MAX_OPTION_TEXT - len(number))


def _offered_columns(data: Dataset) -> list[list[str]]:
    """Return the columns of each menu. In a wide table, those in use come first."""
    names = [
        column.name
        for column in data.table.columns
        if column.name != data.read_columns[0] and column.filled and not column.is_identifier
    ]
    if len(names) > MAX_OPTIONS:
        names.sort(key=lambda name: name not in data.columns)
    starts = range(0, len(names), MAX_OPTIONS)[:MOST_COLUMN_MENUS]
    return [names[start : start + MAX_OPTIONS] for start in starts] if len(names) > 1 else []


def column_menus(seat: Seat, kind: RoomKind, revision: Revision) -> list[Menu]:
    if revision.session.data.is_cloud or not kind.allows(seat, Features()):
        return []
    data, menus = revision.session.data, []
    for page, names in enumerate(_offered_columns(data)):
        options = [
            Option(column_label(data.table, name), str(place), ticked=name in data.columns)
            for place, name in enumerate(names)
        ]
        placeholder = "More columns" if page else "Columns to predict from"
        fewest = 1 if set(data.columns) <= set(names) else 0
        tick = control("use", kind.name, revision.number, page)
        menus.append(Menu(placeholder, tick, options, fewest, len(options)))
    return menus


class TickedColumns(Features, frozen=True):
    """Until there are weights to look at, the columns themselves are shown."""

    def view_of(self, after: Session) -> str:
        return "model" if after.weights.any() else "summary"


def ticked_terms(data: Dataset, page: int, places: Collection[int]) -> Features:
    """Keep every term whose columns are still ticked, and add the newly ticked columns."""
    offered = _offered_columns(data)[page]
    ticked = [name for place, name in enumerate(offered) if place in places]
    dropped = set(offered) - set(ticked)
    kept = [term for term in data.recipe.terms if not any(f.column in dropped for f in term)]
    in_use = {factor.column for term in kept for factor in term}
    added = [name for name in ticked if name not in in_use]
    return TickedColumns(", ".join([*map(term_name, kept), *added]))
