"""What a student has said about how to read a file: /upload's options, and answers to questions."""

from dataclasses import dataclass, fields, replace
from typing import Literal, get_args

from engine.errors import Refusal, listed
from engine.numerals import DecimalMark as DecimalMark

Words = Literal["missing", "categories"]


@dataclass(frozen=True)
class Hints:
    """None means: work it out from the file, and ask if the file does not tell."""

    decimal: DecimalMark | None = None  # the decimal mark, for numbers such as 1,234
    words: Words | None = None  # what words among numbers are
    sheet: str | None = None
    header: bool | None = None  # whether the table's first row names the columns
    missing: str | None = None  # more values that mean missing: "-77, -88" or "trust=99"
    count: str | None = None  # the column that says how many cases a row stands for
    trials: str | None = None  # the column of trials, when `events` counts events
    events: str | None = None
    keep_rows: bool | None = None  # whether rows that do not fit their columns are data anyway
    answers: tuple[tuple[str, str], ...] = ()  # (column, how to read it); "" is every column

    def __post_init__(self) -> None:
        for option, allowed in [("decimal", DecimalMark), ("words", Words)]:
            if (value := getattr(self, option)) not in (None, *get_args(allowed)):
                choices = listed(get_args(allowed), last="or")
                raise Refusal(f"{option} takes {choices}, not “{value}”.")

    def merged(self, later: "Hints") -> "Hints":
        """Add what was said later. Answers pile up, and any other hint replaces the earlier one."""
        said = {f.name: v for f in fields(self) if (v := getattr(later, f.name)) is not None}
        said["answers"] = tuple(dict.fromkeys(self.answers + later.answers))
        return replace(self, **said)

    def for_target(self, target: str) -> "Hints":
        """With `trials`, the first target counts the events. Otherwise nothing changes."""
        return replace(self, events=target) if self.trials and not self.events else self

    def about(self, column: str) -> tuple[str, ...]:
        """Return the answers that apply to a column."""
        return tuple(answer for name, answer in self.answers if name in (column, ""))
