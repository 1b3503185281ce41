"""The reply about a model: whose it is, what changed, its numbers, its picture and its buttons."""

import logging
from dataclasses import replace

from bot.actions import Action, ExactFit, Show, Target, Train
from bot.exports.bundle import File
from bot.replies.buttons import class_has_moved_on, model_rows, outcome_buttons
from bot.replies.equations import equation
from bot.replies.notes import explain
from bot.replies.reply import Reply, lines
from bot.replies.scores import score_lines, small_print
from bot.reports.fit_report import fit_report
from bot.store.keys import Kind, Mode
from bot.store.revisions import Revision
from bot.store.seats import Seat
from bot.views.animation import training_animation
from bot.views.catalogue import VIEWS
from bot.views.model import model_picture
from bot.views.picture import Picture
from bot.wording import escape
from engine.errors import Refusal
from engine.session import Session

log = logging.getLogger(__name__)

NO_PICTURE = "-# The picture could not be drawn this time. `/show` tries again."
WHOSE = {
    Kind.CLASS: "Class model",
    Kind.OWN: "Your own copy",
    Kind.LESSON: "Your lesson copy",
    Kind.CHALLENGE: "Your challenge copy",
}


def heading(kind: Kind, revision: Revision, changed: bool = False) -> str:
    text = f"**{WHOSE[kind]}** · revision {revision.number}"
    if not revision.action:
        return text
    who = escape(revision.author_name) if revision.author_name else "someone"
    return f"{text} · {'' if changed else 'last change by '}{who}: {escape(revision.action)}"


def model_reply(
    seat: Seat,
    kind: Kind,
    before: Revision,
    after: Revision,
    action: Action | None = None,
    note: str = "",
) -> Reply:
    """Describe a revision in full. `note` is what the caller has to add."""
    changed = after.number != before.number
    earlier = before.session if changed else None
    body = describe(action, earlier, after.session, note, in_lesson=kind is Kind.LESSON)
    text = lines(heading(kind, after, changed), body.text, _pointer(seat, kind, after))
    rows = model_rows(seat, kind, after)
    if isinstance(action, Target | ExactFit) and (swap := outcome_buttons(kind, after)):
        rows.insert(1, swap)
    return replace(body, text=text, rows=rows)


def describe(
    action: Action | None,
    before: Session | None,
    after: Session,
    note: str = "",
    in_lesson: bool = False,
) -> Reply:
    """Give a model's numbers and picture, after an action that made it from `before`."""
    report = ""
    files: list[File] = []
    if _has_report(action, after):
        full = fit_report(after, in_lesson)
        report, files = full.text, [full.attachment] if full.attachment else []
    picture = _picture(action, before, after)
    text = lines(
        note,
        explain(action, before or after, after),
        report,
        picture.caption if picture else NO_PICTURE,
        score_lines(before, after),
        equation(after, brief=bool(report)),
        small_print(after),
    )
    return Reply(text, picture, files=files)


def _has_report(action: Action | None, after: Session) -> bool:
    """A fit is reported when it is asked for, and when it follows a swap of the outcome."""
    return isinstance(action, ExactFit | Target) and after.fit is not None


def _picture(action: Action | None, before: Session | None, after: Session) -> Picture | None:
    if isinstance(action, Show):
        return VIEWS[action.view].picture(after)  # may refuse, as nothing has changed
    try:
        if isinstance(action, Train) and action.animate and before:
            return _animation(action, before, after)
        if _has_report(action, after):
            return VIEWS["coefficients"].picture(after)
        return model_picture(after, before)
    except Exception:
        # The change is committed, so its numbers must still be reported.
        log.exception("Could not plan the picture for %s", action)
        return None


def _animation(action: Train, before: Session, after: Session) -> Picture:
    try:
        return training_animation(before, before.descent(action.epochs, action.batch))
    except Refusal as refusal:
        return replace(model_picture(after, before), caption=escape(str(refusal)))


def _pointer(seat: Seat, kind: Kind, revision: Revision) -> str:
    """Say why the member is on this model, or where to go next."""
    if class_has_moved_on(seat, kind, revision):
        return f"-# The class has moved on to revision {seat.class_revision} since this was copied."
    if kind is Kind.CHALLENGE:
        return "-# Lower the log-loss with `/weights` and `/bias`, then press Submit."
    if kind is Kind.OWN and seat.member.guild and not (revision.stored or revision.action):
        return "-# This follows the class model until you first change it."
    if not seat.is_newcomer or kind is Kind.LESSON:
        return ""
    locked = seat.mode is Mode.LECTURE and not seat.is_staff
    why = "A lecture is on, so you work on a copy. " if locked else ""
    return f"-# {why}New here? `/lesson tour` shows you round."
