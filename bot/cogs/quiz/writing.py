"""Makes quiz questions: from the model at hand, or from a teacher's own words."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

import msgspec

from bot.actions import parse_command, play
from bot.actions.action import Show
from bot.actions.facts import fill
from bot.actions.facts.fact import Unsuited, require, two_classes
from bot.actions.scripts import read_folder, staged
from bot.cogs.quiz.question import LETTERS, MOST_ASKED, Question, QuizChoice
from bot.cogs.quiz.topics import KINDS
from bot.cogs.quiz.topics.trial import Trial, as_choice
from bot.wording import escape
from engine.errors import Refusal, fold, listed, pick
from engine.session import Session

TOPICS = tuple(KINDS)
OWN_TOPIC = "own"
MOST_CELLS = 50_000  # in X: a question may train for 400 epochs, and must still feel instant
DRAWS = 4  # of fresh numbers for one kind of question, before the next kind is tried
PASSES = 25  # over the spare models: the last kind of a round must come up
SMALLEST_GAP = 0.045  # between two choices' numbers
MOST_EXPLAINED = 500
CHOICE = re.compile(r"(?:\([^()\[\]]*\)|[^|])+")  # the bar in P(y|x) ends no choice


class ChoiceText(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str = "{number}"
    wrong: str = ""  # left out only where the choice is always right


class KindText(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    ask: str
    right: str
    explanation: str
    choices: dict[str, ChoiceText]
    practice_only: bool = False  # it uses a term of another topic, which a class may not have met


class TopicText(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    otherwise: tuple[tuple[str, ...], ...]  # sets up models that between them suit every kind
    kinds: dict[str, KindText]


TEXTS = read_folder("bot.cogs.quiz", "content", TopicText)


def generate(
    topic: str | None, session: Session, seed: int, asked: Collection[str] | None = None
) -> tuple[Question, Session]:
    """Return a question, and the session that it is about: the given one wherever that suits.

    `asked` holds the kinds that a round of practice has had. Without it, this is for the class.
    """
    random = Random(seed)
    topic = pick("quiz topic", topic, TOPICS) if topic else random.choice(TOPICS)
    texts = TEXTS[topic].kinds
    if asked is None:
        kinds = [kind for kind in KINDS[topic] if not texts[kind.__name__].practice_only]
    else:
        kinds = [kind for kind in KINDS[topic] if f"{topic}/{kind.__name__}" not in asked]
    for model in _models(topic, session):
        for kind in random.sample(kinds, len(kinds)):
            for _ in range(DRAWS):
                with suppress(Unsuited, Refusal):
                    trial = kind(model, random)
                    preface = _preface(trial, borrowed=model is not session)
                    question = _write(topic, preface, texts[kind.__name__], trial, random)
                    shown = replace(trial.before, query=trial.point or trial.before.query)
                    return replace(question, kind=f"{topic}/{kind.__name__}"), shown
    raise ValueError(f"content/{topic}.toml: no question suits the models that `otherwise` sets up")


def _models(topic: str, session: Session) -> Iterator[Session]:
    if two_classes(session) and session.data.train.design.size <= MOST_CELLS:
        yield session
    for _ in range(PASSES):
        for script in TEXTS[topic].otherwise:
            yield staged(*script)


def _preface(trial: Trial, borrowed: bool) -> str:
    if borrowed:
        return f"-# About a model of its own, on the {trial.before.data.recipe.source} data\n"
    return "-# About a changed copy of the model\n" if trial.setup else ""


def _write(topic: str, preface: str, text: KindText, trial: Trial, random: Random) -> Question:
    def filled(template: str, **more: str) -> str:
        return fill(template, trial.before, {**trial.values, **more}, after=trial.after)

    keys = _distinct(trial) if trial.numbers else list(text.choices)
    require(trial.answer in keys and len(keys) >= 3)
    random.shuffle(keys)
    choices = tuple(
        QuizChoice(
            filled(text.choices[key].text, number=as_choice(trial.numbers.get(key, 0))),
            filled(text.right if key == trial.answer else text.choices[key].wrong),
        )
        for key in keys
    )
    asked, explanation = preface + filled(text.ask), filled(text.explanation)
    require(_length(asked, choices) < MOST_ASKED and len(explanation) < MOST_EXPLAINED)
    answer = keys.index(trial.answer)
    return Question(topic, asked, choices, answer, trial.experiment, explanation, setup=trial.setup)


def _distinct(trial: Trial) -> list[str]:
    """Drop each wrong number that lies too near the right one, or another wrong one."""
    kept = [trial.answer]
    for key, value in trial.numbers.items():
        if all(abs(value - trial.numbers[other]) >= SMALLEST_GAP for other in kept):
            kept.append(key)
    return kept


def _length(text: str, choices: tuple[QuizChoice, ...]) -> int:
    return len(text) + sum(len(choice.text) for choice in choices)


def own_question(
    text: str, choices: str, answer: str | None, experiment: str | None, session: Session
) -> Question:
    """Check a teacher's own question. With no answer it is a poll."""
    asked = escape(text)
    offered = tuple(
        QuizChoice(escape(part), "") for part in CHOICE.findall(choices) if part.strip()
    )
    if not asked:
        raise Refusal("Write the question too, as in question: Will the loss fall?")
    if not 2 <= len(offered) <= len(LETTERS):
        raise Refusal(
            f"Give 2 to {len(LETTERS)} choices with | between them, as in: rises | falls | stays"
        )
    if len({fold(choice.text) for choice in offered}) < len(offered):
        raise Refusal("Two of the choices are the same. Make each one different.")
    if (excess := _length(asked, offered) - MOST_ASKED + 1) > 0:
        raise Refusal(f"The question and its choices are too long. Cut {excess:,} characters.")
    right = _place(answer, len(offered)) if answer and answer.strip() else None
    command = _tried(experiment, session) if experiment and experiment.strip() else ""
    return Question(OWN_TOPIC, asked, offered, right, command, "")


def _place(letter: str, choices: int) -> int:
    letters = list(LETTERS[:choices])
    if letter.strip().upper() not in letters:
        raise Refusal(f"The answer is the right choice's letter: {listed(letters, last='or')}.")
    return letters.index(letter.strip().upper())


def _tried(experiment: str, session: Session) -> str:
    """Run the experiment now, so that it cannot fail in front of the class."""
    try:
        action = parse_command(experiment)
        play(session, experiment)
    except Refusal as refusal:
        raise Refusal(f"The experiment would not run. {refusal}") from None
    if isinstance(action, Show):
        raise Refusal(
            "/show changes nothing, so it is no experiment. Try one such as /train epochs:50"
        )
    if len(str(action)) > MOST_EXPLAINED:
        raise Refusal(f"The experiment is too long. Keep it under {MOST_EXPLAINED} characters.")
    return str(action)
