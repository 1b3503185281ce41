"""The buttons under a reply about a model. Only what suits the model and the room is offered."""

from bot.actions.by_thumb import dials_of, nudge
from bot.actions.fitting import ExactFit
from bot.actions.training import Train
from bot.rooms.kinds import RoomKind
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat
from bot.wording.controls import MAX_BUTTONS, Button, ButtonStyle, ControlRow, control

# In letters. A row that is wider than a phone wraps, and leaves a button alone on a line.
ROW_WIDTH, BUTTON_PADDING = 40, 5


def act(kind: RoomKind, revision: Revision, *line: object) -> str:
    """Write the control that carries any command. A menu's options are its lines.

    It names the kind of room and the revision shown, never whose room it is.
    """
    return control("act", kind.name, revision.number, *line)


def details_button(kind: RoomKind, revision: Revision, view: str = "model") -> Button:
    return Button("Details", control("details", kind.name, revision.number, view))


def outcome_buttons(kind: RoomKind, revision: Revision) -> list[Button]:
    """Offer to model the other of a table's two outcomes. The id says which: taps cannot cancel."""
    data = revision.session.data
    if data.other_outcome is None or kind.is_scratch:
        return []
    place = data.outcomes.index(data.other_outcome)
    return [Button("Swap outcome", control("swap", kind.name, revision.number, place))]


def weight_rows(kind: RoomKind, revision: Revision, seat: Seat) -> list[ControlRow]:
    return in_rows(*weight_buttons(kind, revision, seat))


def weight_buttons(kind: RoomKind, revision: Revision, seat: Seat) -> list[list[Button]]:
    """Offer, in groups, a step down and up for each weight that may be moved, and the form."""
    shown = kind.name, revision.number
    taps = [
        Button(str(tap), control("nudge", *shown, dial, int(tap.is_up)))
        for dial in dials_of(revision.session)
        for tap in (nudge(dial, is_up=False), nudge(dial, is_up=True))
        if kind.allows(seat, tap)
    ]
    if kind.is_shared or not taps:
        return []
    return [taps[:-2], taps[-2:], [Button("Set…", control("values", *shown))]]


def learning_buttons(seat: Seat, kind: RoomKind, revision: Revision) -> list[Button]:
    """Offer the ways in which the computer can find better weights."""
    session = revision.session
    fit_style: ButtonStyle = "secondary" if session.fit else "primary"
    train_style: ButtonStyle = "primary" if session.data.is_cloud else "secondary"
    buttons = []
    if not session.data.is_cloud and kind.allows(seat, ExactFit()):
        buttons.append(Button("Fit", act(kind, revision, ExactFit()), fit_style))
    if not session.fit and kind.allows(seat, Train(1)):
        buttons += [
            Button(f"Train {n}", act(kind, revision, Train(n)), train_style) for n in (1, 10)
        ]
    return buttons


def undo_buttons(kind: RoomKind, revision: Revision) -> list[Button]:
    return [Button("Undo", control("undo", kind.name, revision.number))] if revision.depth else []


def in_rows(*groups: list[Button]) -> list[ControlRow]:
    """Put groups of buttons side by side while they fit a phone, and never part a small one."""
    rows: list[list[Button]] = []
    for group in groups:
        if rows and _fits([*rows[-1], *group]):
            rows[-1] += group
        else:
            rows += [group[at : at + MAX_BUTTONS] for at in range(0, len(group), MAX_BUTTONS)]
    return [*rows]


def _fits(row: list[Button]) -> bool:
    width = sum(len(button.label) + BUTTON_PADDING for button in row)
    return len(row) <= MAX_BUTTONS and width <= ROW_WIDTH
