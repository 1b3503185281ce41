"""The start and the results of a challenge, as messages."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.actions.action import WEIGHT
from bot.cogs.challenge.picture import challenge_picture
from bot.cogs.challenge.queries import Challenge, Entry
from bot.replies.model_reply import describe
from bot.replies.reply import Reply
from bot.wording import count, exact, lines, loss
from bot.wording.controls import Button, control
from bot.wording.equations import short_equation
from engine.arrays import Array, Indices
from engine.model import gradient, log_loss
from engine.session import Session


def challenge_start(start: Session) -> Reply:
    rules = lines(
        "Press **Start**, move your own copy's weights by tap, and **Submit**. "
        "Your best entry counts.",
        "-# Staff end it with another `/class` mode, which shows every entry, with no names.",
    )
    reply = describe(None, None, start, rules, figures=["log-loss"])
    rows = [[Button("Start", control("enter"), "success")]]
    return replace(reply, heading="### Challenge: the lowest log-loss, by hand", rows=rows)


def challenge_results(challenge: Challenge, entries: Sequence[Entry]) -> Reply:
    start, train = challenge.start, challenge.start.data.train
    best = start.with_weights(best_within(train.design, train.labels, WEIGHT.high))
    losses = [entry.loss for entry in entries]
    summary = "Nobody entered."
    if len(losses) == 1:
        summary = f"**1 entry**, with a log-loss of **{loss(losses[0])}**."
    elif losses:
        summary = (
            f"**{count(len(losses), 'entry', 'entries')}**. The lowest log-loss is "
            f"**{loss(losses[0])}** and the median is {loss(statistics.median(losses))}."
        )
    picture = challenge_picture(start, [entry.weights for entry in entries], best.weights)
    text = lines(
        f"{summary} Everyone started from {loss(start.metrics.log_loss)}.",
        f"The best weights within ±{exact(WEIGHT.high)} reach **{loss(best.metrics.log_loss)}**:",
        short_equation(best, as_set=True),
        picture.caption,
    )
    rows = [[Button("My rank", control("rank", challenge.id), "primary")]]
    return Reply(text, picture, rows, heading="### Challenge results")


def best_within(design: Array, labels: Indices, limit: float) -> Array:
    """Return the two-class weights of least log-loss with each weight within ±limit."""
    from scipy.optimize import minimize  # slow to load, and seldom needed

    sizes = np.abs(design).max(axis=0).clip(min=1)  # the search needs columns of like size
    columns = design / sizes
    best = minimize(
        lambda weights: log_loss(columns @ weights, labels),
        np.zeros(len(sizes)),
        jac=lambda weights: gradient(columns, labels, weights),
        bounds=[(-limit * size, limit * size) for size in sizes],
        method="L-BFGS-B",
        tol=0,
    )
    return np.asarray(np.clip(best.x / sizes, -limit, limit))


def rank(member: int, entries: Sequence[Entry]) -> str:
    own = next((entry.loss for entry in entries if entry.member == member), None)
    if own is None:
        return "You have no entry in that challenge."
    # Losses that are printed alike share a rank, or the order would look arbitrary.
    others = [entry.loss for entry in entries if loss(entry.loss) != loss(own)]
    place = 1 + sum(other < own for other in others)
    ties = len(entries) - len(others) - 1
    tied = f", level with {count(ties, 'other')}" if ties else ""
    return f"Your rank is **{place} of {len(entries)}**{tied}, with a log-loss of {loss(own)}."
