"""Facts about the weights, and what they make of one example."""

import math

import numpy as np

from bot.actions.facts.fact import Fact, plain_columns, require, two_classes
from bot.wording import (
    equals,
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


def _scores(session: Session) -> Array:
    return _example(session) @ session.weights


def _z(session: Session) -> float:
    return float(_scores(session)[0])


def _p_equals(p: float) -> str:
    return f"p {equals(probability(p))}"


def exp(log_odds: float) -> float:
    return math.exp(log_odds) if log_odds < 709 else math.inf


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
    shares = class_probabilities(_scores(session))[0]
    ranked = np.argsort(-shares)
    classes = session.data.classes
    return listed([f"{probability(shares[k])} for “{named(classes[k])}”" for k in ranked], most=3)


def _likeliest_odds(session: Session) -> str:
    shares = class_probabilities(_scores(session))[0]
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


def _crossing(session: Session, p: float) -> float:
    require(plain_columns(session) == 1)
    bias, slope = session.coefficients.tolist()
    require(slope and 0 < p < 1)
    return float((logit(p) - bias) / slope)


FACTS = {
    "example": Fact(lambda s: "the query point" if s.query else _row_name(s)),
    "verdict": Fact(lambda s: s.data.classes[predict(_scores(s), s.threshold)[0]], named),
    "shares": Fact(_shares),
    "row_loss": Fact(_row_loss),
    "on_z_scores": Fact(_on_z_scores),
    "w1": Fact(lambda s: _first(s.weights), number),
    "standardized_w1": Fact(lambda s: _first(s.standardized_coefficients), number),
    "b": Fact(lambda s: np.ravel(s.weights)[0], number),
    "gradient_w1": Fact(lambda s: _first(slopes(s)), number),
    "step_w1": Fact(_step),
    "next_w1": Fact(lambda s: _first(s.weights - s.learning_rate * slopes(s)), number),
    "largest_weight": Fact(lambda s: np.abs(s.weights[1:]).max(), number),
    "query": Fact(_query, needs=lambda s: s.query),
    "softmax_shares": Fact(_shares, needs=lambda s: not two_classes(s)),
    "likeliest_odds": Fact(_likeliest_odds, needs=lambda s: not two_classes(s)),
    "equation": Fact(_equation, needs=two_classes),
    "working": Fact(_working, needs=two_classes),
    "z": Fact(_z, number, two_classes),
    "odds": Fact(_z, odds, two_classes, exp),
    "p": Fact(lambda s: sigmoid(_z(s)), _p_equals, two_classes),
    "cost_if_positive": Fact(lambda s: np.logaddexp(0, -_z(s)), number, two_classes),
    "height": Fact(lambda s: sigmoid(_z(s)), _p_equals, lambda s: plain_columns(s) == 2),
    "p_of_b": Fact(lambda s: sigmoid(s.weights[0]), _p_equals, two_classes),
    "last_weight": Fact(lambda s: s.weights[-1], number, two_classes),
    "gradient_b": Fact(lambda s: slopes(s)[0], number, two_classes),
    "mean_p": Fact(lambda s: sigmoid(s.metrics.scores).mean(), probability, two_classes),
    "coefficient": Fact(lambda s: s.coefficients[1], number, two_classes),
    "penalty_w1": Fact(lambda s: s.standardized_coefficients[1] ** 2 / 2, number, two_classes),
    "odds_ratio": Fact(lambda s: s.coefficients[1], odds, two_classes, exp),
    "midpoint": Fact(lambda s: _crossing(s, 0.5), number),
    "boundary": Fact(lambda s: _crossing(s, s.threshold), number),
}
