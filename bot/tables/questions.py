"""A question about a file, and the answers that its buttons give."""

from dataclasses import dataclass

from bot.tables.hints import Hints
from bot.wording import shorten
from engine.errors import Refusal

MAX_ANSWERS = 5  # one row of buttons
LONGEST_LABEL = 80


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
