"""Questions about moving the threshold."""

from dataclasses import replace
from random import Random

import numpy as np

from bot.actions import play
from bot.actions.facts.fact import require
from bot.cogs.quiz.topics.trial import Kind, Trial, direction, matching, pick_case
from bot.wording import probability
from engine.model import logit, predict, sigmoid
from engine.session import Session

THRESHOLDS = (0.1, 0.2, 0.3, 0.7, 0.8, 0.9)


def _moved(session: Session, random: Random) -> Trial:
    """Move the threshold far enough to change some verdicts."""
    new = random.choice(THRESHOLDS)
    require(abs(new - session.threshold) >= 0.15)
    experiment = f"/threshold {new}"
    after = play(session, experiment)
    changed = np.count_nonzero(after.metrics.predictions != session.metrics.predictions)
    require(changed)
    values = {"move": "raise" if new > session.threshold else "lower", "changed": f"{changed:,}"}
    return Trial(session, experiment, after, "", values)


def trade_off(session: Session, random: Random) -> Trial:
    trial = _moved(session, random)
    old, new = session.metrics.confusion, trial.after.metrics.confusion
    require(old.fp != new.fp and old.fn != new.fn)
    return replace(trial, answer=f"{direction(old.fp, new.fp, 1)}_{direction(old.fn, new.fn, 1)}")


def false_alarms(session: Session, random: Random) -> Trial:
    trial = _moved(session, random)
    old, new = session.metrics.confusion.fp, trial.after.metrics.confusion.fp
    require(old != new)
    return replace(trial, answer=direction(old, new, 2))


def log_loss(session: Session, random: Random) -> Trial:
    trial = _moved(session, random)
    old, new = session.metrics.log_loss, trial.after.metrics.log_loss
    return replace(trial, answer=direction(old, new, 0.01))


def auc(session: Session, random: Random) -> Trial:
    trial = _moved(session, random)
    return replace(trial, answer=direction(session.metrics.auc, trial.after.metrics.auc, 0.01))


def boundary(session: Session, random: Random) -> Trial:
    trial = _moved(session, random)
    new = trial.after.threshold
    numbers = {"logit": logit(new), "threshold": new, "zero": 0.0, "sigmoid": float(sigmoid(new))}
    scores = np.linspace(-3, 3, 6001)
    first_positive = scores[predict(scores, new).argmax()]
    return replace(trial, answer=matching(first_positive, numbers, 0.002), numbers=numbers)


def one_point(session: Session, random: Random) -> Trial:
    trial, case = _moved(session, random), pick_case(session, random)
    p, thresholds = case.p(session), (session.threshold, trial.after.threshold)
    require(all(abs(p - threshold) >= 0.03 for threshold in thresholds))
    old, new = (predict(np.array([case.z(s)]), s.threshold)[0] for s in (session, trial.after))
    answer = f"{direction(p, case.p(trial.after), 0.01)}_{'stays' if old == new else 'flips'}"
    values = {**trial.values, "case": case.label, "case_p": probability(p)}
    values["side"] = "at or above" if new else "below"
    return replace(trial, answer=answer, values=values, point=case.point)


KINDS: tuple[Kind, ...] = (trade_off, false_alarms, log_loss, auc, boundary, one_point)
