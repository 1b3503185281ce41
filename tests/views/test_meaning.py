"""Where a picture puts things, on lopsided cases."""

import numpy as np
import pytest
from scipy.special import expit

from bot.actions import play
from bot.cogs.challenge import picture as challenge
from bot.plots import theme
from bot.plots.chart import Areas, Contour, Dots, Label
from bot.views.model import model_picture
from bot.views.quality import calibration_picture, confusion_picture
from engine.session import Session
from tests.support.fitting import session_on


def marks(picture, kind):
    return [mark for mark in picture.chart.marks if isinstance(mark, kind)]


def by_hand(x, y, *lines):
    return play(session_on({"x": x}, y, standardize=False), *lines)


def test_each_confusion_cell_holds_its_own_count_and_name():
    x = [1] * 7 + [1] * 2 + [-1] * 11 + [-1] * 5
    y = ["yes"] * 7 + ["no"] * 2 + ["no"] * 11 + ["yes"] * 5
    picture = confusion_picture(by_hand(x, y, "/weights 1"))
    frame = picture.chart.frame
    assert (frame.x.label, frame.y.label) == ("predicted class", "true class")
    cells = {}
    for label in marks(picture, Label):
        called, truth = (
            dict(a.ticks)[round(at)] for a, at in zip((frame.x, frame.y), label.point, strict=True)
        )
        cells.setdefault((truth, called), set()).add(label.text)
    assert cells == {
        ("no", "no"): {"11", "true negatives", "84.6% of the row"},
        ("no", "yes"): {"2", "false positives", "15.4% of the row"},
        ("yes", "no"): {"5", "false negatives", "41.7% of the row"},
        ("yes", "yes"): {"7", "true positives", "58.3% of the row"},
    }
    for area in marks(picture, Areas):
        called, truth = area.corners[0].mean(axis=0).round()
        red, green = area.wash.colour[:2]
        assert (green > red) == (called == truth)
    for text in (picture.caption, picture.alt_text):
        assert "2 false positives are really “no”, and 5 false negatives are really “yes”" in text


def test_calibration_puts_the_prediction_across_and_the_truth_up():
    y = [1] * 6 + [0] * 24 + [1] * 4 + [0] * 6
    picture = calibration_picture(by_hand([0] * 30 + [2] * 10, y, "/weights 1"))
    frame = picture.chart.frame
    assert "predicted" in frame.x.label and "really" in frame.y.label
    points = np.vstack([dots.points for dots in marks(picture, Dots)])
    np.testing.assert_allclose(points, [(0.5, 0.2), (expit(2), 0.4)])
    assert "highest (10 rows) p averages 0.881, and 40% really are" in picture.caption


def test_a_rare_event_fills_the_calibration_plot():
    random = np.random.default_rng(0)
    x = random.normal(size=3000)
    picture = calibration_picture(by_hand(x, random.random(3000) < expit(x - 4.5), "/fit"))
    points = np.vstack([dots.points for dots in marks(picture, Dots)])
    x_axis, y_axis = picture.chart.frame.x, picture.chart.frame.y
    assert len(points) == 10 and x_axis[1:] == y_axis[1:]
    assert 0.7 * x_axis.high < points.max() < x_axis.high < 0.1


@pytest.mark.parametrize(("terms", "place"), [("x", [-1.5]), ("y", [0.5]), ("y, x", [-1.5, 0.5])])
def test_the_star_stands_at_the_columns_in_use(terms, place):
    picture = model_picture(play(Session.new(), f"/features {terms}", "/probability -1.5 0.5"))
    (star,) = [dots for dots in marks(picture, Dots) if dots.marker == theme.QUERY]
    assert star.points[0, : len(place)].tolist() == place


def test_the_best_entries_lie_on_top_of_the_best_weights():
    best = play(Session.new(), "/dataset overlap", "/fit")
    entries = [best.weights + np.array([n / 100, 0, 0]) for n in range(40)]
    lines = marks(challenge.challenge_picture(best, entries, best.weights), Contour)
    pens = [line.pen for line in lines]
    above = lines[pens.index(challenge.UNDERLAY) + 1 :]
    shifts = [line.field.values.mean() - best.weights[0] for line in above]
    assert shifts == pytest.approx([0, 0.01, 0.02, 0.03, 0.04, 0], abs=1e-9)
    assert above[-1].pen == challenge.WINNER
