"""The reply about a model: whose it is, its picture, a few lines and its controls."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from types import EllipsisType

from bot.actions.action import Command
from bot.replies import buttons
from bot.replies.menus import column_menus, data_set_menus, view_menu
from bot.replies.reply import Reply
from bot.rooms.kinds import RoomKind
from bot.rooms.models import Change
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat
from bot.views.listings import Listing
from bot.views.picture import Picture
from bot.wording import escape, first_words, lines
from bot.wording.controls import Button, ControlRow, control
from bot.wording.equations import short_equation
from bot.wording.fit_report import fit_report
from bot.wording.scores import FIGURES, Figure, score_lines
from engine.session import Session

log = logging.getLogger(__name__)

Planned = Picture | EllipsisType | None  # ... until it is tried, and None if that failed

NO_PICTURE = "-# The picture could not be drawn this time. `/show` tries again."
NAME_WORDS, ACTION_WORDS = 3, 5  # with the room's label, a heading has 12 at most
MOST_ROWS = 6  # of controls


def heading(kind: RoomKind, revision: Revision, changed: bool = False) -> str:
    """Say whose model it is and, after a change, what was done. A class is also told by whom."""
    if not (changed and revision.action):
        return f"**{kind.label}**"
    who = escape(first_words(revision.author_name or "someone", NAME_WORDS))
    action = escape(first_words(revision.action, ACTION_WORDS))
    return f"**{kind.label}** · {f'{who}: ' if kind.is_shared else ''}{action}"


def model_reply(
    seat: Seat,
    change: Change,
    command: Command | None = None,
    note: str = "",
    extra: Sequence[Button] = (),
    picture: Planned = ...,
) -> Reply:
    """Describe a revision. The caller may add a `note`, `extra` and a planned `picture`."""
    kind, after, command = change.kind, change.after, command or Command()
    body = describe(command, change.earlier, after.session, note, kind.is_scratch, picture=picture)
    swap = buttons.outcome_buttons(kind, after) if command.reports_fit else []
    view = command.view_of(after.session)
    rows = _rows(seat, kind, after, view, [*swap, *extra])
    is_unexplained = after.action and after.author is None  # such as the withdrawal of a file
    last = f"-# Last change: {escape(after.action)}" if is_unexplained else ""
    text = lines(body.text, last, kind.pointer(seat, after))
    return replace(body, heading=heading(kind, after, bool(change.earlier)), text=text, rows=rows)


def _rows(
    seat: Seat, kind: RoomKind, revision: Revision, view: str, extra: list[Button]
) -> list[ControlRow]:
    """What is tapped most comes first, and keeps its place from one tap to the next."""
    learning = buttons.learning_buttons(seat, kind, revision)
    rows = buttons.in_rows(
        *buttons.weight_buttons(kind, revision, seat),
        learning[:-2],  # "Fit" may fill up the row above the two that train
        learning[-2:],
        [*buttons.undo_buttons(kind, revision), buttons.details_button(kind, revision, view)],
        kind.buttons(seat, revision),
        extra,
    )
    rows += column_menus(seat, kind, revision)
    # Whoever is at work on a file or reading a result has least need of other data.
    is_busy = view != "model" or revision.session.data.recipe.upload is not None
    if not is_busy or len(rows) + 2 <= MOST_ROWS:
        rows += data_set_menus(seat, kind, revision)
    return [*rows, view_menu(kind, revision, view)]


def listing_reply(seat: Seat, revision: Revision, listing: Listing, note: str) -> Reply:
    kind = seat.kind
    turns = [
        Button(label, control("page", kind.name, revision.number, target))
        for label, target in [("Previous rows", listing.page - 1), ("More rows", listing.page + 1)]
        if 1 <= target <= listing.pages
    ]
    rows = buttons.in_rows(
        turns, *buttons.weight_buttons(kind, revision, seat), kind.buttons(seat, revision)
    )
    rows.append(view_menu(kind, revision, listing.view))
    return Reply(lines(note, listing.text), rows=rows, heading=heading(kind, revision))


def picture_of(command: Command, before: Session | None, after: Session) -> Picture | None:
    try:
        return command.picture(before, after)
    except Exception:
        if not command.changes:
            raise
        log.exception("Could not plan the picture for %s", command)  # the numbers must still go
        return None


def describe(
    command: Command | None,
    before: Session | None,
    after: Session,
    note: str = "",
    in_lesson: bool = False,
    figures: Collection[Figure] = FIGURES,
    picture: Planned = ...,
) -> Reply:
    """Give a model's picture and a few lines, after a command that made it from `before`.

    A lesson names the `figures` that it has taught. Any other view speaks for itself.
    """
    command = command or Command()
    if picture is ...:
        picture = picture_of(command, before, after)
    caption = picture.caption if picture else NO_PICTURE
    notes = lines(note, command.note(before or after, after))
    if command.reports_fit and after.fit:
        scores = score_lines(before, after, [figure for figure in figures if figure != "errors"])
        text = lines(notes, fit_report(after, in_lesson).text, scores, "" if picture else caption)
        return Reply(text.strip(), picture, stays=True)
    if command.view_of(after) != "model":
        return Reply(lines(notes, caption), picture)
    equation = short_equation(after, command.sets_weights) if "equation" in figures else ""
    if command.answers:
        return Reply(lines(notes, equation), picture)
    return Reply(lines(score_lines(before, after, figures), equation, notes, caption), picture)
