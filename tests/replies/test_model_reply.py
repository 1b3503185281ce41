"""What a reply says, on lopsided cases: swapping two figures must change the words."""

import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from bot.actions import parse_command, play
from bot.cogs.challenge.messages import rank
from bot.replies.details import details
from bot.replies.model_reply import describe
from bot.wording import plain, term_label
from engine.errors import Refusal
from engine.session import Session
from tests.support.fitting import session_on


def said(*lines, start=None):
    """Return the reply to the last line."""
    before, action = play(start or Session.new(), *lines[:-1]), parse_command(lines[-1])
    return plain(describe(action, before, action.apply(before)).text)


def test_false_positives_and_negatives_keep_their_places():
    x = [1] * 7 + [1] * 2 + [-1] * 11 + [-1] * 5
    y = [1] * 7 + [0] * 2 + [0] * 11 + [1] * 5
    start = session_on({"x": x}, y, standardize=False)
    assert "Accuracy 72%\nErrors 7" in said("/weights 1", start=start)
    kinds = "2 false positives, 5 false negatives, 7 true positives, 11 true negatives"
    assert kinds in details(play(start, "/weights 1"), "model").text


def test_training_and_test_figures_keep_their_places():
    lines = "/dataset imbalanced holdout:0.25", "/threshold 0"
    session = play(Session.new(), *lines)
    train, test = ((split.labels == 0).sum() for split in session.data.splits)
    text = plain(details(session, "model").text)
    assert re.search(rf"\n150 training rows\n.*\n{train} false positives, 0 false neg", text)
    assert re.search(rf"\n50 test rows\n.*\n{test} false positives, 0 false neg", text)
    assert re.search(
        rf"→ {train}\nTest log-loss .*\nTest accuracy .* → {100 - 2 * test}%\n", said(*lines)
    )


CANCER, HOLD_OUT = "/dataset cancer", "/dataset current holdout:0.3"
QUERY = "/weights 1 0", "/bias 0", "/probability 1 -2"


@pytest.mark.parametrize(
    ("lines", "words", "never"),
    [
        ([CANCER, "/fit", HOLD_OUT], "the fit was done again", "kept"),
        ([CANCER, HOLD_OUT, "/fit", "/seed 2"], "the fit was done again", "kept"),
        (["/train 5", HOLD_OUT], "they restart at 0", "kept"),
        ([HOLD_OUT], "60 rows are held out to test on.\nThe weights are kept.", "learnt"),
        ([HOLD_OUT, "/train 5", "/seed 2"], "New points. The weights are kept", "learnt"),
        (
            ["/dataset penguins holdout:0.2", "/fit", "/features bill_length_mm, sex"],
            "done again",
            "until",
        ),
        (["/dataset penguins", "/features bill_length_mm, sex"], "cost 9 more rows.", "AIC"),
        (
            ["/dataset hours exclude:1-3", "/dataset current exclude:3"],
            "row 3. Back in use: rows 1-2",
            "held",
        ),
        ([HOLD_OUT, "/dataset current holdout:0"], "No row is held out now", "Test"),
        (["/train 5", "/seed 1"], "The seed is already 1, so nothing changed", "New"),
        (["/noise 0.5"], "The points have moved", "New points"),
        (["/train 50"], "Every training point is on its own side", "would"),
        (["/train 50", "/threshold 0.999", "/train 1"], "but 0.5 would make none", "own side"),
        ([CANCER, "/train 1"], "One step, on z-scores", "∞"),
        (["/train 1"], "One step: weight", "z-scores"),
        (["/features y, x^2"], "until trained: x^2.\nRemoved: x.", "Nothing"),
        (["/features x*y", "/dataset xor"], "The terms are still x, y and x·y.", "x:y"),
        (["/dataset hours"], "z = 0·hours + 0", "kept"),
        (
            ["/dataset penguins", "/features island", "/features reference:island=Dream"],
            "island = Dream",
            "Removed",
        ),
        (
            ["/dataset penguins", "/features reference:species=Gentoo"],
            "compared with Gentoo",
            "New,",
        ),
        (["/surface"], "surface is on", "off"),
        (["/surface", "/surface"], "surface is off", "is on"),
        ([*QUERY, "/threshold 0.8"], "at p = 0.731, is now predicted blue", "still"),
        ([*QUERY, "/threshold 0.7"], "at p = 0.731, is still predicted pink", "now"),
        (
            ["/dataset hours", "/fit", "/target positive:0"],
            "Modelling fail against pass",
            "log-loss 0.401 →",
        ),
        (["/dataset hours", "/target"], "Nothing changed. Modelling pass against fail", "start"),
    ],
)
def test_a_reply_says_what_happened(lines, words, never):
    text = said(*lines)
    assert words in text and never not in text


def test_figures_are_compared_only_for_one_outcome_of_one_file():
    first = play(
        session_on({"x": range(6), "z": [0, 1, 1, 1, 1, 0]}, [0, 0, 1, 0, 1, 1]), "/train 3"
    )
    assert "→" in said("/features z", start=first)
    assert "→" not in said("/target z", start=first)
    assert "→" not in said("/target positive:0", start=first)
    data = replace(first.data, recipe=replace(first.data.recipe, upload=2))
    assert "→" not in describe(None, first, first.with_data(data, keep_weights=False)).text


def test_every_term_is_accepted_as_it_is_printed():
    rng = np.random.default_rng(0)
    columns = {"a:b": rng.normal(size=40), "x": rng.normal(size=40), "n": rng.integers(3, size=40)}
    columns["ward"] = ["A", "B, east"] * 20
    start = session_on(columns, rng.integers(2, size=40), "a:b*x^2, ward*x, C(n)")
    labels = [term_label(start.data, name) for name in start.data.names[1:]]
    assert labels[:3] == ["a:b", "x^2", "a:b·x^2"] and "ward[B, east]·x" in labels
    assert (
        play(start, "/features x", f"/features {', '.join(labels)}").data.names == start.data.names
    )
    with pytest.raises(Refusal, match="no odds ratio of its own"):
        play(start, "/fit l2:1 per:a:b·x^2=3")


def test_losses_that_print_alike_share_a_rank():
    losses = [0.3, 0.41201, 0.41204, 0.4126]
    entries = [SimpleNamespace(member=n, loss=loss) for n, loss in enumerate(losses)]
    assert rank(1, entries) == rank(2, entries)
    assert "**2 of 4**, level with 1 other, with a log-loss of 0.412" in rank(2, entries)
    assert "**4 of 4**, with a log-loss of 0.413" in rank(3, entries)
