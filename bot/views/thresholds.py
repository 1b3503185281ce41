"""What every threshold would do: the ROC and precision-recall curves."""

from collections.abc import Callable

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Chart, Dots, Frame, Key, Line, Mark
from bot.plots.theme import Wash
from bot.views.picture import Picture
from bot.views.scales import share_axis
from bot.views.stage import pairs
from bot.wording import brief, exact, named, percent, plain
from engine.arrays import Array
from engine.metrics import Metrics
from engine.session import Session

MOST_DOTTED, FINEST_STEP = 45, 1 / 1500
UNDER = Wash(theme.faded(theme.VIOLET, 0.08))
Sweep = tuple[Array, Array, tuple[float, float] | None]  # its points, its line, and where we are


def judged_on(session: Session) -> tuple[Metrics, str]:
    """Return the fairest metrics that there are, and what to call their rows."""
    test = session.test_metrics
    return (test, "test rows") if test else (session.metrics, "training rows")


def roc_picture(session: Session) -> Picture:
    metrics, rows = judged_on(session)
    zero, one = session.data.classes
    x = share_axis(f"false positive rate: {brief(zero)} called {brief(one)}")
    frame = Frame("ROC curve", x, share_axis(f"true positive rate: {brief(one)} found"))
    chart = _chart(session, frame, _roc, np.array([(0.0, 0), (1, 1)]))
    ends = metrics.auc_interval
    interval = f" (95% CI {ends[0]:.3f} to {ends[1]:.3f})" if ends else ""
    story = (
        f"On the {rows}, threshold {exact(session.threshold)} finds "
        f"{percent(metrics.confusion.recall)} of the “{named(one)}” rows and wrongly flags "
        f"{percent(metrics.confusion.false_positive_rate)} of the “{named(zero)}” rows. "
        f"The area under the curve (AUC) is {metrics.auc:.3f}{interval}."
    )
    lesson = "A new threshold slides the dot along the curve, and leaves the AUC as it is."
    return Picture(chart, f"The ROC curve. {plain(story)}", f"{story} {lesson}")


def precision_recall_picture(session: Session) -> Picture:
    metrics, rows = judged_on(session)
    one, confusion, share = session.data.classes[1], metrics.confusion, metrics.labels.mean()
    x = share_axis(f"recall: {brief(one)} found")
    frame = Frame("Precision and recall", x, share_axis("precision: flagged rows that are right"))
    chart = _chart(session, frame, _precision_recall, pairs(np.array([0, 1]), share))

    story = f"On the {rows}, threshold {exact(session.threshold)} flags"
    if confusion.precision is None:
        story += f" no row as “{named(one)}”, so recall is 0 and there is no precision."
    else:
        story += (
            f" {confusion.tp + confusion.fp:,} as “{named(one)}”: "
            f"{percent(confusion.precision)} of them rightly (precision), "
            f"which finds {percent(confusion.recall)} (recall)."
        )
    average = f"Average precision is {metrics.average_precision:.3f}; guessing gives {share:.3f}."
    return Picture(
        chart, f"The precision-recall curve. {plain(story)} {average}", f"{story} {average}"
    )


def _roc(metrics: Metrics) -> Sweep:
    points = _thinned(pairs(*metrics.roc()))
    return points, points, (metrics.confusion.false_positive_rate, metrics.confusion.recall)


def _precision_recall(metrics: Metrics) -> Sweep:
    precision, recall = metrics.precision_recall()
    points = _thinned(pairs(recall, precision))
    # Steps, since precision does not change along a straight line between two thresholds.
    steps = pairs(np.append(0, points[:, 0].repeat(2)[:-1]), points[:, 1].repeat(2))
    now = metrics.confusion
    return points, steps, None if now.precision is None else (now.recall, now.precision)


def _thinned(points: Array) -> Array:
    """Drop points that lie within half a pixel of the one before."""
    cells = np.floor(points / FINEST_STEP)
    return points.compress(np.append(np.diff(cells, axis=0).any(axis=1), True), axis=0)


def _chart(
    session: Session, frame: Frame, curve: Callable[[Metrics], Sweep], chance: Array
) -> Chart:
    metrics, rows = judged_on(session)
    points, line, now = curve(metrics)
    pen = theme.SECOND_CURVE if session.test_metrics else theme.CURVE
    marks: list[Mark] = [
        Areas(np.vstack([line, (1, 0), (0, 0)])[None], UNDER),
        Line(chance, theme.GUIDE),
    ]
    keys = [Key(rows, pen), Key("guessing", theme.GUIDE)]
    if session.test_metrics:
        keys.insert(0, Key("training rows", theme.CURVE._replace(width=2.5)))
        marks.append(Line(curve(session.metrics)[1], theme.CURVE._replace(width=2.5)))
    marks.append(Line(line, pen._replace(width=4)))
    if len(points) <= MOST_DOTTED:
        marks.append(Dots(points, theme.Marker("circle", 13, pen.colour, theme.PAPER)))
    if now:
        marks.append(Dots(np.array([now]), theme.NOW._replace(size=26)))
        keys.append(Key(f"threshold {exact(session.threshold)}", theme.NOW))
    return Chart(frame._replace(legend=tuple(keys), square=True), tuple(marks))
