"""The picture of the model itself, which follows the data."""

from bot.plots import theme
from bot.plots.chart import Chart, Key
from bot.views.curve import Curve, Scores
from bot.views.picture import Picture
from bot.views.plane import Plane, Regions
from bot.views.stage import Stage
from bot.views.surface import Surface
from bot.wording import count
from engine.session import Session


def stage_for(session: Session) -> Stage:
    data = session.data
    if len(data.columns) == 2:
        if data.is_softmax:
            return Regions(session)
        return Surface(session) if session.surface and not data.levels else Plane(session)
    return Curve(session) if len(data.columns) == 1 else Scores(session)


def model_picture(session: Session, before: Session | None = None) -> Picture:
    stage = stage_for(session)
    others, keys = [], []
    if before and before.data.columns == session.data.columns:
        others = stage.trace(before, theme.BEFORE)
        keys.append(Key("before", theme.BEFORE))
    marks = stage.scene(session, others)
    if session.query:
        marks += stage.query()
        keys.append(Key("query", theme.QUERY))
    alt_text = f"{stage.about} {count(session.metrics.errors, 'point')} wrong."
    return Picture(Chart(stage.with_keys(*keys), tuple(marks)), alt_text, stage.remark())
