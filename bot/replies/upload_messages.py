"""What /upload asks: how to read the file, which column to predict, and what to share."""

from collections.abc import Sequence

from bot.replies.reply import (
    MAX_OPTION_TEXT,
    MAX_OPTIONS,
    Button,
    Menu,
    Option,
    Reply,
    Row,
    control,
    lines,
)
from bot.store.drafts import Draft, fingerprint
from bot.store.seats import Seat
from bot.tables.choosing import likely_targets
from bot.wording import brief, count, escape, named
from engine.dataset import Dataset
from engine.errors import listed
from engine.table import Table

MOST_MENUS = 4  # a message has five rows, and one is for the buttons
ASK_AGAIN = Button("Show the question", control("question"), "primary")


def _cancel(draft: Draft) -> Button:
    return Button("Cancel", control("cancel", draft.key))


def question_reply(draft: Draft) -> Reply:
    assert draft.pending
    question = draft.pending.question
    answers = [
        Button(answer.label, control("answer", draft.key, index), "primary")
        for index, answer in enumerate(question.answers)
    ]
    text = lines(f"**A question about {escape(draft.options.filename)}**", escape(question.text))
    return Reply(text, rows=[answers, [_cancel(draft)]])


def offer_buttons(draft: Draft) -> list[Button]:
    return [
        Button(offer.label, control("offer", draft.upload, fingerprint(offer)))
        for offer in draft.offers
    ]


def _label(table: Table, name: str) -> str:
    """Long names may be alike once they are cut, so they get their column's number."""
    if len(name) <= MAX_OPTION_TEXT:
        return name
    number = f"{table.names.index(name) + 1}. "
    return number + brief(name, MAX_OPTION_TEXT - len(number))


def target_menu(table: Table, draft: Draft, page: int) -> Reply:
    ranked = likely_targets(table)
    pages = -(-len(ranked) // MAX_OPTIONS)
    options = [
        Option(_label(table, name), str(table.names.index(name)), about)
        for name, about in ranked[page * MAX_OPTIONS : (page + 1) * MAX_OPTIONS]
    ]
    turns = [
        Button(label, control("columns", draft.upload, target))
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
    menu = [Menu("Choose the target", control("target", draft.upload), options)] if options else []
    return Reply(text, rows=[*menu, [*turns, _cancel(draft)]])


def share_question(data: Dataset, here: int, shared_in: Sequence[int]) -> str:
    """`shared_in` are the channels that have a table of the same name."""
    columns = [data.recipe.target, *data.columns]
    elsewhere = [f"<#{channel}>" for channel in shared_in if channel != here]
    return lines(
        "**Share this with the class?** Everyone here would see the file's name, and could read "
        "and download every "
        f"row of {count(len(columns), 'column')}: {', '.join(map(escape, columns))}.",
        "The file's other columns stay private, and so does all of it until you confirm.",
        "Untick any column below that should stay private." if len(data.columns) > 1 else "",
        "The earlier table of this name would be withdrawn: students' copies of it start again, "
        "and its questions and challenges go."
        if here in shared_in
        else "",
        f"The table of this name in {listed(elsewhere)} stays until you share again there."
        if elsewhere
        else "",
    )


def tick_menus(data: Dataset, offered: Sequence[str], first: int) -> list[Row]:
    """`offered` are the columns of revision `first`, so an unticked one can be ticked again."""
    starts = range(0, len(offered), MAX_OPTIONS)[:MOST_MENUS]
    menus: list[Row] = []
    for start in starts if len(offered) > 1 else ():
        options = [
            Option(_label(data.table, name), str(place), ticked=name in data.columns)
            for place, name in enumerate(offered[start : start + MAX_OPTIONS], start)
        ]
        tick = control("tick", data.recipe.upload, first, start)
        menus.append(Menu("Columns to share", tick, options, int(len(starts) == 1), len(options)))
    return menus


def shared_note(data: Dataset, withdrew: bool) -> str:
    columns = listed([named(name) for name in (data.recipe.target, *data.columns)])
    return lines(
        f"The class now works on this file, with the columns {columns}.",
        "The earlier table of this name is withdrawn, and all work on it starts again."
        if withdrew
        else "",
    )


def discarded(seat: Seat, draft: Draft) -> Reply:
    text = f"**{escape(draft.options.filename)}** is discarded."
    if seat.is_kept_off_class or seat.lesson or not seat.sandbox:
        return Reply(text)
    rejoin = Button("Rejoin class", control("rejoin"))
    return Reply(f"{text} Your commands go to your own copy.", rows=[[rejoin]])
