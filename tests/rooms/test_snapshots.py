"""format_1_snapshots.json was written by version 0.1.0, with the names and scores that it gave."""

import json
from pathlib import Path

import msgspec
import pytest

from bot.actions import play
from bot.rooms import snapshots
from engine import catalogue
from engine.exact.inference import estimates
from engine.exact.refits import with_profiles

STORED = json.loads(Path(__file__).with_name("format_1_snapshots.json").read_text())


def opened(text):
    snapshot = snapshots.decode(text)
    return snapshot.session(catalogue.load(snapshot.recipe))


def stored(name):
    return opened(json.dumps(STORED[name]["snapshot"]))


@pytest.mark.parametrize("name", STORED)
def test_a_stored_model_opens_whole_and_survives_being_stored_again(name):
    old = STORED[name]
    for session in (stored(name), opened(snapshots.encode(stored(name)))):
        assert session.data.names == old["names"]
        assert session.metrics.scores[::100].ravel() == pytest.approx(old["scores"], rel=1e-12)
        fit, run = json.loads(msgspec.json.encode([session.fit, session.run]))
        assert run == old["snapshot"]["run"]
        assert (old["snapshot"]["fit"] or {}).items() <= (fit or {}).items()


@pytest.mark.parametrize("line", ["/fit", "/features sex, sex:bill_depth_mm"])
def test_a_stored_interaction_gains_its_missing_column_when_it_is_made_anew(line):
    assert "sex[female]:bill_depth_mm" not in stored("nested").data.names
    session = play(stored("nested"), line)
    assert "sex[female]:bill_depth_mm" in opened(snapshots.encode(session)).data.names


def test_a_stored_firth_fit_has_profile_intervals_or_none():
    session = stored("firth")
    assert {(e.low, e.high, e.p_value) for e in estimates(session)} == {(None, None, None)}
    afresh = play(session, "/fit")
    for ours, theirs in zip(estimates(with_profiles(session, [])), estimates(afresh), strict=True):
        assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high))
        assert ours.low < ours.coefficient < ours.high
