"""What staff confirm before the class gets a table, and what the class is told."""

from collections.abc import Sequence

from bot.cogs.uploads.shelf import Shelf
from bot.cogs.uploads.ticks import column_menus
from bot.replies.file_summary import upload_details, upload_summary
from bot.replies.reply import Reply
from bot.rooms.revisions import Revision
from bot.rooms.seats import Seat
from bot.tables.choosing import Choice
from bot.wording import count, escape, lines, named
from bot.wording.controls import Button, control
from bot.workers.threads import compute
from engine.dataset import Dataset
from engine.errors import listed


async def confirmation(
    shelf: Shelf,
    seat: Seat,
    choice: Choice,
    own: Revision,
    first: Revision,
    offers: Sequence[Button] = (),
) -> Reply:
    """The menus have the `first` revision's columns, so an unticked one can be ticked again."""
    data = own.session.data
    upload, offered = data.recipe.upload, first.session.data.columns
    shared_in = await shelf.shared_in(seat.member, data.recipe.source)
    text = await compute(lambda: _question(choice, seat.member.channel, shared_in))
    share = Button("Share with the class", control("share", upload, own.number), "danger")
    menus = column_menus(data, offered, "tick", upload, first.number)
    return Reply(text, rows=[*menus, [share, *offers]])


def _question(choice: Choice, here: int, shared_in: Sequence[int]) -> str:
    """`shared_in` are the channels that have a table of the same name."""
    data = choice.data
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
    return f"{question}\n\n{lines(upload_summary(choice), upload_details(choice))}"


def shared_note(data: Dataset, withdrew: bool) -> str:
    columns = listed([named(name) for name in data.read_columns])
    return lines(
        f"The class now works on this file, with the columns {columns}.",
        "The earlier table of this name is withdrawn, and all work on it starts again."
        if withdrew
        else "",
    )
