"""Each key of a legend stands for the marks that it names, and for no others."""

import numpy as np
import pytest
from scipy.special import expit

from bot.actions import play
from bot.plots.chart import Areas, Contour, Dots, Line
from bot.views.epochs import epochs_picture
from bot.views.quality import confusion_picture
from tests.support.fitting import session_on

# Seven "yes" against thirteen "no", so that no swap can go unseen.
X, Z = np.linspace(-1, 3, 20), np.arange(20) * 7 % 5 - 1.0
Y = np.where(np.isin(np.arange(20), [9, 12, 14, 16, 17, 18, 19]), "yes", "no")


def legend(picture):
    return {key.label: key.style for key in picture.chart.frame.legend}


def marks(picture, *kinds):
    return [mark for mark in picture.chart.marks if isinstance(mark, kinds)]


def trained(columns, *lines):
    return play(session_on(columns, Y, standardize=False), *lines)


def hue(wash):
    """The direction in which a tint leaves white, whatever its strength."""
    ink = 1 - np.array(wash.colour[:3])
    return tuple((ink / np.linalg.norm(ink)).round(6))


@pytest.mark.parametrize(
    ("called", "cells"),
    [
        ("aaaaabbbbbbbbb", {"right": ["aa", "bb"], "wrong": ["ab"]}),
        ("aaaaaaaaaaaaaa", {"right": ["aa"], "wrong": ["ba"]}),
        ("aaaaaaaaaaabbb", {"right": ["aa", "bb"]}),
        ("bbbbbbbbbbbaaa", {"wrong": ["ab", "ba"]}),
    ],
)
def test_the_confusion_keys_name_the_cells_of_their_hue(called, cells):
    x = np.where(np.array(list(called)) == "b", 1.0, -1.0) * np.arange(1, 15)
    session = play(session_on({"x": x}, list("a" * 11 + "b" * 3), standardize=False), "/weights 1")
    picture = confusion_picture(session)
    across, down = dict(picture.chart.frame.x.ticks), dict(picture.chart.frame.y.ticks)
    named = {hue(wash): label for label, wash in legend(picture).items()}
    found = {label: [] for label in legend(picture)}
    for area in marks(picture, Areas):
        x, y = area.corners[0].mean(axis=0).round()
        if hue(area.wash) in named:
            found[named[hue(area.wash)]].append(down[y] + across[x])
    assert found == cells


def epochs_by_key(picture):
    """The epoch of each line that is drawn with a key's pen."""
    found = {label: [] for label in legend(picture) if label not in ("no", "yes")}
    for mark in marks(picture, Line, Contour):
        for label in found:
            if mark.pen == legend(picture)[label]:
                found[label].append(mark.height if isinstance(mark, Contour) else mark.points[0, 1])
    return found


@pytest.mark.parametrize(
    ("columns", "lines", "epochs"),
    [
        ({"x": X}, ["/train 1"], {"early": [0], "epoch 1": [1]}),
        ({"x": X}, ["/train 2"], {"early": [0], "later": [1], "epoch 2": [2]}),
        ({"x": X}, ["/train 9"], {"early": [0], "later": [8], "epoch 9": [9]}),
        # Zero weights have no boundary, and nor has any model at a threshold of 1.
        ({"x": X, "z": Z}, ["/train 1"], {"epoch 1": [1]}),
        ({"x": X, "z": Z}, ["/train 9"], {"early": [1], "later": [8], "epoch 9": [9]}),
        ({"x": X, "z": Z}, ["/train 9", "/threshold 1"], {}),
    ],
)
def test_the_epochs_keys_name_the_first_the_next_to_last_and_the_last_line(columns, lines, epochs):
    assert epochs_by_key(epochs_picture(trained(columns, *lines))) == epochs


def test_each_stacked_curve_is_that_of_its_epoch_and_the_later_the_darker():
    picture = epochs_picture(trained({"x": X}, "/train 60"))
    *earlier, last = lines = marks(picture, Line)
    assert last.pen == legend(picture)["epoch 60"] and last.points[0, 1] == 60
    for line in lines[1:]:
        x, epoch, p = line.points.T
        bias, slope = trained({"x": X}, f"/train {epoch[0]:.0f}").weights
        assert p == pytest.approx(expit(slope * x + bias), abs=1e-4)
    assert (np.diff([line.points[0, 1] for line in lines]) > 0).all()
    assert (np.diff([sum(line.pen.colour[:3]) for line in earlier]) < 0).all()


@pytest.mark.parametrize("columns", [{"x": X}, {"x": X, "z": Z}])
def test_the_epochs_picture_marks_each_class_as_its_key_does(columns):
    picture = epochs_picture(trained(columns, "/train 5"))
    for label in ("no", "yes"):
        key = legend(picture)[label]
        (dots,) = [m for m in marks(picture, Dots) if m.marker._replace(size=key.size) == key]
        assert dots.points[:, 0] == pytest.approx(X[label == Y])
