"""What /upload says: its questions about a file, and the model that it made.

A `prefix` sends the taps on a message to the handlers of one `Flow`.
"""

from collections.abc import Sequence

from bot.actions.action import Command
from bot.cogs.uploads.drafts import Draft, fingerprint
from bot.replies.buttons import outcome_buttons
from bot.replies.file_summary import upload_summary
from bot.replies.menus import column_label
from bot.replies.model_reply import model_reply
from bot.replies.reply import Reply
from bot.rooms.kinds import SANDBOX
from bot.rooms.models import Change
from bot.rooms.seats import Seat
from bot.tables.choosing import Choice, likely_targets
from bot.wording import count, escape, lines
from bot.wording.controls import MAX_OPTIONS, Button, Menu, Option, control
from bot.wording.data_notes import threshold_note
from engine.session import Session
from engine.table import Table

ASK_AGAIN = Button("Show the question", control("question"), "primary")


def cancel_button(draft: Draft, prefix: str) -> Button:
    return Button("Cancel", control(f"{prefix}cancel", draft.key))


def question_reply(draft: Draft, prefix: str = "") -> Reply:
    assert draft.pending
    question = draft.pending.question
    answers = [
        Button(answer.label, control(f"{prefix}clarify", draft.key, index), "primary")
        for index, answer in enumerate(question.answers)
    ]
    text = lines(f"**A question about {escape(draft.options.filename)}**", escape(question.text))
    return Reply(text, rows=[answers, [cancel_button(draft, prefix)]])


def offer_buttons(draft: Draft, prefix: str = "") -> list[Button]:
    return [
        Button(offer.label, control(f"{prefix}offer", draft.upload, fingerprint(offer)))
        for offer in draft.offers
    ]


def target_menu(table: Table, draft: Draft, page: int, prefix: str) -> Reply:
    ranked = likely_targets(table)
    pages = -(-len(ranked) // MAX_OPTIONS)
    options = [
        Option(column_label(table, name), str(table.names.index(name)), about)
        for name, about in ranked[page * MAX_OPTIONS : (page + 1) * MAX_OPTIONS]
    ]
    turns = [
        Button(label, control(f"{prefix}columns", draft.upload, target))
        for label, target in [("Previous columns", page - 1), ("More columns", page + 1)]
        if 0 <= target < pages
    ]
    size = f"{count(table.rows, 'row')} and {count(len(table.columns), 'column')}"
    text = lines(
        f"**{escape(draft.options.filename)}** has {size}.",
        *map(escape, table.notes),
        "Which column is the outcome to predict? The likeliest come first.",
        f"-# Page {page + 1} of {pages}" if pages > 1 else "",
    )
    choose = control(f"{prefix}target", draft.upload)
    menu = [Menu("Choose the target", choose, options)] if options else []
    return Reply(text, rows=[*menu, [*turns, cancel_button(draft, prefix)]])


class FirstLook(Command, frozen=True):
    """A new upload has no model to speak of yet, so its columns are shown."""

    changes = True

    def view_of(self, after: Session) -> str:
        return "summary"


def loaded(seat: Seat, change: Change, choice: Choice, offers: Sequence[Button]) -> Reply:
    note = lines(
        upload_summary(choice), threshold_note(change.before.session, change.after.session)
    )
    extra = [*outcome_buttons(SANDBOX, change.after), *offers]
    return model_reply(seat, change, FirstLook(), note, extra)


def discarded(seat: Seat, draft: Draft) -> Reply:
    text = f"**{escape(draft.options.filename)}** is discarded."
    if seat.is_kept_off_class or seat.lesson or not seat.sandbox:
        return Reply(text)
    rejoin = Button("Rejoin class", control("rejoin"))
    return Reply(f"{text} Your commands go to your own copy.", rows=[[rejoin]])
