"""Least squares beside the logistic model."""

from dataclasses import replace

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Chart, Frame, Key, Line, Mark
from bot.plots.theme import Pen, Wash
from bot.views.curve import Curve
from bot.views.picture import Picture, sentences
from bot.views.plane import Plane
from bot.views.rows import rows_of
from bot.views.scales import number_axis, share_axis
from bot.views.stage import boxes, pairs, with_legend
from bot.wording import brief, named, percent, two_places
from engine.arrays import Array
from engine.model import least_squares, logit, sigmoid
from engine.session import Session

STRAIGHT = Pen(theme.GREEN, 5)
OUT_OF_RANGE = Wash(theme.faded(theme.RED, 0.08))
IMPOSSIBLE = Key("not a probability", OUT_OF_RANGE)
LINE_WRONG = Key("wrong by least squares", theme.error_ring(12))
Drawing = tuple[Frame, list[Mark], str]  # the words say where the boundaries are


def linear_picture(session: Session) -> Picture:
    data = session.data
    if data.recipe.standardize:
        weights = least_squares(data.train.design, data.train.labels)
    else:  # on z-scores, since raw columns can differ in size by more than a solver can bear
        scaled = least_squares(data.z_scores.apply(data.train.design), data.train.labels)
        weights = data.z_scores.to_data_units(scaled)
    outputs = data.train.design @ weights
    # "output ≥ threshold" is "output - threshold ≥ 0": a score that can be judged like any other.
    weights[0] -= session.threshold
    line = replace(session.with_weights(weights), threshold=0.5)

    draw = {1: _along_one_column, 2: _on_the_plane}.get(len(data.columns), _output_by_output)
    frame, marks, boundaries = draw(session, line)
    keys = *rows_of(data).keys(data.classes), *frame.legend, LINE_WRONG
    frame = frame._replace(title="Least squares and logistic regression", legend=keys, bar=None)
    story = (
        f"Least squares gets {_right(line)}; the logistic model gets {_right(session)}. "
        f"The line's outputs run from {two_places(outputs.min())} to {two_places(outputs.max())}"
    )
    strays = outputs.min() < 0 or outputs.max() > 1
    story += ", but a probability cannot leave 0 to 1." if strays else "."
    prompt = "The logistic model is untrained: run `/train epochs:200` or `/fit`, then look again."
    is_trained = session.epoch or session.fit
    caption = sentences(boundaries, story, "" if is_trained else prompt, rows_of(data).note)
    alt_text = f"A least-squares fit and the logistic model on the same rows. {story}"
    return Picture(Chart(with_legend(frame, marks), tuple(marks)), alt_text, caption)


def _right(session: Session) -> str:
    train, test = session.metrics, session.test_metrics
    text = f"{train.rows - train.errors:,} of {train.rows:,} right ({percent(train.accuracy)}"
    return text + (f"; test {percent(test.accuracy)})" if test else ")")


def _along_one_column(session: Session, line: Session) -> Drawing:
    stage = Curve(session)
    scores, margins = stage.scores(session), stage.scores(line)
    outputs = margins + session.threshold
    low, high = np.clip([outputs.min(), outputs.max()], (-0.7, 1.15), (-0.15, 1.7))
    y = number_axis(f"prediction of {brief(session.data.classes[1])}", low, high, 0.02)
    x, cut = stage.frame.x, logit(session.threshold)
    marks: list[Mark] = [
        Areas(boxes(x.low, np.array([-9, 1]), x.high, np.array([0, 9])), OUT_OF_RANGE),
        stage.level(session.threshold, theme.THRESHOLD),
        Line(stage.line(outputs), STRAIGHT),
        Line(stage.line(sigmoid(scores)), theme.CURVE),
    ]
    keys = [Key("logistic", theme.CURVE), Key("least squares", STRAIGHT), IMPOSSIBLE]
    words = ""
    if stage.is_numeric:
        marks.insert(2, stage.boundary(scores, cut, theme.BOUNDARY))
        marks.insert(3, stage.boundary(margins, 0, Pen(theme.GREEN, 3.5, (4, 5))))
        keys[1:1] = [Key("logistic boundary", theme.BOUNDARY)]
        keys[3:3] = [Key("line’s boundary", Pen(theme.GREEN, 3.5, (4, 5)))]
        words = (
            f"On {named(stage.column)}, the least-squares boundary is "
            f"{_where(stage, stage.crossings(margins, 0))} and the logistic one is "
            f"{_where(stage, stage.crossings(scores, cut))}."
        )
    return stage.frame._replace(y=y, legend=tuple(keys)), marks + stage.judged(line), words


def _where(stage: Curve, places: Array) -> str:
    values = np.interp(places[:3], stage.places, stage.values).tolist()
    return "at " + " and ".join(map(stage.scale.write, values)) if values else "not on the plot"


def _on_the_plane(session: Session, line: Session) -> Drawing:
    stage = Plane(session)
    dashed = STRAIGHT._replace(dashes=(14, 9))
    logistic, straight = stage.trace(session, theme.BOUNDARY), stage.trace(line, dashed)
    keys = Key("logistic", theme.BOUNDARY), Key("least squares", dashed)
    words = sentences(
        "The logistic boundary is not on the plot." if not logistic else "",
        "The least-squares boundary is not on the plot." if not straight else "",
    )
    frame = stage.frame._replace(legend=keys, grid=True)
    return frame, [*stage.judged(line), *logistic, *straight], words


def _output_by_output(session: Session, line: Session) -> Drawing:
    rows, threshold = rows_of(session.data), session.threshold
    points = pairs(rows.design @ line.weights + threshold, sigmoid(rows.design @ session.weights))
    x = number_axis("least-squares output", min(points[:, 0].min(), 0), max(points[:, 0].max(), 1))
    marks: list[Mark] = [
        Areas(boxes(np.array([x.low, 1]), -1, np.array([0, x.high]), 2), OUT_OF_RANGE),
        Line(pairs(np.array([x.low, x.high]), threshold), theme.BOUNDARY),
        Line(pairs(threshold, np.array([-1, 2])), STRAIGHT),
        *rows.judged(points, line),
    ]
    keys = Key("logistic boundary", theme.BOUNDARY), Key("least-squares boundary", STRAIGHT)
    return Frame("", x, share_axis("logistic probability"), (*keys, IMPOSSIBLE)), marks, ""
