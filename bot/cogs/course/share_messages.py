"""What staff confirm before the server gets a data set, and what they are told afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.cogs.course.drafts import CourseDraft
from bot.cogs.uploads.messages import offer_buttons
from bot.cogs.uploads.share_messages import column_menus
from bot.replies.file_summary import upload_summary
from bot.replies.reply import Reply
from bot.tables.choosing import Choice
from bot.wording import count, escape, lines, named
from bot.wording.controls import Button, ControlRow, Menu, control
from engine.dataset import Dataset
from engine.errors import listed

PREFIX = "course-"


@dataclass
class Aftermath:
    """What became of the lessons and assignments that use a data set which has been replaced."""

    kept: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def for_course(reply: Reply) -> Reply:
    """Send the taps on one of /upload's messages to the course's handlers."""
    return replace(reply, rows=[_for_course(row) for row in reply.rows])


def _for_course(row: ControlRow) -> ControlRow:
    if isinstance(row, Menu):
        return replace(row, control=PREFIX + row.control)
    return [replace(button, control=PREFIX + button.control) for button in row]


def confirmation(
    draft: CourseDraft, choice: Choice, offered: Sequence[str], shared: Sequence[str]
) -> Reply:
    """`shared` are the columns that the server has under this name already."""
    data = choice.data
    columns = data.read_columns
    dropped = [named(name) for name in shared if name not in columns]
    private = [named(name) for name in data.table.names if name not in columns]
    question = lines(
        f"**Share {escape(data.recipe.source)} with the whole server?** Every member could read "
        f"and download every row of {count(len(columns), 'column')}: "
        f"{', '.join(map(escape, columns))}.",
        f"Not shared: {listed(private, most=8)}." if private else "",
        "Untick any column that should stay private." if len(offered) > 1 else "",
        "It replaces the data set of this name, and models on that start again." if shared else "",
        f"That withdraws **{listed(dropped)}**, from assignments too." if dropped else "",
    )
    buttons = [Button("Share", control("share", draft.key), "danger")]
    if data.other_outcome is not None:
        buttons.append(Button("Swap outcome", control("swap", draft.key)))
    buttons.append(Button("Cancel", control("cancel", draft.file.key)))
    menus = column_menus(data, offered, "tick", draft.file.key)
    rows = [*menus, buttons, offer_buttons(draft.file)]
    return for_course(Reply(f"{question}\n\n{upload_summary(choice)}", rows=rows))


def shared(data: Dataset, consequences: str) -> str:
    name = data.recipe.source
    columns = listed([named(column) for column in data.read_columns])
    return lines(
        f"**{escape(name)} is shared**, with {columns}.",
        f"Students and lessons load it with `/dataset name:{name}`.",
        consequences,
    )


def aftermath(found: Aftermath) -> str:
    kept = f"Still on the earlier version, until you assign them again: {listed(found.kept)}."
    return lines(kept if found.kept else "", *(f"- {fault}" for fault in found.faults))


def assignment_name(channel: int, lesson: str) -> str:
    return f"{escape(lesson)} in <#{channel}>"
