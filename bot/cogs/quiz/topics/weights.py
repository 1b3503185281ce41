"""Questions about setting the weights by hand."""

from dataclasses import replace
from random import Random

import numpy as np

from bot.actions import play
from bot.actions.facts import FACTS
from bot.actions.facts.fact import plain_columns, require
from bot.cogs.quiz.topics.trial import (
    Kind,
    Trial,
    direction,
    matching,
    pick_case,
    prepared,
    typed,
)
from bot.wording import exact, number, probability
from engine.model import sigmoid
from engine.session import Session


def _scaled(session: Session, times: float) -> str:
    """Write the command that multiplies every weight. /weights reaches only the first two."""
    require(len(session.weights) <= 3)
    return "/weights " + " ".join(typed(times * weight) for weight in session.weights[1:])


def _centred(session: Session, largest: float) -> tuple[Session, tuple[str, ...]]:
    """Put the boundary at z = 0 through the origin, with weights no larger than `largest`."""
    size = np.abs(session.weights[1:]).max()
    require(size >= 0.2)
    shrunk = session.with_weights(np.round(session.weights * 2 / size, 1))
    before, setup = prepared(
        session,
        (size > largest, _scaled(shrunk, 1)),
        (session.weights[0] != 0, "/bias 0"),
        (session.threshold != 0.5, "/threshold 0.5"),
    )
    require(0 < before.metrics.predictions.mean() < 1)
    return before, setup


def double(session: Session, random: Random) -> Trial:
    before, setup = _centred(session, largest=2.5)
    experiment = _scaled(before, 2)
    after = play(before, experiment)
    require((after.metrics.predictions == before.metrics.predictions).all())
    old, new = (np.abs(sigmoid(s.metrics.scores) - 0.5).mean() for s in (before, after))
    require(direction(old, new, 0.02) == "up")
    case = pick_case(before, random, 0.55, 0.9)
    values = {"old_p": probability(case.p(before)), "new_p": probability(case.p(after))}
    return Trial(before, experiment, after, "bolder", values, setup=setup, point=case.point)


def flip(session: Session, random: Random) -> Trial:
    before, setup = _centred(session, largest=5)
    experiment = _scaled(before, -1)
    after, old = play(before, experiment), before.metrics.accuracy
    require(0.1 <= abs(old - 0.5) <= 0.5)
    answer = matching(after.metrics.accuracy, {"mirror": 1 - old, "same": old, "half": 0.5}, 1e-9)
    return Trial(before, experiment, after, answer, setup=setup)


def zero(session: Session, random: Random) -> Trial:
    bias = float(session.weights[0])
    require(0.3 <= abs(bias) <= 3 and session.weights[1:].any())
    experiment = _scaled(session, 0)
    after = play(session, experiment)
    numbers = {"sigmoid": float(sigmoid(bias)), "zero": 0.0, "half": 0.5, "bias": bias}
    answer = matching(float(sigmoid(after.metrics.scores).mean()), numbers)
    return Trial(session, experiment, after, answer, numbers=numbers)


def one_weight(session: Session, random: Random) -> Trial:
    case, old = pick_case(session, random), float(session.weights[1])
    new = round(old + random.choice((-2, -1, 1, 2)), 1)
    experiment, value = f"/weights {typed(new)}", float(case.design[1])
    after = play(session, experiment)
    require(abs(value) >= 0.1)
    stated = case.point and plain_columns(session) and not session.data.recipe.standardize
    values = {
        "case": case.label,
        "aside": "" if stated else f" and the value that the weight multiplies is {number(value)}",
        "move": "raise" if new > old else "lower",
        "new": exact(new),
        "shift": number(case.z(after) - case.z(session), 2),
        "old_p": probability(case.p(session)),
        "new_p": probability(case.p(after)),
    }
    answer = direction(case.p(session), case.p(after), 0.03)
    return Trial(session, experiment, after, answer, values, point=case.point)


def score(session: Session, random: Random) -> Trial:
    """Asked only where the sum can be done from the rounded numbers that the question shows."""
    case, weights = pick_case(session, random), session.weights
    require(case.point and plain_columns(session) and not session.data.recipe.standardize)
    require(np.abs(weights * case.design).sum() <= 10)
    z, p = case.z(session), case.p(session)
    numbers = {"z": z, "no_bias": z - weights[0], "no_values": weights.sum(), "p": p}
    working = FACTS["working"].text(replace(session, query=case.point))
    values = {"case": case.label, "case_working": working, "case_p": probability(p)}
    return Trial(session, "", session, "z", values, numbers, point=case.point)


KINDS: tuple[Kind, ...] = (double, flip, zero, one_weight, score)
