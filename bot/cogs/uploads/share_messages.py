"""What staff confirm before the class gets a table, and what the class is told."""

from collections.abc import Sequence

from bot.cogs.uploads.messages import column_label
from bot.replies.file_summary import upload_details, upload_summary
from bot.replies.reply import Reply
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat
from bot.tables.choosing import Choice
from bot.wording import count, escape, lines, named
from bot.wording.controls import MAX_OPTIONS, Button, ControlRow, Menu, Option, control
from engine.dataset import Dataset
from engine.errors import listed

MOST_MENUS = 4  # a message has five rows, and one is for the buttons


def confirmation(seat: Seat, choice: Choice, shared_in: Sequence[int]) -> Reply:
    """`shared_in` are the channels that have a table of the same name."""
    data, here = choice.data, seat.member.channel
    columns = data.read_columns
    elsewhere = [f"<#{channel}>" for channel in shared_in if channel != here]
    question = lines(
        f"**Share {escape(data.recipe.source)} with the class?** Everyone here would see its name, "
        f"and could read and download every row of {count(len(columns), 'column')}: "
        f"{', '.join(map(escape, columns))}.",
        "The file's other columns stay private, and so does all of it until you confirm.",
        "Untick any column below that should stay private." if len(data.columns) > 1 else "",
        "If it differs from the table shared here under this name, that one is withdrawn: "
        "students' copies of it start again, and its questions and challenges go."
        if here in shared_in
        else "",
        f"The table of this name in {listed(elsewhere)} stays until you share again there."
        if elsewhere
        else "",
    )
    return Reply(f"{question}\n\n{lines(upload_summary(choice), upload_details(choice))}")


def share_button(own: Revision) -> Button:
    share = control("share", own.session.data.recipe.upload, own.number)
    return Button("Share with the class", share, "danger")


def tick_menus(own: Revision, offered: Sequence[str], first: int) -> list[ControlRow]:
    """`offered` are the columns of revision `first`, so an unticked one can be ticked again."""
    data = own.session.data
    return column_menus(data, offered, "tick", data.recipe.upload, first)


def column_menus(
    data: Dataset, offered: Sequence[str], handler: str, *arguments: object
) -> list[ControlRow]:
    """Tick the offered columns that are in use. The handler also gets each menu's first place."""
    starts = range(0, len(offered), MAX_OPTIONS)[:MOST_MENUS]
    fewest = 1 if len(starts) == 1 else 0
    menus: list[ControlRow] = []
    for start in starts if len(offered) > 1 else ():
        options = [
            Option(column_label(data.table, name), str(place), ticked=name in data.columns)
            for place, name in enumerate(offered[start : start + MAX_OPTIONS], start)
        ]
        tick = control(handler, *arguments, start)
        menus.append(Menu("Columns to share", tick, options, fewest, len(options)))
    return menus


def shared_note(data: Dataset, withdrew: bool) -> str:
    columns = listed([named(name) for name in data.read_columns])
    return lines(
        f"The class now works on this file, with the columns {columns}.",
        "The earlier table of this name is withdrawn, and all work on it starts again."
        if withdrew
        else "",
    )
