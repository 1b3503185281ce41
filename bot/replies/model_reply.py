"""The reply about a model: whose it is, what changed, its numbers, its picture and its buttons."""

import logging
from dataclasses import replace

from bot.actions.action import Command
from bot.replies.buttons import model_rows, outcome_buttons
from bot.replies.reply import Reply
from bot.rooms.kinds import RoomKind
from bot.rooms.models import Change
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat
from bot.views.listings import Listing
from bot.wording import escape, lines
from bot.wording.controls import Button, control
from bot.wording.equations import equation
from bot.wording.fit_report import fit_report
from bot.wording.scores import score_lines, small_print
from engine.session import Session

log = logging.getLogger(__name__)

NO_PICTURE = "-# The picture could not be drawn this time. `/show` tries again."


def heading(kind: RoomKind, revision: Revision, changed: bool = False) -> str:
    text = f"**{kind.label}** · revision {revision.number}"
    if not revision.action:
        return text
    who = escape(revision.author_name) if revision.author_name else "someone"
    return f"{text} · {'' if changed else 'last change by '}{who}: {escape(revision.action)}"


def model_reply(
    seat: Seat, change: Change, command: Command | None = None, note: str = ""
) -> Reply:
    """Describe a revision in full. `note` is what the caller has to add."""
    kind, after = change.kind, change.after
    changed = after.number != change.before.number
    earlier = change.before.session if changed else None
    body = describe(command, earlier, after.session, note, in_lesson=kind.is_scratch)
    text = lines(body.text, kind.pointer(seat, after))
    rows = model_rows(seat, kind, after)
    if command and command.reports_fit and (swap := outcome_buttons(kind, after)):
        rows.insert(1, swap)
    return replace(body, heading=heading(kind, after, changed), text=text, rows=rows)


def listing_reply(seat: Seat, revision: Revision, listing: Listing, note: str) -> Reply:
    kind = seat.kind
    turns = [
        Button(label, control("page", kind.name, revision.number, target))
        for label, target in [("Previous rows", listing.page - 1), ("More rows", listing.page + 1)]
        if 1 <= target <= listing.pages
    ]
    text = lines(heading(kind, revision), note, listing.text)
    return Reply(text, rows=[turns, *model_rows(seat, kind, revision)])


def describe(
    command: Command | None,
    before: Session | None,
    after: Session,
    note: str = "",
    in_lesson: bool = False,
) -> Reply:
    """Give a model's numbers and picture, after a command that made it from `before`."""
    command = command or Command()
    report = fit_report(after, in_lesson) if command.reports_fit and after.fit else None
    picture = None
    try:
        picture = command.picture(before, after)
    except Exception:
        if not command.changes:
            raise
        log.exception("Could not plan the picture for %s", command)  # the numbers must still go
    text = lines(
        note,
        command.note(before or after, after),
        report.text if report else "",
        picture.caption if picture else NO_PICTURE,
        score_lines(before, after),
        equation(after, brief=report is not None),
        small_print(after),
    )
    files = [report.attachment] if report and report.attachment else []
    return Reply(text, picture, files=files, stays=report is not None)
