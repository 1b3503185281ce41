import json
from dataclasses import replace

import numpy as np
import pytest

from bot.actions import play
from bot.rooms import snapshots
from engine import edits
from engine.dataset import prepare
from engine.errors import Refusal
from engine.session import Session
from tests.support.clinic import clinic
from tests.support.fitting import session_on


def dealt(seed):
    session = edits.with_dataset(Session.new(), "cancer")
    return edits.with_recipe(session, replace(session.data.recipe, sample=seed))


def test_a_sample_is_nine_rows_in_ten_and_outlives_other_edits():
    session = dealt(3)
    rows = session.data.train.rows
    assert len(rows) == 512
    assert not np.array_equal(rows, dealt(4).data.train.rows)
    session = edits.with_terms(session, "mean radius", None, None)
    session = edits.with_target(session, None, "benign")
    assert np.array_equal(session.data.train.rows, rows)


def test_a_sample_of_a_cloud_is_a_whole_new_cloud():
    start = Session.new()
    data = edits.with_recipe(start, replace(start.data.recipe, sample=2)).data
    assert data.rows == 200
    assert not np.allclose(data.training_values("x"), start.data.training_values("x"))


def test_where_keeps_row_numbers_and_outlives_other_options():
    session = play(clinic(), "/dataset current where:ward != EAST, age>=30")
    table = session.data.table
    wanted = np.flatnonzero((table["ward"].values > 0) & (table["age"].values >= 30))
    assert np.array_equal(session.data.train.rows, wanted)
    later = play(session, "/features income", "/dataset current holdout:0.25")
    assert later.data.rows == len(wanted)
    assert later.data.table is table
    assert play(later, "/dataset current where:none").data.rows == table.rows


def test_test_rows_by_value_and_a_holdout_end_each_other():
    session = play(clinic(), "/dataset current holdout:0.3", "/dataset current test:year>=2005")
    years = session.data.table["year"].values
    assert np.array_equal(session.data.test.rows, np.flatnonzero(years >= 2005))
    assert np.array_equal(session.data.train.rows, np.flatnonzero(years < 2005))
    assert play(session, "/fit", "/seed 7").fit
    assert play(session, "/dataset current exclude:1").data.recipe.test
    assert len(play(session, "/dataset current holdout:0.1").data.test.rows) == 30
    assert play(session, "/dataset current test:none").data.test is None


def test_dates_are_put_in_order_whether_or_not_the_day_occurs():
    days = [f"2005-01-{day:02}" for day in range(1, 30, 2)]
    session = session_on({"day": days, "x": range(15)}, np.arange(15) % 2, "x")
    for condition, rows in [(">=2005-01-21", 5), (">2005-01-21", 4), ("<2005-01-20", 10)]:
        assert play(session, f"/dataset current where:day{condition}").data.rows == rows


def test_choosing_rows_gives_up_a_reference_that_they_lack():
    session = play(clinic("ward"), "/features reference:ward=south")
    assert play(session, "/dataset current where:ward!=south").data.names[1:] == ["ward[north]"]


def test_the_event_is_found_among_the_labels_that_are_left():
    session = session_on({"x": range(30)}, ["Case", "Control", "Unknown"] * 10)
    assert play(session, "/dataset current where:y!=Unknown").data.outcome == "Case"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("where:age>200", "No row has age>200. age runs from"),
        ("where:ward=east, ward=north", "must meet every condition"),
        ("where:ward>east", "no order"),
        ("where:ward=west", "no level of ward called “west”"),
        ("where:age>old", "needs a number"),
        ("where:age>", "needs a value"),
        ("where:agee>3", "Did you mean “age”"),
        ("where:age", "not a condition"),
        ("where:30<age<50", "not a condition"),
        ("where:age>30 and age<50", "joined only by commas"),
        ("where:y=1", "Only one class"),
        ("test:year>2030", "no test rows"),
        ("test:year>1990", "no training rows"),
        ("test:year>2004 holdout:0.2", "one of the two"),
    ],
)
def test_bad_choices_of_rows_are_refused(options, cause):
    with pytest.raises(Refusal, match=cause):
        play(clinic(), f"/dataset current {options}")


def test_excluding_a_row_moves_no_other_and_keeps_the_weights():
    session = play(clinic(), "/dataset current holdout:0.3", "/train 20")
    drawn = np.sort(np.random.RandomState(1).permutation(300)[:90])
    assert np.array_equal(session.data.test.rows, drawn)
    for row in (session.data.train.rows[3], drawn[3]):
        after = play(session, f"/dataset current exclude:{row + 1}")
        for was, now in zip(session.data.splits, after.data.splits, strict=True):
            assert np.array_equal(now.rows, was.rows[was.rows != row])
        assert np.allclose(after.coefficients, session.coefficients)


def test_a_model_of_format_1_keeps_the_test_rows_that_it_had():
    session = play(clinic(), "/dataset current holdout:0.3 exclude:1-10")
    fields = json.loads(snapshots.encode(session))
    del fields["format"], fields["recipe"]["undrawn"]
    stored = snapshots.decode(json.dumps(fields))
    old = stored.session(prepare(session.data.table, stored.recipe))
    drawn = np.sort(np.random.RandomState(1).permutation(290)[:87]) + 10
    assert np.array_equal(old.data.test.rows, drawn)
    one_more = play(old, f"/dataset current exclude:1-10, {drawn[0] + 1}")
    assert np.array_equal(one_more.data.test.rows, drawn[1:])


def test_a_holdout_is_a_share_of_the_rows_in_use_when_it_is_drawn():
    session = play(clinic(), "/dataset current exclude:1-100", "/dataset current holdout:0.3")
    assert len(session.data.test.rows) == len(play(session, "/seed 2").data.test.rows) == 60
    plain = play(clinic(), "/dataset current holdout:0.3")
    cleared = play(session, "/dataset current exclude:none")
    assert np.array_equal(cleared.data.test.rows, plain.data.test.rows)
