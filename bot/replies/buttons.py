"""The buttons and the menu of views under a reply about a model."""

from bot.actions.training import Train
from bot.rooms.kinds import RoomKind
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat
from bot.views.catalogue import VIEWS
from bot.wording.controls import Button, ControlRow, Menu, Option, control


def act(kind: RoomKind, revision: Revision, *line: object) -> str:
    """Write the control that carries any command. A menu's options are its lines.

    It names the kind of room and the revision shown, never whose room it is.
    """
    return control("act", kind.name, revision.number, *line)


def outcome_buttons(kind: RoomKind, revision: Revision) -> list[Button]:
    """Offer to model the other of a table's two outcomes. The id says which: taps cannot cancel."""
    data = revision.session.data
    if data.other_outcome is None or kind.is_scratch:
        return []
    place = data.outcomes.index(data.other_outcome)
    return [Button("Swap outcome", control("swap", kind.name, revision.number, place))]


def model_rows(seat: Seat, kind: RoomKind, revision: Revision) -> list[ControlRow]:
    undo = Button("Undo", control("undo", kind.name, revision.number))
    training = [Button(f"Train {n}", act(kind, revision, Train(n)), "primary") for n in (1, 10)]
    own = kind.buttons(seat, revision)
    views = [Option(name, f"/show {name}", view.about) for name, view in VIEWS.items()]
    return [
        [*own, undo] if kind.by_hand else [*training, undo, *own],
        Menu("Another view of this model", act(kind, revision), views),
    ]
