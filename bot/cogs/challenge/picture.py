"""Every entry of a challenge on one anonymous plot."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from bot.plots import theme
from bot.plots.chart import Chart, Dots, Frame, Key, Line
from bot.plots.theme import Pen
from bot.views.curve import Curve
from bot.views.model import stage_for
from bot.views.picture import Picture, sentences
from bot.views.scales import number_axis
from bot.views.stage import pairs, with_legend
from bot.wording import count
from engine.arrays import Array
from engine.session import Session

TITLE = "The class's entries"
UNDERLAY = Pen(theme.YELLOW, 15)  # wide, so that the entries on top leave it in sight
BEST = Key("best weights", UNDERLAY._replace(width=10))
LEADER, WINNER = Pen(theme.faded(theme.VIOLET, 0.7), 2.5), Pen(theme.INK, 3.5)
LEADERS = 5


def challenge_picture(session: Session, entries: Sequence[Array], best: Array) -> Picture:
    """Draw each entry's line, where p = 0.5: the threshold plays no part in the log-loss.

    The entries come best first.
    """
    session = replace(session.with_weights(best), threshold=0.5, query=())
    models = [session.with_weights(np.asarray(weights)) for weights in entries]
    entered = count(len(models), "entry", "entries")
    if len(session.data.columns) > 2:
        return _ranking(session, models, entered)
    stage = stage_for(session, flat=True)
    opacity = min(0.7, max(0.14, 2.2 / np.sqrt(len(models) or 1)))
    pen = Pen(theme.faded(theme.VIOLET, opacity), 2.5 if len(models) < 60 else 1.5)
    traces = [stage.trace(model, pen) for model in models]
    # The leaders lie on the yellow band. The crowd lies under it, or it would bury the band.
    marks = [
        *chain(*traces[LEADERS:]),
        *stage.trace(session, UNDERLAY),
        *stage.dots,
        *chain(*(stage.trace(model, LEADER) for model in models[:LEADERS])),
    ]
    if models:
        marks += stage.trace(models[0], WINNER)
    keys = Key("an entry", LEADER), BEST, Key("best entry", WINNER)
    legend = *stage.rows.keys(session.data.classes), *keys
    frame = with_legend(stage.frame._replace(title=TITLE, legend=legend, bar=None), marks)
    kind = "curve" if isinstance(stage, Curve) else "boundary"
    unseen = count(traces.count([]), "entry has", "entries have")
    return Picture(
        Chart(frame, tuple(marks)),
        f"The rows, with the {kind} of each of {entered} as a thin violet line, "
        "the best entry's in black, and that of the best weights as a yellow band beneath.",
        sentences(f"{unseen} no boundary on this plot." if [] in traces else "", stage.rows.note),
    )


def _ranking(best: Session, models: list[Session], entered: str) -> Picture:
    """Over three or more columns a model is no line, so show the entries' losses in order."""
    losses = np.sort([model.metrics.log_loss for model in models])
    lowest, dot = best.metrics.log_loss, theme.Marker("circle", 14, theme.VIOLET, theme.PAPER)
    x = number_axis("rank", 1, max(2, len(models)), whole=True)
    y = number_axis("log-loss", 0, losses.max(initial=lowest))
    marks = (
        Line(pairs(np.array([x.low, x.high]), lowest), UNDERLAY),
        Dots(pairs(np.arange(1.0, len(losses) + 1), losses), dot),
    )
    return Picture(
        Chart(Frame(TITLE, x, y, (Key("an entry", dot), BEST)), marks),
        f"The log-loss of each of {entered}, in order, above a line for the best weights.",
    )
