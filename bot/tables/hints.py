"""The /upload options with which a student answers a question about an ambiguous file."""

from dataclasses import dataclass
from typing import Literal, get_args

from engine.errors import Refusal, listed

DecimalMark = Literal["point", "comma"]
Words = Literal["missing", "categories"]


@dataclass(frozen=True)
class Hints:
    """None means: work it out from the file, and ask if the file does not tell."""

    decimal: DecimalMark | None = None  # the decimal mark, for numbers such as 1,234
    words: Words | None = None  # what words among numbers are
    sheet: str | None = None
    header: bool | None = None  # whether the table's first row names the columns

    def __post_init__(self) -> None:
        for option, allowed in [("decimal", DecimalMark), ("words", Words)]:
            if (value := getattr(self, option)) not in (None, *get_args(allowed)):
                choices = listed(get_args(allowed), last="or")
                raise Refusal(f"{option} takes {choices}, not “{value}”.")
