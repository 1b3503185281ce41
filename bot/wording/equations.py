"""A model's equation, and its arithmetic for one point or one step."""

from collections.abc import Collection

from bot.wording import (
    MINUS,
    count,
    equals,
    equals_probability,
    exact,
    factor,
    named,
    number,
    odds,
    probability,
    term_label,
    weighted_sum,
)
from engine import query
from engine.errors import listed
from engine.exact.inference import probability_interval
from engine.model import class_probabilities, gradient, predict, sigmoid
from engine.session import Session

MOST_TERMS_SHOWN = 6
MOST_HELD_NAMED = 30
MOST_TERMS_IN_SHORT, MOST_WORDS_IN_SHORT = 4, 6
MOST_TERMS_IN_FULL = 30


def short_equation(session: Session, as_set: bool = False) -> str:
    """Write z in a line or two. `as_set` gives the weights that /weights and the taps move."""
    data = session.data
    if data.is_softmax:
        return f"Softmax: {len(data.classes)} classes, each with its own z"
    terms = _terms(session, MOST_TERMS_IN_SHORT)
    while len(terms) > 1 and len(" ".join(terms).split()) > MOST_WORDS_IN_SHORT:
        terms.pop()
    if as_set and data.recipe.standardize:
        return f"On z-scores: z = {weighted_sum(session.weights.tolist(), terms)}"
    return _score(session, terms)


def equation(session: Session) -> str:
    """Write the model in the data's units and as training sees it, and its rule."""
    data, terms = session.data, _terms(session, MOST_TERMS_IN_FULL)
    if data.is_softmax:
        return _softmax_equations(session, terms)
    text = _score(session, terms)
    if data.recipe.standardize and session.weights.any():
        trained = weighted_sum(session.weights.tolist(), terms)
        text += f"\nStandardised, as training sees it: z = {trained}"
    event, threshold = named(data.classes[1]), exact(session.threshold)
    return f"{text}\nIt predicts {event} when the probability σ(z) is at least {threshold}."


def _terms(session: Session, most: int) -> list[str]:
    return [named(term_label(session.data, name)) for name in session.data.names[1 : most + 1]]


def _score(session: Session, terms: list[str]) -> str:
    if len(session.weights) > 3 and not session.weights.any():
        return f"z = 0, as all {len(session.weights) - 1} weights are 0"
    return f"z = {weighted_sum(session.tidy_coefficients.tolist(), terms)}"


def _softmax_equations(session: Session, terms: list[str]) -> str:
    reference, *others = map(named, session.data.classes)
    rule = f"The probabilities are softmax(z), with z({reference}) = 0. The likeliest is predicted."
    size = len(session.data.features)
    if len(others) * size > MOST_TERMS_IN_FULL:
        return f"Each class has its own z, of {count(size, 'term')}: `/export` has them.\n{rule}"
    columns = zip(others, session.tidy_coefficients.T.tolist(), strict=True)
    return "\n".join([*(f"z({other}) = {weighted_sum(w, terms)}" for other, w in columns), rule])


def step_arithmetic(before: Session, after: Session) -> str:
    """Show one epoch of full-batch descent, weight by weight."""
    data, rate = before.data, exact(before.learning_rate)
    slopes = gradient(data.train.design, data.train.labels, before.weights).round(12)  # not 2e-18
    old, new, whose = before.weights, after.weights, ""
    if data.is_softmax:
        old, new, slopes = old[:, 0], new[:, 0], slopes[:, 0]
        whose = f" for {named(data.classes[1])}"
    labels = ["b", *(f"w{index}" for index in range(1, len(old)))]
    rows = [
        f"{labels[i]}: {number(old[i], 4)} {MINUS} {rate} × {factor(slopes[i], 4)} "
        f"= **{number(new[i], 4)}**"
        for i in [*range(1, min(len(old), 4)), 0]
    ]
    scale = ", on z-scores" if data.recipe.standardize else ""
    return "\n".join([f"One step{whose}{scale}: weight {MINUS} learning rate × gradient", *rows])


def query_answer(
    session: Session, solved: bool = False, given: Collection[str] | None = None
) -> str:
    """Work out the session's query point: z, the odds, p and the verdict."""
    data, point = session.data, session.query
    scores = session.scores_at(point)
    verdict = named(data.classes[int(predict(scores, session.threshold)[0])])
    interval = probability_interval(session, data.design_of(point))

    def chance(label: str, p: float, *index: int) -> str:
        text = f"p({named(label)}) **{equals_probability(p)}**"
        if interval is None:
            return text
        low, high = (probability(float(end[0, *index])) for end in interval)
        return f"{text} (95% interval {low} to {high})"

    if data.is_softmax:
        chances = class_probabilities(scores)[0]
        ranked = chances.argsort()[::-1][:MOST_TERMS_SHOWN]
        working = "\n".join(chance(data.classes[k], chances[k], k) for k in ranked)
    else:
        z = float(scores[0]) if abs(scores[0]) > 1e-9 else 0.0
        p = chance(data.classes[1], float(sigmoid(z)))
        working = f"z = {number(z)} → odds e^z {equals(odds(z))} → {p}"
    short = data.table.short_name
    if solved:
        ((column, value),) = point
        reached = f"{named(short(column))} = {number(value, 4)}"
        heading = f"That probability is reached at **{reached}**."
        ending = []
    else:
        given = data.columns if given is None else given
        values = [
            f"{named(short(c))} = {named(data.table[c].label(value))}"
            for c, value in point
            if c in given
        ]
        more = ", …" if len(values) > MOST_TERMS_SHOWN else ""
        heading = f"At {', '.join(values[:MOST_TERMS_SHOWN])}{more}:"
        ending = [f"The model predicts **{verdict}**.", *filter(None, [_held_note(session, given)])]
    return "\n".join([heading, working, *ending, *_range_notes(session)])


def _held_note(session: Session, given: Collection[str]) -> str:
    """State the values that /predict chose for the columns that it was not given."""
    data = session.data
    held = [
        f"{named(data.table.short_name(name))} = {named(data.table[name].label(value))}"
        for name, value in session.query
        if name not in given
    ]
    return f"Held at typical values: {listed(held, MOST_HELD_NAMED)}." if held else ""


def _range_notes(session: Session) -> list[str]:
    short = session.data.table.short_name
    return [
        f"This is outside the data, where {named(short(column))} runs from {number(low, 4)} to "
        f"{number(high, 4)}. The model is guessing that its pattern carries on."
        for column, low, high in query.outside_range(session.data, session.query)[:2]
    ]
