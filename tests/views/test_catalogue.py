import io
import pickle
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from bot.plots.chart import Dots, Label, Line
from bot.plots.render import render
from bot.views.catalogue import VIEWS
from engine.errors import Refusal

STATES = [
    (),
    ("/surface", "/noise 1", "/threshold 1", "/probability 2 -2"),
    ("/noise 0", "/threshold 0", "/bias 0", "/weights 0 0"),
    ("/dataset xor holdout:0.3", "/features x*y", "/lr 3", *["/train 200"] * 10),
    ("/dataset hours", "/fit", "/predict 1e6"),
    ("/dataset tumours", "/fit"),
    ("/dataset cancer", "/features mean radius, mean area, worst area", "/train 5"),
    ("/dataset penguins", "/train 20", "/predict bill_length_mm=90, flipper_length_mm=0"),
    ("/dataset penguins", "/features island", "/train 20", "/predict Dream"),
    ("/dataset penguins", "/target positive:Adelie", "/features sex*body_mass_g", "/fit"),
    ("/dataset digits holdout:0.2", "/train 3"),
    *[(kind, "/fit") for kind in ["timestamps", "tiny", "outlier", "constant", "names", "levels"]],
    ("timestamps", "/features when scale:false", "/train 5"),
    ("43 terms", "/fit"),
    ("20 classes", "/train 20"),
    ("large", "/train 2"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lines", STATES, ids=lambda lines: " ".join(lines)[:50])
def test_every_view_draws_or_names_other_data(session_of, lines, caplog):
    session = session_of(*lines)
    for name, view in VIEWS.items():
        try:
            picture = view.picture(session)
        except Refusal as refusal:
            lacks_fit = session.fit is None and "/fit" in str(refusal)
            lacks_fit |= "constant" in lines and "/features" in str(refusal)
            assert lacks_fit or name == "epochs" or session.data.is_softmax
            assert lacks_fit or "/dataset" in str(refusal) or "/target" in str(refusal)
            assert not view.suits(session)
            continue
        assert view.suits(session)
        sent = pickle.dumps(picture.chart)
        assert len(sent) < 1_000_000, name
        assert min(Image.open(io.BytesIO(render(pickle.loads(sent)))).size) >= 800
        assert 40 < len(picture.alt_text) <= 1024, name
        assert len(picture.caption) < 600 and "nan" not in picture.caption.split(), name
        frame = picture.chart.frame
        for mark in picture.chart.marks:
            if isinstance(mark, Dots):
                for axis, places in zip((frame.x, frame.y), mark.points.T, strict=False):
                    shares = (places - axis.low) / (axis.high - axis.low)
                    assert ((shares >= 0) & (shares <= 1)).all(), name
    assert not caplog.records


def test_views_stay_light_and_fit_a_menu():
    assert all(len(view.about) < 60 for view in VIEWS.values())
    code = "import sys, bot.views.catalogue, bot.views.animation, bot.cogs.challenge.picture;"
    code += "sys.exit(bool({'matplotlib', 'scipy', 'pandas', 'PIL'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("view", "lines", "expected"),
    [
        ("model", ["/dataset hours", "/fit"], ["2.71", "from 1.75 to 3.50"]),
        ("roc", ["/dataset hours", "/fit"], ["0.895"]),
        ("landscape", ["/dataset hours"], ["0.693", "0.401"]),
        ("landscape", [], ["keeps falling"]),
        ("sigmoid", ["/threshold 0.8"], ["z = 1.39", "0.119", "0.731"]),
        ("linear", ["/dataset tumours"], ["2.50", "untrained"]),
        ("linear", ["/dataset tumours-outliers", "/train 200"], ["3.14", "7 of 8", "8 of 8"]),
        (
            "linear",
            ["/dataset cancer holdout:0.2", "/seed 42", "/fit"],
            ["414 of", "412 of", "1.40"],
        ),
        ("confusion", ["/dataset cancer holdout:0.2", "/seed 42", "/fit"], ["105 of 114 test"]),
        ("loss", ["/dataset hours", "/lr 3", "/train 200"], ["zigzags"]),
        ("loss", ["/dataset overlap holdout:0.2", "/train 5"], ["test loss"]),
    ],
)
def test_captions_quote_the_reference_values(session_of, view, lines, expected):
    picture = VIEWS[view].picture(session_of(*lines))
    assert [text for text in expected if text not in picture.caption + picture.details] == []


def test_the_odds_ratio_and_its_interval_lie_where_the_axis_says(session_of):
    chart = VIEWS["coefficients"].picture(session_of("/dataset hours", "/fit")).chart
    dot = next(mark for mark in chart.marks if isinstance(mark, Dots))
    interval = [mark for mark in chart.marks if isinstance(mark, Line)][1]
    assert np.exp(dot.points[0, 0]) == pytest.approx(4.50, abs=0.01)
    assert np.exp(interval.points[:, 0]) == pytest.approx([1.31, 15.44], abs=0.01)
    assert all(np.exp(at) == pytest.approx(float(text)) for at, text in chart.frame.x.ticks)


def test_unfitted_weights_have_no_intervals(session_of):
    chart = VIEWS["coefficients"].picture(session_of("/dataset hours", "/train 50")).chart
    assert "95% interval" not in [key.label for key in chart.frame.legend]


def test_confusion_has_true_classes_down_and_predictions_across(session_of):
    session = session_of()
    marks = VIEWS["confusion"].picture(session).chart.marks
    cells = {mark.point: mark.text for mark in marks if isinstance(mark, Label)}
    assert cells[1, 0] == str(session.metrics.confusion.fp) != cells[0, 1]


def test_names_are_escaped_in_captions_and_plain_in_alt_text(session_of):
    picture = VIEWS["roc"].picture(session_of("names", "/train 5"))
    assert r"\*\*是\*\*" in picture.caption
    assert "**是**" in picture.alt_text
