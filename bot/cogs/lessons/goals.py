"""A goal: what a student's model has to reach, as facts compared with numbers."""

import math
import operator
import re
from typing import NamedTuple

from bot.actions.facts import FACTS, known_fact
from bot.cogs.lessons.marking import NUMERAL, ROUNDING, Marked, number_of, one_number
from bot.wording import equals, exact, percent
from engine.errors import Refusal, listed
from engine.session import Session

MOST_COMPARISONS = 3

_SIGNS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge, "=": operator.eq}


class Comparison(NamedTuple):
    fact: str
    sign: str
    bound: float

    def __str__(self) -> str:
        bound = percent(self.bound) if FACTS[self.fact].is_percentage else exact(self.bound)
        return f"{self.subject} {self.sign} {bound}"

    @property
    def subject(self) -> str:
        return self.fact.replace("_", " ").replace("loss", "log-loss")

    def is_met(self, session: Session) -> bool:
        if (value := number_of(self.fact, session)) is None:
            return False
        slack = ROUNDING if self.sign == "=" else 0
        is_equal = math.isclose(value, self.bound, rel_tol=ROUNDING, abs_tol=slack)
        return bool(_SIGNS[self.sign](self.bound if is_equal else value, self.bound))

    def standing(self, session: Session) -> str:
        if number_of(self.fact, session) is None:
            return f"no {self.subject}"
        figure = FACTS[self.fact].text(session).removeprefix("p ").removeprefix("= ")
        return f"{self.subject} {equals(figure)}"


class Goal(NamedTuple):
    parts: tuple[Comparison, ...]

    def __str__(self) -> str:
        return listed([str(part) for part in self.parts])

    def is_met(self, session: Session) -> bool:
        return all(part.is_met(session) for part in self.parts)

    def standing(self, session: Session) -> str:
        """Say where a model stands, as in "log-loss = 0.693"."""
        return listed(list(dict.fromkeys(part.standing(session) for part in self.parts)))

    def judge(self, session: Session) -> Marked:
        missed = Goal(tuple(part for part in self.parts if not part.is_met(session)))
        if not missed.parts:
            return Marked(True, hint=f"Your model has {self.standing(session)}.")
        hint = f"Your model has {missed.standing(session)}, and the goal is {missed}."
        return Marked(False, f"did not reach {missed}", hint)


def read_goal(text: str) -> Goal:
    spelled = text.replace("<=", "≤").replace(">=", "≥").replace("==", "=").strip()
    parts = []
    for part in re.split(r"\s+and\s+", spelled):
        match = re.fullmatch(rf"\{{?(\w+)\}}? *([<≤>≥=]) *({NUMERAL})", part)
        if not match or (bound := one_number(match[3])) is None:
            raise Refusal(
                f"The goal “{text}” must compare one fact with a number, as in loss < 0.45. "
                "Join several with “and”."
            )
        parts.append(Comparison(known_fact(match[1]), match[2], bound))
    if len(parts) > MOST_COMPARISONS:
        raise Refusal(f"A goal may have {MOST_COMPARISONS} comparisons at most.")
    return Goal(tuple(parts))
