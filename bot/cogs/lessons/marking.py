"""Judging an answer: numbers as people type them and the slips that they make."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.actions.facts import FACTS, known_fact
from bot.actions.facts.fact import Unsuited
from engine.errors import Refusal
from engine.numerals import DecimalMark, out_of, styles_of, values_of
from engine.session import Session

ROUNDING, NEXT_TO_NOTHING = 1e-9, 1e-14
SLIP_WITHIN, NEAR_WITHIN = 0.02, 0.05

NUMERAL = r"[-+−–]? ?[.,]?\d(?:[.,'’ ]?\d)*(?:e[-+]?\d+)? ?%?"
_AMONG_WORDS = re.compile(rf"[a-z\s≈~<>×]*?({NUMERAL})[a-z\s×.!?]*")
_RATIOS = {"odds_ratio", "step_ratio", "odds"}
_LOGARITHMS = {"z", "coefficient", "best_weight", "firth_weight", "w1", "b", "boundary_z"}
_PROBABILITIES = {"p", "p_of_b", "mean_p", "height"}


def readings(typed: str) -> list[float]:
    """List what a typed number may mean: "3,115" has two readings, and "many" has none."""
    text = " ".join(typed.rpartition("=")[2].casefold().split())
    if fraction := out_of(text):
        tops, bottoms = map(readings, fraction)
        return [top / bottom for top in tops for bottom in bottoms if bottom]
    match = _AMONG_WORDS.fullmatch(text)
    if not match or re.search(r"\b(?:minus|negative|ln|log|exp|sqrt)\b", text):
        return []
    numeral = re.sub(r"^(\D) ", r"\1", match[1].strip())
    if (style := styles_of([numeral])[0]) is None:
        return []
    marks: list[DecimalMark] = ["point", "comma"] if style.ambiguous else [style.mark or "point"]
    values = (float(values_of([numeral], mark)[0]) for mark in marks)
    scale = 100 if style.unit == "%" else 1
    return [value / scale for value in values if math.isfinite(value)]


def one_number(text: str) -> float | None:
    """Read a number from a lesson's file, or as the bot prints it: its decimal mark is a point."""
    return next(iter(readings(text)), None)


def read_key(text: str) -> float | str:
    """Read a step's `answer`: a number, or a fact's name in braces."""
    if braced := re.fullmatch(r"\{([^{}]*)\}", text.strip()):
        return known_fact(braced[1])
    if "{" in text or (value := one_number(text)) is None:
        raise Refusal(
            f"The answer “{text}” is neither a number nor one fact in braces, such as {{loss}}. "
            "A letter needs “choices”."
        )
    return value


def number_of(fact: str, session: Session) -> float | None:
    """Return a fact's value, or None if the model has no such number."""
    try:
        value = FACTS[fact].value(session)
    except Unsuited:
        return None
    return None if isinstance(value, str) or not math.isfinite(value) else value


class Marked(NamedTuple):
    is_right: bool
    mistake: str = ""  # what staff see of a wrong answer
    hint: str = ""


class RightNumber(NamedTuple):
    """The right answer to a question about a number."""

    value: float
    figure: str  # as the bot prints it
    within: float
    fact: str = ""
    before: float | None = None  # the same fact at the step's start

    def judge(self, typed: str) -> Marked:
        given = readings(typed)
        if not given:
            raise Refusal(
                "That is not one number, so it did not count as a try. "
                "Press Answer, and type a number such as 2.5."
            )
        if self._is_share and "%" not in typed:
            given += [value / 100 for value in given]
        if not self.fact and "%" in typed:  # the question may have asked for a percentage
            given += [value * 100 for value in given]

        def is_near(wanted: float | None, within: float) -> bool:
            return wanted is not None and any(
                abs(value - wanted) <= (within + ROUNDING) * abs(wanted) + NEXT_TO_NOTHING
                for value in given
            )

        if is_near(self.value, self.within) or is_near(one_number(self.figure), 0):
            return Marked(True)
        for value, mistake, hint in self._slips():
            if is_near(value, max(self.within, SLIP_WITHIN)):
                return Marked(False, mistake, hint)
        is_close = is_near(self.value, self.within + NEAR_WITHIN)
        hint = "It is close. Check your working, and round only at the end." if is_close else ""
        return Marked(False, f"{given[0]:.6g}", hint)

    @property
    def _is_share(self) -> bool:
        return bool(self.fact) and FACTS[self.fact].is_percentage

    def _slips(self) -> Iterator[tuple[float, str, str]]:
        """Yield the number that each known slip leads to, its name, and a hint."""
        value, fact = self.value, self.fact
        if self.before is not None and self.before != value:
            hint = "That is the figure for the model as it started, before any change."
            yield self.before, "the figure before the change", hint
        if value > 0 and (fact in _RATIOS or not fact):
            if fact:
                yield math.log(value), "the log-odds", "That is in log-odds. Raise e to that power."
            else:
                yield math.log(value), "its logarithm", "That is a logarithm. Undo it."
            yield 1 / value, "the inverse", "That is upside down. Which one goes on top?"
        if fact == "odds":
            yield value / (1 + value), "the probability", "That is p. The odds are p / (1 − p)."
        if (fact in _LOGARITHMS or not fact) and abs(value) < 700:
            yield math.exp(value), "e to that power", "That is e to its power. Take the logarithm."
        if fact == "z" and abs(value) < 700:
            yield 1 / (1 + math.exp(-value)), "the probability", "That is p, not the score z."
        if 0 < value < 1 and (fact in _PROBABILITIES or self._is_share or not fact):
            yield 1 - value, "one minus it", "That is what is left over. Take it from 1."
            yield value * 100, "a percentage", "Add a % sign, or give a number from 0 to 1."
        if 0 < value < 1 and fact in _PROBABILITIES:
            odds = value / (1 - value)
            yield odds, "the odds", "Those are the odds. p is odds / (1 + odds)."
            yield math.log(odds), "the log-odds", "That is the score z. Put it through the sigmoid."
        yield -value, "the wrong sign", "Check the sign."
