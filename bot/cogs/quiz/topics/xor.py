"""Questions about the pattern that no straight line can split."""

import math
from random import Random

import numpy as np

from bot.actions import play
from bot.actions.facts.fact import cloud, require
from bot.cogs.quiz.topics.trial import Kind, Trial, matching, prepared
from bot.wording import percent
from engine.metrics import Metrics
from engine.session import Session

ACCURACIES = {"half": 0.5, "three_quarters": 0.75, "all": 1.0}
NEAR = 0.07
TRAIN = "/train 200"


def _xor(session: Session, terms: str, *more: str) -> tuple[Session, tuple[str, ...]]:
    """Turn a session on any point cloud into one on XOR with these terms."""
    recipe = session.data.recipe
    require(cloud(session) and not recipe.standardize and recipe.noise <= 0.45)
    return prepared(
        session,
        (recipe.source != "xor" or bool(recipe.holdout or recipe.exclude), "/dataset xor"),
        (session.data.names[1:] != terms.split(", "), f"/features {terms}"),
        (session.threshold != 0.5, "/threshold 0.5"),
        (session.learning_rate < 0.5, "/lr 0.5"),
        *((True, line) for line in more),
    )


def trained_line(session: Session, random: Random) -> Trial:
    before, setup = _xor(session, "x, y")
    after = play(before, TRAIN)
    require(after.metrics.log_loss < math.log(2) + 0.005)
    answer = matching(after.metrics.accuracy, ACCURACIES, NEAR)
    require(answer == "half")  # the explanation is written for the usual outcome
    return Trial(before, TRAIN, after, answer, setup=setup)


def final_loss(session: Session, random: Random) -> Trial:
    before, setup = _xor(session, "x, y")
    after = play(before, TRAIN)
    numbers = {"coin": math.log(2), "zero": 0.0, "half": 0.5, "quarter": 0.25}
    answer = matching(after.metrics.log_loss, numbers, 0.005)
    return Trial(before, TRAIN, after, answer, numbers=numbers, setup=setup)


def _best_accuracy(session: Session) -> float:
    """Try a line in every direction, cutting at every point."""
    train, best = session.data.train, 0.0
    for angle in np.linspace(0, 2 * np.pi, 72, endpoint=False):
        scores = train.design[:, 1:] @ np.array([np.cos(angle), np.sin(angle)])
        false_rate, true_rate = Metrics(scores, train.labels, 0.5).roc()
        best = max(best, (1 + float((true_rate - false_rate).max())) / 2)  # equal classes
    return best


def best_line(session: Session, random: Random) -> Trial:
    sign = random.choice((-1, 1))
    before, setup = _xor(session, "x, y", f"/weights {2 * sign} {2 * sign}", "/bias 0")
    after, best = play(before, "/bias -2"), _best_accuracy(before)
    answer = matching(best, ACCURACIES, NEAR)
    require(answer == matching(after.metrics.accuracy, ACCURACIES, NEAR))
    return Trial(before, "/bias -2", after, answer, {"best": percent(best)}, setup=setup)


def new_terms(session: Session, random: Random) -> Trial:
    terms, added = random.choice(
        [("x, y, x:y", "x·y"), ("x, y, x^2, y^2", "x² and y²"), ("x, y, x^3, y^3", "x³ and y³")]
    )
    before, setup = _xor(session, terms)
    require(before.metrics.accuracy < 0.7)
    after = play(before, TRAIN)
    answer = matching(after.metrics.accuracy, ACCURACIES, NEAR)
    require(answer != "three_quarters")
    return Trial(before, TRAIN, after, answer, {"added": added}, setup=setup)


def product_weight(session: Session, random: Random) -> Trial:
    before, setup = _xor(session, "x, y, x:y")
    require(not before.weights[3])
    after = play(before, TRAIN)
    bias, x, y, product = after.weights.tolist()
    sizes = {"product_up": product, "product_down": -product, "both": min(x, y), "bias": bias}
    first, second = sorted(sizes, key=sizes.__getitem__, reverse=True)[:2]
    require(sizes[first] > 2 * abs(sizes[second]))
    return Trial(before, TRAIN, after, first, setup=setup)


KINDS: tuple[Kind, ...] = (trained_line, final_loss, best_line, new_terms, product_weight)
