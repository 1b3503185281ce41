"""Questions about moving the bias."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from bot.actions import play
from bot.actions.facts.fact import plain_columns, require
from bot.cogs.quiz.topics.trial import Kind, Trial, direction, matching, pick_case, typed
from bot.wording import exact, number, probability
from engine.query import solve_for
from engine.session import Session


def _moved(session: Session, random: Random) -> Trial:
    old = float(session.weights[0])
    new = round(old + random.choice((-2, -1.5, -1, 1, 1.5, 2)), 1)
    experiment = f"/bias {typed(new)}"
    move = "raise" if new > old else "lower"
    values = {"move": move, "new": exact(new), "shift": number(new - old)}
    return Trial(session, experiment, play(session, experiment), "", values)


def how_many(session: Session, random: Random) -> Trial:
    trial = _moved(session, random)
    old, new = (int(s.metrics.predictions.sum()) for s in (session, trial.after))
    require(old != new)
    return replace(trial, answer=direction(old, new, 2))


def slide(session: Session, random: Random) -> Trial:
    trial = _moved(session, random)
    require(plain_columns(session) == 2 and 0 < session.metrics.predictions.mean() < 1)
    require(np.array_equal(session.weights[1:], trial.after.weights[1:]))
    old, new = (int(s.metrics.predictions.sum()) for s in (session, trial.after))
    require(old != new)
    return replace(trial, answer=direction(old, new, 2))


def s_curve(session: Session, random: Random) -> Trial:
    trial = _moved(session, random)
    require(plain_columns(session) == 1 and abs(session.weights[1]) >= 0.2)
    old, new = (solve_for(s, 0.5)[0][1] for s in (session, trial.after))
    require(number(old) != number(new))
    return replace(trial, answer=direction(old, new, 0))


def ranking(session: Session, random: Random) -> Trial:
    trial = _moved(session, random)
    require(session.metrics.errors != trial.after.metrics.errors)
    return replace(trial, answer=direction(session.metrics.auc, trial.after.metrics.auc, 0.01))


def one_point(session: Session, random: Random) -> Trial:
    case, shift = pick_case(session, random, 0.15, 0.85), random.choice((-1, -0.5, 0.5, 1))
    experiment = f"/bias {typed(session.weights[0] + shift)}"
    after, p = play(session, experiment), case.p(session)
    odds = p / (1 - p) * math.exp(shift)
    numbers = {"z": odds / (1 + odds), "add": p + shift, "times": p * math.exp(shift), "same": p}
    values = {
        "case": case.label,
        "change": f"add {shift:g} to" if shift > 0 else f"take {-shift:g} from",
        "old_z": number(case.z(session)),
        "new_z": number(case.z(after)),
        "old_p": probability(p),
        "new_p": probability(case.p(after)),
    }
    answer = matching(case.p(after), numbers)
    return Trial(session, experiment, after, answer, values, numbers, point=case.point)


KINDS: tuple[Kind, ...] = (how_many, slide, s_curve, ranking, one_point)
