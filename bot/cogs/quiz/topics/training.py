"""Questions about gradient descent."""

from random import Random

import numpy as np

from bot.actions import play
from bot.actions.facts.fact import require
from bot.actions.facts.weights import slopes
from bot.cogs.quiz.topics.trial import Kind, Trial, direction, matching, prepared
from engine.model import sigmoid
from engine.session import Session


def bias_step(session: Session, random: Random) -> Trial:
    require(abs(sigmoid(session.metrics.scores).mean() - session.data.train.labels.mean()) >= 0.02)
    after = play(session, "/train 1")
    return Trial(session, "/train 1", after, direction(session.weights[0], after.weights[0], 0.01))


def one_step(session: Session, random: Random) -> Trial:
    weight, slope, rate = session.weights[1], slopes(session)[1], session.learning_rate
    require(abs(rate * slope) >= 0.05)
    numbers = {
        "downhill": weight - rate * slope,
        "uphill": weight + rate * slope,
        "no_rate": weight - slope,
        "step_only": -rate * slope,
    }
    after = play(session, "/train 1")
    return Trial(session, "/train 1", after, matching(after.weights[1], numbers), numbers=numbers)


def separated(session: Session, random: Random) -> Trial:
    before, setup = prepared(session, (not session.metrics.separates, "/train 50"))
    require(before.metrics.separates and not before.metrics.errors)
    experiment = f"/train {random.choice((100, 150, 200))}"
    after = play(before, experiment)
    old, new = (float(np.abs(s.weights[1:]).max()) for s in (before, after))
    require(direction(old, new, 0.1) == "up" and after.metrics.separates)
    return Trial(before, experiment, after, "up", setup=setup)


def long_run(session: Session, random: Random) -> Trial:
    """Where does the loss end? Asked only where it has levelled off well clear of 0."""
    after = play(session, "/train 200")
    old, new = session.metrics.log_loss, after.metrics.log_loss
    require(old - new >= 0.05 and new >= 0.15 and after.metrics.errors >= 3)
    require((np.diff([point.loss for point in after.run]) < 1e-9).all())
    require(abs(new - play(after, "/train 200").metrics.log_loss) < 0.02)
    return Trial(session, "/train 200", after, "floor")


def large_rate(session: Session, random: Random) -> Trial:
    """Asked only where a large step overshoots, which the class cannot see beforehand."""
    before, setup = prepared(session, (session.learning_rate != 3, "/lr 3"))
    require(not before.epoch and not before.fit)
    after = play(before, "/train 20")
    changes = np.diff([point.loss for point in after.run])
    require(np.count_nonzero(changes > 0.01) >= 3 and np.count_nonzero(changes < -0.01) >= 3)
    return Trial(before, "/train 20", after, "zigzag", setup=setup)


def small_rate(session: Session, random: Random) -> Trial:
    before, setup = prepared(session, (session.learning_rate != 0.1, "/lr 0.1"))
    slow, fast = play(before, "/train 1"), play(before, "/lr 0.2", "/train 1")
    step, longer = (s.weights[1] - before.weights[1] for s in (slow, fast))
    require(abs(step) >= 0.005)
    answer = matching(longer / step, {"twice": 2, "same": 1, "half": 0.5})
    values = {"slow": f"{abs(step):.4f}", "fast": f"{abs(longer):.4f}"}
    return Trial(before, "/train 1", slow, answer, values, setup=setup)


KINDS: tuple[Kind, ...] = (bias_step, one_step, separated, long_run, large_rate, small_rate)
