"""Questions about how to read a file, and the hints that answers and /upload's options give."""

from dataclasses import dataclass, fields, replace
from typing import Literal, get_args

from bot.wording import shorten
from engine.errors import Refusal, listed
from engine.numerals import DecimalMark

Words = Literal["missing", "categories"]
MAX_ANSWERS = 5  # one row of buttons
LONGEST_LABEL = 80


@dataclass(frozen=True)
class Hints:
    """What a student has said. None means: work it out from the file, or else ask."""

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


@dataclass(frozen=True)
class Answer:
    """A button. The file is read again with its hints merged into the earlier ones."""

    label: str
    hints: Hints


@dataclass(frozen=True)
class FileQuestion:
    text: str  # plain text, which may quote the file
    answers: tuple[Answer, ...] = ()  # none, if only a corrected file can settle it


class Unclear(Refusal):
    """Nothing can be fitted until this question is answered."""

    def __init__(self, question: FileQuestion) -> None:
        super().__init__(question)  # its one argument, so that it can be pickled
        self.question = question

    def __str__(self) -> str:
        return self.question.text


def ask(text: str, *answers: tuple[str, Hints]) -> FileQuestion:
    buttons = (Answer(shorten(label, LONGEST_LABEL), hints) for label, hints in answers)
    return FileQuestion(text, tuple(buttons)[:MAX_ANSWERS])


def reading(column: str, answer: str) -> Hints:
    """Return the hints that say how to read one column."""
    return Hints(answers=((column, answer),))
