import numpy as np
import pytest

from bot.actions import play
from bot.plots import theme
from bot.plots.chart import Areas, Dots, Label, Line
from bot.views.coefficients import coefficients_picture
from engine.model import sigmoid
from tests.support.fitting import counted, session_on, u_shape


def chart_of(session, fit="/fit"):
    return coefficients_picture(play(session, fit)).chart


def marks(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def rows(chart):
    """Return each row's name, and the odds ratio at which its dot lies."""
    names = [label.text.split("\u200e")[1] for label in marks(chart, Label)]
    return dict(zip(names, (np.exp(d.points[0, 0]) for d in marks(chart, Dots)), strict=True))


def test_an_interaction_is_drawn_by_stratum_and_never_as_its_weight():
    cells = {("no", "F"): (20, 50), ("yes", "F"): (20, 60), ("no", "M"): (10, 50)}
    cells["yes", "M"] = 30, 40
    assert rows(chart_of(counted("drug sex", cells, terms="drug*sex"))) == pytest.approx(
        {
            "drug = yes vs no at sex = F": 0.75,
            "drug = yes vs no at sex = M": 12,
            "sex = M vs F at drug = no": 0.375,
            "sex = M vs F at drug = yes": 6,
        }
    )


def test_a_power_is_drawn_as_its_curve():
    age, y = u_shape()
    session = play(session_on({"age": age}, y, "age, age^2"), "/fit")
    chart = coefficients_picture(session).chart
    x, p = marks(chart, Line)[0].points.T
    assert chart.frame.x.label == "age"
    assert p == pytest.approx(sigmoid(np.vander(x, 3, increasing=True) @ session.coefficients))
    assert marks(chart, Dots)[-1].points[0] == pytest.approx([x[p.argmin()], p.min()], abs=0.2)
    assert len(marks(chart, Areas)) == 1


def test_another_columns_power_is_drawn_as_contrasts():
    age, y = u_shape()
    session = session_on({"g": ["a", "b"] * 250, "age": age}, y, "g, age, age^2")
    level, falling, rising = rows(chart_of(session)).items()
    assert level[0] == "g = b vs a"
    assert "→" in falling[0]
    assert falling[1] < 1 < rising[1]


def test_a_lone_odds_ratio_shows_what_it_comes_to_in_100_rows():
    chart = chart_of(counted("g", {"a": (10, 50), "b": (63, 90)}))
    events = [d for d in marks(chart, Dots)[1:] if d.marker.fill == theme.PINK]
    assert [len(dots.points) for dots in events] == [20, 70]
    assert events[0].points[:, 0].max() < events[1].points[:, 0].min()
    texts = [label.text for label in marks(chart, Label)][1:]
    assert texts == ["g = a", "20% y=1", "g = b", "70% y=1"]


def test_the_line_of_no_change_meets_every_row_and_no_label(session_of):
    chart = chart_of(play(session_of("/dataset admissions"), "/features sex, department"))
    tops, bottoms, _ = marks(chart, Line)[0].points[:, 1].reshape(-1, 3).T
    for row, label in enumerate(marks(chart, Label)):
        assert ((tops < row) & (row < bottoms)).any()
        is_crossed = ((tops < label.point[1] - 0.1) & (label.point[1] - 0.1 < bottoms)).any()
        assert row >= 4 or not is_crossed  # the labels of departments E and F lie far to the left
    assert row == 5 and is_crossed
