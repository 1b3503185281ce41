"""What a fit means in probabilities: p along one column, and the average marginal effects."""

import numpy as np

from bot.views.curves import curve_name, draw_curves, holding
from bot.views.picture import Picture, sentences
from bot.wording import count, escape, lines, named, probability, ratios
from bot.wording.description import moved_by, points, points_interval
from bot.wording.sentence import outcome_in_words
from engine.dataset import Dataset
from engine.description import levels_of
from engine.errors import Refusal, listed
from engine.exact.comparisons import strata
from engine.exact.contrast import Effect, Results
from engine.exact.curves import MOST_CURVES, FittedCurves, effect_curves
from engine.exact.marginal import Marginal, marginal_effects
from engine.exact.penalties import asked_l2
from engine.session import Session

MOST_SPOKEN = 3


def has_a_column(session: Session) -> None:
    if session.fit and len(session.fit.dropped) == len(session.data.features):
        raise Refusal("No term of this fit has a weight. Choose other columns with /features.")


def effects_picture(session: Session) -> Picture:
    assert session.fit
    results = Results(session, session.fit)
    data, effect = session.data, results.about
    assert effect
    short = data.table.short_name(effect.column)
    drawing = draw_curves(results, effect, "What the fit predicts", split=True)
    found, marginals = drawing.found, marginal_effects(results)
    caption = lines(
        _on_average(data, effect, [m for m in marginals if m.column == effect.column]),
        sentences(escape(holding(data, found)), _left_out(found), _band(results, found)),
        _another(results, effect),
    )
    ends = [
        f"{curve_name(data, curve) or 'p'}: {probability(curve.p[0])} at the left, "
        f"{probability(curve.p[-1])} at the right."
        for curve in found.curves[:MOST_CURVES]
    ]
    about = f"The fitted {drawing.chart.frame.y.label} against {short}."
    details = lines(_predictions(results, effect), _every_marginal(data, marginals))
    return Picture(drawing.chart, sentences(about, *ends, holding(data, found)), caption, details)


def _on_average(data: Dataset, effect: Effect, marginals: list[Marginal]) -> str:
    if not marginals:
        return ""
    name, first = f"**{named(data.table.short_name(effect.column))}**", marginals[0]
    spoken = sorted(marginals, key=lambda m: -abs(m.change))[:MOST_SPOKEN]
    spoken = [m for m in marginals if m in spoken]
    if data.is_softmax:
        largest = max(marginals, key=lambda m: abs(m.change))
        changes = [
            f"{points(m.per_step)} for {named(m.outcome)}" for m in spoken if m.name == largest.name
        ]
        return (
            f"For {name}, {escape(moved_by(largest))}, the probability changes on average, "
            f"in percentage points, by {listed(changes)}."
        )
    whose = f"the probability of {escape(outcome_in_words(data, first.outcome))}"
    if len(marginals) > 1:
        changes = [f"{points(m.per_step)} for {named(m.level or '')}" for m in spoken]
        more = f" (the largest of {len(marginals)})" if len(marginals) > len(spoken) else ""
        return (
            f"For {name}, against {named(first.reference or '')}, {whose} differs on average, "
            f"in percentage points, by {listed(changes)}{more}."
        )
    size = f"**{points(first.per_step)} percentage points**"
    if first.interval:
        size += f" (95% CI {points_interval(first)})"
    if first.level is not None:
        return f"For {name}, {escape(moved_by(first))}, {whose} differs on average by {size}."
    turns = any(shape.turns for shape in effect.shapes.values())
    return sentences(
        f"On average, {whose} changes by {size} {moved_by(first)} of {name}.",
        "The curve turns, so rises and falls partly cancel." if turns else "",
        "That leaves out the jump." if effect.column in data.conditions else "",
    )


def _left_out(found: FittedCurves) -> str:
    if not found.left_out:
        return ""
    return f"{count(found.left_out, 'rarer group is', 'rarer groups are')} not drawn."


def _band(results: Results, found: FittedCurves) -> str:
    """Say why there is no band, if there is none."""
    if found.curves[0].band:
        return "Intervals are in Details." if len(found.curves) > MOST_CURVES else ""
    if asked_l2(results.fit, len(results.session.data.classes)):
        return "No band: an L2 penalty shrinks the weights on purpose."
    if results.fit.separation != "none":
        return "No band: the usual one misleads on separated data."
    return "No band: the fit did not settle."


def _another(results: Results, effect: Effect) -> str:
    others = [column for column in results.columns if column != effect.column]
    if not others or results.fit.about:
        return ""
    return "-# `/fit` with `about` draws another column."


def _predictions(results: Results, effect: Effect) -> str:
    """List p at each level, or at the quartiles of a number."""
    data, column = results.session.data, effect.column
    values = list(levels_of(data, column).values()) or [at[0][1] for at in strata(data, [column])]
    found = effect_curves(results, effect, np.array(values))
    rows = []
    for curve in found.curves:
        for index, value in enumerate(values):
            where = ratios.place(data, ((column, value), *curve.group))
            whose = f", {named(data.classes[curve.outcome])}" if data.is_softmax else ""
            ends = [probability(end[index]) for end in curve.band or ()]
            band = f" ({' to '.join(ends)})" if ends else ""
            rows.append(f"- {escape(where)}{whose}: {probability(curve.p[index])}{band}")
    title = "**Fitted p**"
    if found.curves[0].band:
        title += ", with 95% intervals built on the log-odds"
    return lines(f"{title}. {escape(holding(data, found, len(found.held)))}".strip(), *rows)


def _every_marginal(data: Dataset, marginals: list[Marginal]) -> str:
    rows = []
    for marginal in marginals:
        name = f"{named(data.table.short_name(marginal.column))}, {escape(moved_by(marginal))}"
        whose = f", {named(marginal.outcome)}" if data.is_softmax else ""
        interval = f" ({points_interval(marginal)})" if marginal.interval else ""
        rows.append(f"- {name}{whose}: {points(marginal.per_step)}{interval}")
    return lines(
        "**Average marginal effects**, in percentage points: the mean change in p over the "
        f"{'training ' if data.test else ''}rows, each with its other columns as they are. "
        "They are associations, not causes.",
        *rows,
    )
