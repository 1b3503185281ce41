"""A quiz question, as plain values that can be stored."""

from dataclasses import dataclass

LETTERS = "ABCDE"
MOST_ASKED = 900  # characters in the text and the choices together


@dataclass(frozen=True)
class QuizChoice:
    text: str
    feedback: str


@dataclass(frozen=True)
class Question:
    """The texts are Markdown, with names already escaped. `experiment` is a plain command line."""

    topic: str
    text: str
    choices: tuple[QuizChoice, ...]
    answer: int | None  # a place in `choices`; a poll has none
    experiment: str
    explanation: str
