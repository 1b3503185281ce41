import math

import numpy as np
import pytest

from bot.actions import play
from bot.rooms import snapshots
from engine.dataset import prepare
from engine.errors import Refusal
from engine.event import likely_event
from engine.exact.contrast import Results
from engine.exact.inference import estimates
from engine.session import Session
from engine.terms import parse_terms, term_name
from tests.support.clinic import clinic
from tests.support.fitting import session_on

COLUMNS = ["a", "b", "Größe", "log(b)", "b>1"]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("LOG( a ), ln(größe)^2", ["log(a)", "log(Größe)^2"]),
        ("a >= -1.5, größe == Weiß, b ≠ 2", ["a>=-1.5", "Größe=Weiß", "b!=2"]),
        ("a>0*b", ["a>0", "b", "a>0:b"]),
        ("(a>0):b, I(a<5)", ["a>0:b", "a<5"]),
        ('a="x, y: z", b', ['a="x, y: z"', "b"]),
        ("poly(a, b, 2)", ["a", "b", "a^2", "a:b", "b^2"]),
        ("poly(log(a),2)*b", ["log(a)", "log(a)^2", "b", "log(a):b", "log(a)^2:b"]),
        ("a:log(a), a>0:a>0", ["a:log(a)", "a>0"]),
    ],
)
def test_terms_are_named_as_typed_and_read_back(typed, names):
    terms = parse_terms(typed, COLUMNS)
    assert list(map(term_name, terms)) == names
    assert parse_terms(", ".join(names), COLUMNS) == terms


def test_a_column_with_such_a_name_stays_a_column():
    assert [term[0].column for term in parse_terms("log(b), b>1", COLUMNS)] == ["log(b)", "b>1"]


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("log(ward)", "no logarithm"),
        ("log(visits+1)", "The one logarithm"),
        ("log10(age)", "The one logarithm"),
        ("log(agee)", "Did you mean “age”"),
        ("age>200", "No row has age>200"),
        ("age>0", "Every row has age>0"),
        ("agee>3", "Did you mean “age”"),
        ("ward<north", "no order"),
        ("poly(age)", "then a degree"),
        ("poly(3)", "then a degree"),
        ("poly(age, stay, 0)", "degree runs from 1"),
        ("poly(age, stay, year, 12)", "That polynomial has 454"),
        ("poly(ward, 2)", "no powers"),
    ],
)
def test_bad_terms_are_refused_with_their_cause(terms, cause):
    with pytest.raises(Refusal, match=cause):
        clinic(terms)


def test_a_log_of_zero_names_its_rows_and_a_cure_that_works():
    session = session_on({"dose": [1, 0, 2, 3, -1, 4, 5, 6]}, [0, 1] * 4)
    with pytest.raises(Refusal, match="in rows 2 and 5") as refusal:
        play(session, "/features log(dose)")
    cure = str(refusal.value).rpartition("out: ")[2]
    assert play(session, cure, "/features log(dose)").data.rows == 6


def test_derived_terms_fit_as_columns_worked_out_by_hand_do():
    shaped = play(clinic("log(income)*visits>0, ward!=east"), "/fit")
    cells = {column.name: column.values for column in shaped.data.table.columns}
    by_hand = {"l": np.log(cells["income"]), "v": cells["visits"] > 0, "w": cells["ward"] != 0}
    plain = play(session_on(by_hand, cells["y"], "l*v, w"), "/fit")
    assert np.allclose(shaped.coefficients, plain.coefficients)
    assert np.allclose(shaped.fit.standard_errors, plain.fit.standard_errors)


@pytest.mark.parametrize(("options", "ratio"), [("", 2), ("per:10", 10), ("per:log(income)=3", 3)])
def test_a_log_is_reported_per_doubling_unless_asked(options, ratio):
    session = play(clinic("log(income), visits>0"), f"/fit {options}")
    wanted = pytest.approx(session.coefficients[1] * math.log(ratio))
    assert Results(session, session.fit).about.contrasts[0].change.log_ratio == wanted
    assert estimates(session)[1].log_ratio == wanted


def test_several_conditions_make_groups_with_their_counted_odds_ratios():
    session = play(clinic("age>40, age>60"), "/fit")
    assert list(session.data.groups["age"]) == ["age<=40", "40<age<=60", "age>60"]
    group = np.digitize(session.data.training_values("age"), [40, 60], right=True)
    shares = np.bincount(group, session.data.train.labels) / np.bincount(group)
    log_odds = np.log(shares / (1 - shares))
    found = [c.change.log_ratio for c in Results(session, session.fit).about.contrasts]
    assert np.allclose(found, log_odds[1:] - log_odds[0])


def test_a_condition_as_the_target_keeps_gaps_and_gives_nothing_away():
    stay = [1, 5, np.nan, 6, 2, 4, 7, 3]
    session = session_on({"stay": stay, "x": [3, 1, 4, 1, 5, 9, 2, 6]}, [0, 1] * 4)
    data = (cut := play(session, "/target stay > 4")).data
    assert (data.outcome, data.columns, data.read_columns) == ("stay>4", ["x"], ["stay", "x"])
    assert data.train.labels.tolist() == [0, 1, 1, 0, 0, 1, 0]
    assert data.table.names == ["stay", "x", "y"]
    assert play(cut, "/target positive:no").data.outcome == "stay<=4"
    with pytest.raises(Refusal, match="cannot also be a term"):
        play(cut, "/features x, log(stay)")


def test_every_step_of_a_recipe_is_stored():
    lines = "/target stay>4", "/dataset current where:age>25 test:year=2006", "/fit"
    session = play(clinic("log(income)*ward=north"), *lines)
    stored = snapshots.decode(snapshots.encode(session))
    assert stored.recipe == session.data.recipe
    again = stored.session(prepare(session.data.table, stored.recipe))
    assert again.test_metrics.log_loss == session.test_metrics.log_loss


def test_a_query_outside_a_new_logs_domain_is_dropped():
    asked = play(clinic("income"), "/predict -5")
    assert not play(asked, "/features log(income)").query
    with pytest.raises(Refusal, match="must be above 0"):
        play(clinic("log(income)"), "/predict 0")


def test_a_threshold_stays_with_its_outcome():
    tuned = play(Session.new(), "/threshold 0.95")
    assert play(tuned, "/dataset xor", "/features x*y").threshold == 0.95
    assert play(tuned, "/dataset hours").threshold == 0.5
    assert tuned.with_data(clinic().data, keep_weights=False).threshold == 0.5
    assert play(clinic(), "/threshold 0.9", "/target positive:0").threshold == 0.5


@pytest.mark.parametrize(
    ("event", "other"),
    [
        ("Cases", "Controls"),
        ("Case", "Healthy control"),
        ("case group", "control group"),
        ("With diabetes", "Without diabetes"),
        ("Diabetes", "Without diabetes"),
        ("Completed", "Did not complete"),
        ("Died", "Didn't die"),
        ("Passed", "did not pass"),
        ("Has cancer", "No cancer"),
        ("Complications", "No complication"),
        ("Married", "Never married"),
        ("Uniform", "Casual"),
        ("Survived", "Died"),
        ("Normal", "Abnormal"),
    ],
)
def test_the_rule_for_the_event_reads_plurals_and_other_negations(event, other):
    assert likely_event(*sorted([event, other], key=str.casefold)) == event


def test_a_log_does_not_follow_onto_data_that_it_cannot_take():
    logged = play(Session.new(), "/dataset overlap where:x>0", "/features log(x), y")
    with pytest.raises(Refusal, match="x must be above 0"):
        play(logged, "/probability -1 0")
    assert play(logged, "/dataset xor").data.names[1:] == ["x", "y"]
