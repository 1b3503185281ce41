"""A quiz question, as plain values that can be stored."""

from dataclasses import dataclass

from bot.wording.controls import Button

LETTERS = "ABCDE"
MOST_ASKED = 900  # characters in the text and the choices together
ROUND_LENGTH = 5


def lettered(place: int, text: str) -> str:
    return f"**{LETTERS[place]}** · {text}"


@dataclass(frozen=True)
class QuizChoice:
    text: str
    feedback: str


@dataclass(frozen=True)
class Practice:
    """A round of practice, as it stood before a question."""

    topic: str = ""  # empty for every topic
    asked: tuple[str, ...] = ()  # the kinds of the earlier questions
    score: int = 0

    @property
    def is_over(self) -> bool:
        return len(self.asked) >= ROUND_LENGTH


@dataclass(frozen=True)
class Question:
    """The texts are Markdown, with names already escaped. `experiment` is a plain command line."""

    topic: str
    text: str
    choices: tuple[QuizChoice, ...]
    answer: int | None  # a place in `choices`; a poll has none
    experiment: str
    explanation: str
    view: str = "model"  # what is pictured while it is asked
    heading: str = ""  # only a lesson's vote has one: its step's
    onward: tuple[Button, ...] = ()  # and buttons that lead on through the lesson
    kind: str = ""  # which of the bot's questions it is, such as "bias/slide"
    setup: tuple[str, ...] = ()  # the commands that made its copy of the model
    practice: Practice | None = None

    def round_after(self, chosen: int) -> Practice:
        """Return the round of practice once this question has been answered."""
        so_far = self.practice or Practice(self.topic)
        score = so_far.score + (chosen == self.answer)
        return Practice(so_far.topic, (*so_far.asked, self.kind), score)
