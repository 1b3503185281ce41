"""The picture of the model itself, which follows the data."""

from bot.plots import theme
from bot.plots.chart import Chart, Key, Mark
from bot.views.curve import Curve, Scores
from bot.views.picture import Picture, sentences
from bot.views.plane import Plane
from bot.views.rows import ties_note
from bot.views.softmax import Curves, Regions, Strips
from bot.views.stage import QUERY, Stage, recorded, same_weights, spaced, with_legend
from bot.views.surface import Surface
from bot.wording import brief, count, escape, exact, number, term_label
from engine.session import Session

BEFORE = Key("before", theme.BEFORE)
TRAIL = Key("trail", theme.trail_pen(0.7))


def stage_for(session: Session, flat: bool = False) -> Stage:
    """Choose the picture that suits the data. With `flat`, never the surface."""
    data = session.data
    if len(data.columns) == 1:
        return Curves(session) if data.is_softmax else Curve(session)
    if len(data.columns) > 2:
        return Strips(session) if data.is_softmax else Scores(session)
    if data.is_softmax:
        return Regions(session)
    return Surface(session) if session.surface and not (flat or data.levels) else Plane(session)


def model_picture(session: Session, before: Session | None = None) -> Picture:
    """Draw the model. With `before`, also what the change from it moved."""
    stage = stage_for(session)
    behind, keys = stage.annotations()
    dashed = stage.earlier(before) if before and _has_moved(session, before) else []
    trail = _trail(stage) if before and session.epoch > before.epoch else []
    query = stage.query() if session.query else []
    keys += [key for key, marks in [(BEFORE, dashed), (TRAIL, trail), (QUERY, query)] if marks]
    marks = *behind, *stage.scene(session, trail + dashed), *stage.highlights(), *query
    asked = ", ".join(
        f"{session.data.table.short_name(name)} = {brief(session.data.table[name].label(value))}"
        for name, value in session.query[:4]
    )
    alt_text = sentences(
        stage.about,
        _summary(session),
        "A dashed line shows the model before this change." if dashed else "",
        f"A star marks the query at {asked}." if query else "",
    )
    caption = sentences(stage.remark(), stage.rows.note)
    details = sentences(stage.facts(), ties_note(session.data), escape(alt_text))
    return Picture(Chart(with_legend(stage.frame, marks, *keys), marks), alt_text, caption, details)


def _has_moved(session: Session, before: Session) -> bool:
    """Whether `before` is a different model of the same thing, which the same axes can show."""
    new, old = session.data, before.data
    comparable = (
        new.predicts_the_same(old)
        and new.classes == old.classes
        and set(new.columns) == set(old.columns)
    )
    if session.fit and not before.weights.any():
        return False  # a flat line at 0.5 would only clutter a first fit
    return comparable and (
        session.threshold != before.threshold or not same_weights(session, before)
    )


def _trail(stage: Stage) -> list[Mark]:
    _, path = recorded(stage.session)
    if not stage.trail_length or len(path) < 3:
        return []
    chosen = spaced(path, stage.trail_length + 2)[1:-1]
    return [
        mark
        for age, index in enumerate(chosen, start=1)
        for mark in stage.trace(
            stage.session.with_weights(path[index]), theme.trail_pen(age / len(chosen))
        )
    ]


def _summary(session: Session) -> str:
    data, metrics = session.data, session.metrics
    rows = count(metrics.rows, "training row" if data.test else "row")
    errors = f"{metrics.errors:,} of {rows} are misclassified"
    if data.is_softmax:
        return f"There are {len(data.classes)} classes, and {errors}."
    zero, one = map(brief, data.classes)
    slopes = zip(data.names[1:4], session.coefficients[1:4].tolist(), strict=True)
    weights = ", ".join(
        f"{number(weight)} for {brief(term_label(data, name))}" for name, weight in slopes
    )
    return (
        f"Blue circles are class “{zero}” and pink triangles class “{one}”. "
        f"The weights {'begin' if len(data.names) > 4 else 'are'} {weights}. "
        f"At threshold {exact(session.threshold)}, {errors}."
        f"{' Red rings mark errors.' if metrics.errors else ''}"
    )
