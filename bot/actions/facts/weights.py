"""Facts about the weights, and what they make of one example."""

import math

import numpy as np

from bot.actions.facts.fact import Fact, only_if, plain_columns, require, two_classes
from bot.wording import (
    equals_probability,
    factor,
    loss,
    named,
    number,
    odds,
    probability,
    term_label,
    weighted_sum,
)
from engine.arrays import Array
from engine.errors import listed
from engine.model import class_probabilities, gradient, log_loss, logit, predict, sigmoid
from engine.session import Session

TELLING_PROBABILITY = 0.75  # p, 1 − p, the odds and z all differ here
MOST_TERMS_WRITTEN = 3


def example_row(session: Session) -> int:
    """Choose a training row whose numbers are worth working through."""
    scores = session.metrics.scores
    p = class_probabilities(scores).max(axis=1) if scores.ndim == 2 else sigmoid(scores)
    return int(np.abs(p - TELLING_PROBABILITY).argmin())


def _example(session: Session) -> Array:
    """Return one row of X: the query point's if there is one, or else a training row's."""
    if session.query:
        return session.data.design_of(session.query)
    return session.data.train.design[[example_row(session)]]


def _row_name(session: Session) -> str:
    return f"row {session.data.train.rows[example_row(session)] + 1}"


def _z(session: Session) -> float:
    return float((_example(session) @ session.weights)[0])


def _p(session: Session) -> str:
    return "p " + equals_probability(float(sigmoid(_z(session))))


def _on_z_scores(session: Session) -> str:
    """What must follow a weight that is not in the data's own units."""
    return " (on z-scores)" if session.data.recipe.standardize else ""


def _equation(session: Session) -> str:
    data = session.data
    terms = [named(term_label(data, name)) for name in data.names[1 : MOST_TERMS_WRITTEN + 1]]
    return f"z = {weighted_sum(session.weights.tolist(), terms)}{_on_z_scores(session)}"


def _working(session: Session) -> str:
    values = _example(session)[0, 1 : MOST_TERMS_WRITTEN + 1].tolist()
    products = weighted_sum(session.weights.tolist(), list(map(factor, values)), " × ")
    return f"z = {products} = {number(_z(session))}"


def _query(session: Session) -> str:
    def written(column: str, value: float) -> str:
        data = session.data
        return named(data.table[column].label(value)) if column in data.levels else number(value)

    values = [f"{named(column)} = {written(column, value)}" for column, value in session.query]
    return listed(values, most=MOST_TERMS_WRITTEN)


def _shares(session: Session) -> str:
    shares = class_probabilities(_example(session) @ session.weights)[0]
    ranked = np.argsort(-shares)
    classes = session.data.classes
    return listed([f"{probability(shares[k])} for “{named(classes[k])}”" for k in ranked], most=3)


def _likeliest_odds(session: Session) -> str:
    shares = class_probabilities(_example(session) @ session.weights)[0]
    p = float(shares.max())
    require(p < 0.999)
    return (
        f"p = {probability(p)} for “{named(session.data.classes[shares.argmax()])}”, which is odds "
        f"of {odds(logit(p))} against all the other classes, and log-odds of {number(logit(p))}"
    )


def _row_loss(session: Session) -> str:
    row, metrics = [example_row(session)], session.metrics
    cost = log_loss(metrics.scores[row], metrics.labels[row])
    truth = named(session.data.classes[metrics.labels[row][0]])
    return (
        f"{_row_name(session)} is “{truth}”, and the model gives that a probability of "
        f"{probability(math.exp(-cost))}, so the row costs {loss(cost)}"
    )


def slopes(session: Session) -> Array:
    """Return the gradient, rounded so that at the exact fit it reads 0, not 3e-18."""
    train = session.data.train
    return gradient(train.design, train.labels, session.weights).round(9)


def _first(values: Array) -> float:
    """Pick the first term's number. Under softmax it is class 1's."""
    return float(np.ravel(values[1])[0])


def _step(session: Session) -> str:
    weight, slope = _first(session.weights), _first(slopes(session))
    rate = session.learning_rate
    return f"{number(weight)} − {rate:g} × {factor(slope)} = {number(weight - rate * slope)}"


def _crossing(session: Session, p: float) -> str:
    bias, slope = session.coefficients.tolist()
    require(slope and 0 < p < 1)
    return number((logit(p) - bias) / slope)


FACTS: dict[str, Fact] = {
    "example": lambda s: "the query point" if s.query else _row_name(s),
    "verdict": lambda s: named(s.data.classes[predict(_example(s) @ s.weights, s.threshold)[0]]),
    "shares": _shares,
    "row_loss": _row_loss,
    "on_z_scores": _on_z_scores,
    "w1": lambda s: number(_first(s.weights)),
    "standardized_w1": lambda s: number(_first(s.standardized_coefficients)),
    "b": lambda s: number(np.ravel(s.weights)[0]),
    "gradient_w1": lambda s: number(_first(slopes(s))),
    "step_w1": _step,
    "largest_weight": lambda s: number(np.abs(s.weights[1:]).max()),
    **only_if(lambda s: plain_columns(s) == 2, {"height": _p}),
    **only_if(lambda s: s.query, {"query": _query}),
    **only_if(
        lambda s: s.data.is_softmax, {"softmax_shares": _shares, "likeliest_odds": _likeliest_odds}
    ),
    **only_if(
        two_classes,
        {
            "equation": _equation,
            "working": _working,
            "z": lambda s: number(_z(s)),
            "odds": lambda s: odds(_z(s)),
            "p": _p,
            "p_of_b": lambda s: "p " + equals_probability(float(sigmoid(s.weights[0]))),
            "last_weight": lambda s: number(s.weights[-1]),
            "gradient_b": lambda s: number(slopes(s)[0]),
            "mean_p": lambda s: probability(sigmoid(s.metrics.scores).mean()),
            "coefficient": lambda s: number(s.coefficients[1]),
            "penalty_w1": lambda s: number(s.standardized_coefficients[1] ** 2 / 2),
            "odds_ratio": lambda s: odds(s.coefficients[1]),
        },
    ),
    **only_if(
        lambda s: plain_columns(s) == 1,
        {
            "midpoint": lambda s: _crossing(s, 0.5),
            "boundary": lambda s: _crossing(s, s.threshold),
        },
    ),
}
