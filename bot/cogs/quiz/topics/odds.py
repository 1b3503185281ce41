"""Questions about probability, odds and log-odds."""

import math
from random import Random

from bot.actions import play
from bot.actions.facts.fact import plain_columns, require
from bot.cogs.quiz.topics.trial import (
    Case,
    Kind,
    Trial,
    matching,
    pick_case,
    query_command,
    typed,
)
from bot.wording import named, number, odds, probability
from engine.session import Session


def _off_centre(session: Session, random: Random) -> Case:
    """Choose a point away from p = 0.5, where right and wrong methods agree."""
    return pick_case(session, random, *random.choice([(0.12, 0.4), (0.6, 0.88)]))


def _about(case: Case, session: Session) -> dict[str, str]:
    z, p = case.z(session), case.p(session)
    numbers = {"case_p": probability(p), "case_q": probability(1 - p), "case_odds": odds(z)}
    return {"case": case.label, "case_z": number(z), **numbers}


def _asked(session: Session, command: str) -> Session:
    return play(session, command) if command else session


def _shown(session: Session, case: Case, measured: float, numbers: dict[str, float]) -> Trial:
    command = query_command(session, case.point)
    answer = matching(measured, numbers)
    after, values = _asked(session, command), _about(case, session)
    return Trial(session, command, after, answer, values, numbers, point=case.point)


def from_probability(session: Session, random: Random) -> Trial:
    case = _off_centre(session, random)
    p = case.p(session)
    numbers = {"odds": p / (1 - p), "against": (1 - p) / p, "p": p, "log": case.z(session)}
    return _shown(session, case, math.exp(case.z(session)), numbers)


def from_score(session: Session, random: Random) -> Trial:
    case = _off_centre(session, random)
    z = case.z(session)
    ratio = math.exp(z)
    numbers = {"p": ratio / (1 + ratio), "odds": ratio, "other": 1 / (1 + ratio), "z": z}
    return _shown(session, case, case.p(session), numbers)


def score_to_odds(session: Session, random: Random) -> Trial:
    case = _off_centre(session, random)
    z, p = case.z(session), case.p(session)
    numbers = {"odds": math.exp(z), "against": math.exp(-z), "p": p, "z": z}
    return _shown(session, case, p / (1 - p), numbers)


def multiplied(session: Session, random: Random) -> Trial:
    case, times = pick_case(session, random, 0.15, 0.8), random.choice((2, 3, 4))
    experiment = f"/bias {typed(session.weights[0] + math.log(times))}"
    after, p = play(session, experiment), case.p(session)
    ratio = times * p / (1 - p)
    numbers = {"p": ratio / (1 + ratio), "times": times * p, "odds": ratio, "same": p}
    values = _about(case, session) | {"times": str(times), "new_odds": odds(case.z(after))}
    values["new_p"] = probability(case.p(after))
    answer = matching(case.p(after), numbers)
    return Trial(session, experiment, after, answer, values, numbers, point=case.point)


def odds_ratio(session: Session, random: Random) -> Trial:
    require(plain_columns(session))
    place = random.randrange(1, len(session.weights))
    weight, case = float(session.weights[place]), pick_case(session, random)
    require(0.3 <= abs(weight) <= 4.5)
    design = case.design.copy()
    design[place] += 1
    moved, column = Case("", design), session.data.names[place]
    step = float(session.data.scaling.spread[place])
    point = tuple((c, value + step if c == column else value) for c, value in case.point)
    ratio = math.exp(weight)
    old, new = case.p(session), moved.p(session)
    errors = {
        "odds_times": new / (1 - new) - ratio * old / (1 - old),
        "p_times": new - ratio * old,
        "odds_plus": new / (1 - new) - (old / (1 - old) + weight),
        "p_plus": new - (old + weight),
    }
    require(sum(abs(error) < 0.02 for error in errors.values()) == 1)
    values = _about(case, session) | {
        "column": named(column),
        "unit": "one standard deviation" if session.data.recipe.standardize else "1",
        "weight": number(weight),
        "ratio": odds(weight),
        "new_odds": odds(moved.z(session)),
        "new_p": probability(new),
    }
    command = query_command(session, point)
    return Trial(session, command, _asked(session, command), matching(0, errors), values)


KINDS: tuple[Kind, ...] = (from_probability, from_score, score_to_odds, multiplied, odds_ratio)
