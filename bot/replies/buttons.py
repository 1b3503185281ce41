"""The buttons and the menu of views under a reply about a model."""

from bot.replies.reply import Button, Menu, Option, Row, control
from bot.store.keys import Kind
from bot.store.revisions import Revision
from bot.store.seats import Seat
from bot.views.catalogue import VIEWS

ALL_VIEWS = {name: view.about for name, view in VIEWS.items()} | {
    "data": "Every row, with its p and whether it is right",
    "history": "Who changed what",
}
_VIEW_OPTIONS = [Option(name, name, about) for name, about in ALL_VIEWS.items()]


def class_has_moved_on(seat: Seat, kind: Kind, revision: Revision) -> bool:
    return kind is Kind.OWN and seat.class_revision > revision.base


def outcome_buttons(kind: Kind, revision: Revision) -> list[Button]:
    """Offer to model the other of a table's two outcomes. The id says which: taps cannot cancel."""
    data = revision.session.data
    if data.other_outcome is None or kind in (Kind.LESSON, Kind.CHALLENGE):
        return []
    place = data.outcomes.index(data.other_outcome)
    return [Button("Swap outcome", control("swap", kind, revision.number, place))]


def model_rows(seat: Seat, kind: Kind, revision: Revision) -> list[Row]:
    """Each id names the kind of room and the revision shown, never whose room it is."""
    shown = (kind, revision.number)
    undo = Button("Undo", control("undo", *shown))
    buttons = [
        Button("Train 1", control("train", *shown, 1), "primary"),
        Button("Train 10", control("train", *shown, 10), "primary"),
        undo,
    ]
    if kind is Kind.CLASS:
        buttons.append(Button("Try it myself", control("try", revision.number), "success"))
    elif kind is Kind.CHALLENGE:
        buttons = [Button("Submit", control("submit", *shown), "success"), undo]
    elif kind is Kind.LESSON:
        buttons.append(Button("Continue lesson", control("resume"), "success"))
        buttons.append(Button("Leave", control("leave")))
    else:
        if class_has_moved_on(seat, kind, revision):
            buttons.append(Button("Copy class model", control("copy"), "success"))
        if not seat.is_kept_off_class:
            buttons.append(Button("Rejoin class", control("rejoin")))
    return [buttons, Menu("Another view of this model", control("view", *shown), _VIEW_OPTIONS)]
