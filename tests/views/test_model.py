import io

import numpy as np
import pytest
from PIL import Image

from bot.actions import play
from bot.cogs.challenge.picture import challenge_picture
from bot.plots import theme
from bot.plots.chart import Contour, Dots
from bot.plots.render import render
from bot.views.animation import training_animation
from bot.views.model import model_picture
from bot.views.scales import number_axis
from bot.views.stage import spaced


def legend(picture):
    return [key.label for key in picture.chart.frame.legend]


@pytest.mark.parametrize(
    ("start", "change", "key", "shown"),
    [
        ((), "/weights 2 -1", "before", True),
        ((), "/threshold 0.8", "before", True),
        ((), "/seed 4", "before", False),
        ((), "/dataset hours", "before", False),
        (("/dataset hours", "/fit"), "/threshold 0.8", "before", True),
        (("/dataset hours",), "/weights 1", "before", True),
        (("/dataset penguins", "/train 2"), "/train 20", "before", True),
        ((), "/train 50", "trail", True),
        (("/train 50",), "/threshold 0.8", "trail", False),
        ((), "/probability 0 0", "query", True),
        (("/dataset hours",), "/fit", "95% band", True),
        (("/dataset hours",), "/train 5", "95% band", False),
    ],
)
def test_the_legend_follows_the_change(session_of, start, change, key, shown):
    before = session_of(*start)
    assert (key in legend(model_picture(play(before, change), before))) == shown


def test_rings_are_on_exactly_the_errors(session_of):
    session = session_of("/dataset overlap", "/threshold 0.7")
    marks = model_picture(session).chart.marks
    (rings,) = (m for m in marks if isinstance(m, Dots) and m.marker.edge == theme.RED)
    wrong = session.metrics.predictions != session.data.train.labels
    assert np.array_equal(rings.points, session.data.train.design[wrong, 1:])


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["/threshold 0"], "predicted pink"),
        (["/threshold 1"], "predicted blue"),
        (["/weights 0 0"], "No boundary yet"),
        (["/weights 0.1 0.1", "/bias -5"], "No boundary in sight"),
        (["large"], "of 200,000 rows"),
    ],
)
def test_what_is_missing_is_explained(session_of, lines, words):
    picture = model_picture(session_of(*lines))
    assert words in picture.caption
    assert not any(isinstance(mark, Contour) for mark in picture.chart.marks)


def test_the_surface_never_slopes_away_from_the_camera(session_of):
    surface = session_of("/surface")
    for angle in np.radians(np.arange(0, 360, 15)):
        session = surface.with_weights(np.array([0, np.cos(angle), np.sin(angle)]))
        assert np.cos(angle - np.radians(model_picture(session).chart.frame.bearing)) > 0


def test_a_far_outlier_does_not_crush_the_other_rows(session_of):
    chart = model_picture(session_of("outlier")).chart
    xs = np.concatenate([m.points[:, 0] for m in chart.marks if isinstance(m, Dots)])
    assert np.ptp(np.quantile(xs, [0.05, 0.95])) > (chart.frame.x.high - chart.frame.x.low) / 4


def test_ticks_are_short_distinct_and_inside_at_any_magnitude():
    random = np.random.default_rng(0)
    for _ in range(300):
        span = 10 ** random.uniform(-12, 12)
        low = span * random.normal() * 10 ** random.uniform(-1, 8)
        axis = number_axis("x", low, low + span)
        places, texts = zip(*axis.ticks, strict=True)
        assert 2 <= len(set(texts)) == len(texts) <= 8 and max(map(len, texts)) <= 8
        assert axis.low <= places[0] < places[-1] <= axis.high


def test_frames_are_distinct_and_denser_where_the_path_moves():
    chosen = spaced(np.exp(-np.arange(201) / 20), 21)
    assert (chosen[0], chosen[-1], len(set(chosen))) == (0, 200, 21)
    assert chosen[10] < 40


@pytest.mark.parametrize(
    ("lines", "epochs", "frames"),
    [
        (["/dataset hours"], 3, 4),
        (["/weights 2 -1"], 200, 20),
        (["/surface", "/dataset xor", "/features x*y", "/noise 1", "/lr 3"], 200, 20),
        (["/dataset penguins"], 1, 2),
        (["/dataset digits holdout:0.5"], 25, 20),
    ],
)
def test_animations_loop_and_stay_small(session_of, lines, epochs, frames):
    before = session_of(*lines)
    picture = training_animation(before, before.descent(epochs))
    file = render(picture.chart)
    image = Image.open(io.BytesIO(file))
    assert (image.n_frames, image.info["loop"]) == (frames, 0) and len(file) < 1_500_000
    last = picture.chart.charts[-1].note
    assert f"epoch {epochs} " in last and f"{before.trained(epochs).metrics.log_loss:.3f}" in last


def test_a_challenge_draws_every_entry_that_has_a_line(session_of):
    entries = [*np.random.default_rng(0).normal((0, 3, 3), 0.3, (300, 3)), np.zeros(3)]
    picture = challenge_picture(session_of("/surface"), entries, np.array([0, 5.0, 5.0]))
    assert sum(isinstance(mark, Contour) for mark in picture.chart.marks) == 300 + 2  # the two best
    assert "301 entries" in picture.alt_text and "1 entry has no boundary" in picture.caption
    assert render(picture.chart).startswith(b"\x89PNG")


@pytest.mark.parametrize("terms", ["mean area", "mean area:mean radius, worst area"])
def test_a_challenge_with_no_entries_still_draws(session_of, terms):
    session = session_of("/dataset cancer", f"/features {terms}")
    picture = challenge_picture(session, [], session.weights + 1)
    assert "0 entries" in picture.alt_text and render(picture.chart).startswith(b"\x89PNG")
