"""The questions that /upload asks: which column to predict, and whether to share."""

from collections.abc import Sequence

from bot.replies.reply import (
    MAX_OPTION_TEXT,
    MAX_OPTIONS,
    Button,
    Menu,
    Option,
    Reply,
    control,
    lines,
)
from bot.tables.choosing import likely_targets
from bot.wording import count, escape
from engine.table import Table


def target_menu(table: Table, filename: str, upload: int, page: int) -> Reply:
    ranked = likely_targets(table)
    offered = [(name, about) for name, about in ranked if len(name) <= MAX_OPTION_TEXT]
    pages = -(-len(offered) // MAX_OPTIONS)
    options = [
        Option(name, str(table.names.index(name)), about)
        for name, about in offered[page * MAX_OPTIONS : (page + 1) * MAX_OPTIONS]
    ]
    turns = [
        Button(label, control("columns", upload, target))
        for label, target in [("Previous columns", page - 1), ("More columns", page + 1)]
        if 0 <= target < pages
    ]
    size = f"{count(table.rows, 'row')} and {count(len(table.columns), 'column')}"
    text = lines(
        f"**{escape(filename)}** has {size}.",
        *map(escape, table.notes),
        "Which column is the outcome to predict? The likeliest come first.",
        f"-# Page {page + 1} of {pages}" if pages > 1 else "",
        "-# A name too long for the menu can be given as `target` in `/upload`."
        if len(offered) < len(ranked)
        else "",
    )
    menu = [Menu("Choose the target", control("target", upload), options)] if options else []
    return Reply(text, rows=[*menu, turns])


def share_question(columns: Sequence[str]) -> str:
    return lines(
        "**Share this with the class?** Everyone here would see the file's name, and could read "
        "and download every "
        f"row of {count(len(columns), 'column')}: {', '.join(map(escape, columns))}.",
        "The file's other columns stay private, and so does all of it until you confirm.",
    )
