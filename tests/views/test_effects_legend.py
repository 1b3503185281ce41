"""Each key of the effects picture leads to the marks of the group that it names."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from bot.actions import play
from bot.plots.chart import Areas, Dots, Line
from bot.views.catalogue import VIEWS
from tests.support.study import studied

# Rows and log-odds. No two of these agree: the alphabet, the sizes, the heights, the reference.
WARDS = {"a": (40, 0.5), "b": (300, 1.5), "c": (700, -2.0), "d": (150, -0.7), "e": (450, 2.6)}
DRAWN = ["d", "b", "c", "e"]  # the reference first, and not the rarest


def lopsided():
    random = np.random.default_rng(0)
    sizes, heights = zip(*WARDS.values(), strict=True)
    ward, height = np.repeat(list(WARDS), sizes), np.repeat(heights, sizes)
    age = random.uniform(20, 80, len(ward)).round()
    arm = random.choice(["drug", "placebo"], len(ward), p=[0.8, 0.2])
    z = height * (1 + (age - 50) / 90) + (age - 50) / 25 - (arm == "drug")
    y = np.where(z > random.logistic(size=len(z)), "home", "stay")
    return pd.DataFrame({"age": age, "ward": ward, "arm": arm, "y": y})


def effects(frame, terms, about, **settings):
    session = studied(frame, terms, references=(("ward", "d"),), **settings)
    return VIEWS["effects"].picture(play(session, f"/fit about:{about}"))


def their_fit(frame, formula):
    events = frame.assign(y=(frame.y == "home").astype(int))
    return smf.glm(f"y ~ {formula}", events, family=sm.families.Binomial()).fit(tol=1e-12)


def predicted(model, **columns):
    """Return p, and the two ends of its interval."""
    table = model.get_prediction(pd.DataFrame(columns)).summary_frame()
    return table[["mean", "mean_ci_lower", "mean_ci_upper"]].to_numpy().T


def only(picture, kind, matches):
    (mark,) = (m for m in picture.chart.marks if isinstance(m, kind) and matches(m))
    return mark


@pytest.mark.parametrize("terms", ["age, ward", "age*ward"])
def test_a_key_has_the_pen_of_its_own_group_s_curve_and_the_hue_of_its_band(terms):
    frame = lopsided()
    picture = effects(frame, terms, "age", positive="home")
    model = their_fit(frame, terms.replace(",", " +"))
    *keys, last = picture.chart.frame.legend
    assert [key.label for key in keys] == [f"ward = {ward}" for ward in DRAWN]
    assert len({key.style.dashes for key in keys}) == len(keys)  # for those who see no hue
    assert (last.label, picture.chart.frame.y.label) == ("95% band", "probability of home")
    assert len(picture.chart.marks) == 2 * len(keys)
    assert "1 rarer group is not drawn" in picture.caption
    for ward, (label, pen) in zip(DRAWN, keys, strict=True):
        ages, heights = only(picture, Line, lambda m, pen=pen: m.pen == pen).points.T
        p, low, high = predicted(model, age=ages, ward=ward)
        assert heights == pytest.approx(p, abs=1e-6)
        band = only(picture, Areas, lambda m, pen=pen: m.wash.colour[:3] == pen.colour[:3])
        assert band.corners[0, :, 1] == pytest.approx([*low, *high[::-1]], abs=1e-6)
        assert f"{label}: {p[0]:.3f} at the left, {p[-1]:.3f} at the right." in picture.alt_text


def test_a_key_has_the_marker_of_its_own_group_s_dots_and_the_hue_of_their_intervals():
    frame = lopsided()
    picture = effects(frame, "arm, ward", "arm", positive="home")
    model = their_fit(frame, "arm + ward")
    *keys, last = picture.chart.frame.legend
    assert [key.label for key in keys] == [f"ward = {ward}" for ward in DRAWN]
    assert len({key.style.shape for key in keys}) == len(keys)
    assert last.label == "95% interval" and len(picture.chart.marks) == 2 * len(keys)
    arms = dict(picture.chart.frame.x.ticks)
    for ward, (_, marker) in zip(DRAWN, keys, strict=True):
        places, heights = only(picture, Dots, lambda m, own=marker: m.marker == own).points.T
        p, *ends = predicted(model, arm=[arms[round(at)] for at in places], ward=ward)
        assert heights == pytest.approx(p, abs=1e-6)
        bars = only(picture, Line, lambda m, own=marker: m.pen.colour == own.fill).points
        xs, ys = bars[~np.isnan(bars[:, 0])].T
        assert xs == pytest.approx(places.repeat(2))
        assert ys == pytest.approx(np.column_stack(ends).ravel(), abs=1e-6)


def test_under_softmax_a_key_has_the_pen_of_its_own_class():
    frame = lopsided().query("y == 'home' and ward in ('b', 'c', 'e')")
    frame = frame[["age"]].assign(y=frame.ward)
    session = play(studied(frame, "age", reference_class="c"), "/fit")
    picture = VIEWS["effects"].picture(session)
    model = sm.MNLogit(frame.y, sm.add_constant(frame.age)).fit(disp=0)
    *keys, _ = picture.chart.frame.legend
    assert [key.label for key in keys] == ["c", "b", "e"]
    for label, pen in keys:
        ages, heights = only(picture, Line, lambda m, pen=pen: m.pen == pen).points.T
        theirs = model.predict(sm.add_constant(ages))[:, "bce".index(label)]
        assert heights == pytest.approx(theirs, abs=1e-6)
