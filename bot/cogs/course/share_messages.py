"""What staff confirm before the server gets a data set, and what they are told afterwards."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cogs.course.drafts import CourseDraft
from bot.cogs.uploads.messages import cancel_button, offer_buttons
from bot.cogs.uploads.ticks import column_menus
from bot.replies.file_summary import upload_summary
from bot.replies.reply import Reply
from bot.tables.choosing import Choice
from bot.wording import count, escape, lines, named
from bot.wording.controls import Button, control
from engine.dataset import Dataset
from engine.errors import listed

PREFIX = "course-"


def confirmation(draft: CourseDraft, whole: Choice, shared: Sequence[str]) -> Reply:
    """`shared` are the columns that the server has under this name already."""
    data, offered = draft.ticked(whole.data), whole.data.columns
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
    buttons = [Button("Share", control("course-share", draft.key), "danger")]
    if data.other_outcome is not None:
        buttons.append(Button("Swap outcome", control("course-swap", draft.key)))
    buttons.append(cancel_button(draft.file, PREFIX))
    menus = column_menus(data, offered, "course-tick", draft.file.key)
    rows = [*menus, buttons, offer_buttons(draft.file, PREFIX)]
    return Reply(f"{question}\n\n{upload_summary(replace(whole, data=data))}", rows=rows)


def shared(data: Dataset, consequences: str) -> str:
    name = data.recipe.source
    columns = listed([named(column) for column in data.read_columns])
    return lines(
        f"**{escape(name)} is shared**, with {columns}.",
        f"Students and lessons load it with `/dataset name:{name}`.",
        consequences,
    )


def aftermath(kept: Sequence[str], faults: Sequence[str]) -> str:
    """Say what became of the assignments and lessons that use a data set which was replaced."""
    earlier = f"Still on the earlier version, until you assign them again: {listed(kept)}."
    return lines(earlier if kept else "", *(f"- {fault}" for fault in faults))


def assignment_name(channel: int, lesson: str) -> str:
    return f"{escape(lesson)} in <#{channel}>"
