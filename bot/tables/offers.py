"""Other readings of a file that are offered beside a finished model, and hold nothing up."""

from bot.tables.choosing import Choice
from bot.tables.hints import Hints
from bot.tables.questions import Answer


def offers(choice: Choice) -> list[Answer]:
    if choice.data.table.misfits:
        return [Answer("Bring skipped rows back", Hints(keep_rows=True))]
    return []
