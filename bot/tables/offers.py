"""Other readings of a file that are offered beside a finished model, and hold nothing up."""

import numpy as np

from bot.tables import answers
from bot.tables.choosing import Choice
from bot.tables.hints import Hints
from bot.tables.questions import Answer, reading
from engine.dataset import Dataset
from engine.table import Column

MOST_OFFERS = 3
MOST_CODES = 7
FEWEST_ROWS_PER_CODE = 4


def offers(choice: Choice) -> list[Answer]:
    data = choice.data
    offered = [
        Answer(
            f"Treat {data.table.short_name(column.name)} as categories",
            reading(column.name, answers.CATEGORIES),
        )
        for column in coded_columns(data)
    ]
    if data.table.misfits:
        offered.insert(0, Answer("Bring skipped rows back", Hints(keep_rows=True)))
    return offered[:MOST_OFFERS]


def coded_columns(data: Dataset) -> list[Column]:
    """Return the columns in use as amounts that hold a few whole codes, such as 1 to 3."""
    raised = {f.column for term in data.recipe.terms for f in term if f.power > 1}
    amounts = [data.table[name] for name in data.columns if name not in {*data.levels, *raised}]
    return [column for column in amounts if _holds_codes(column)]


def _holds_codes(column: Column) -> bool:
    codes = column.distinct
    if column.unit or not 3 <= len(codes) <= min(MOST_CODES, column.filled / FEWEST_ROWS_PER_CODE):
        return False
    return bool(codes[0] in (0, 1) and codes[-1] <= 9 and not np.any(codes % 1))
