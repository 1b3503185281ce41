"""The /upload options with which a student answers a question about an ambiguous file."""

from dataclasses import dataclass
from typing import Literal

DecimalMark = Literal["point", "comma"]


@dataclass(frozen=True)
class Hints:
    """None means: work it out from the file, and ask if the file does not tell."""

    decimal: DecimalMark | None = None  # the decimal mark, for numbers such as 1,234
    words: Literal["missing", "categories"] | None = None  # what words among numbers are
    sheet: str | None = None
    header: bool | None = None  # whether the table's first row names the columns
