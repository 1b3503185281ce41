"""What the report says, on lopsided data where a swap or a wrong cut-off would show."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from bot.actions import play
from bot.actions.fitting import ExactFit
from bot.exports.bundle import export_files
from bot.replies.model_reply import describe
from bot.rooms.snapshots import decode, encode
from bot.wording.equations import query_answer
from bot.wording.fit_report import fit_report
from engine.errors import Refusal
from engine.exact.conclusions import completed
from engine.model import sigmoid
from engine.session import Session
from tests.support.fitting import (
    HOURS,
    PASSED,
    counted,
    named,
    random_problem,
    session_on,
    u_shape,
)

SAID = re.compile(r"(?:with|was|and|,) ([\d.,e+-]+) (?:times|for|as)[^(]*\(95% CI (\S+) to (\S+),")


def sentence(session, *lines):
    return fit_report(play(session, *lines or ["/fit"])).sentence


def said(text):
    """Return each odds ratio in a sentence, with its interval."""
    return np.array([[float(n.replace(",", "")) for n in found] for found in SAID.findall(text)])


def theirs(design, y, contrasts):
    test = sm.Logit(y, design).fit(disp=False).t_test(np.array(contrasts, float))
    return pytest.approx(np.exp(np.column_stack([test.effect, test.conf_int()])), rel=6e-3)


def model_of(session):
    return json.loads(dict(export_files(session, 1, 10**7))["model.json"])


def test_about_chooses_the_column_and_every_adjustment_is_named():
    x, y = random_problem(np.random.default_rng(1), 900, 8)
    session = session_on(named(x), y, holdout=0.2)
    text = sentence(session, "/fit about:X3 per:x5=2")
    assert text.startswith("Each 1-unit increase in x3 ")
    assert text.endswith("(n = 720) was adjusted for x0, x1, x2, x4, x5, x6 and x7.")
    assert sentence(session, "/fit per:x5=2").startswith("Each 2-unit increase in x5 ")
    assert sentence(session).startswith("Each 1-unit increase in x0 ")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("about:hourz", "Did you mean “hours”"),
        ("about:y", "y is the outcome"),
        ("about:spare", "spare is not in the model"),
        ("about:minutes", "minutes gets no weight, because it can be worked out from hours"),
        ("per:on=2", "only ever 0 or 1"),
        ("per:hours^2=2", "no odds ratio of its own"),
    ],
)
def test_a_wrong_option_is_refused(options, message):
    columns = {"hours": HOURS, "minutes": 60 * HOURS, "on": [0, 1] * 10, "spare": HOURS[::-1]}
    with pytest.raises(Refusal, match=message):
        play(session_on(columns, PASSED, "hours, minutes, on, hours^2"), f"/fit {options}")


def test_zero_and_one_are_compared_and_have_no_midpoint():
    session = play(counted("smoker", {0: (10, 100), 1: (30, 90)}), "/fit")
    assert sentence(session).startswith("Having smoker = 1 rather than 0 was associated with 4.50")
    for action in (ExactFit(), None):
        assert not re.search("unit|per 1|midpoint", describe(action, None, session).text)


def test_a_category_gives_every_level_and_its_whole_test():
    text = sentence(counted("school", {"A": (20, 50), "B": (21, 50), "C": (45, 50)}))
    assert text == (
        "Compared with school = A, the odds ratio of y=1 was 1.09 for B (95% CI 0.489 to 2.41, "
        "p = 0.839) and 13.5 for C (95% CI 4.57 to 39.9, p < 0.001). The likelihood-ratio test of "
        "school as a whole gave χ²(2) = 36.9, p < 0.001. The model (n = 150) was unadjusted."
    )


@pytest.mark.parametrize("terms", ["drug*sex", "sex, sex:drug"])
@pytest.mark.parametrize("reference", ["F", "M"])
def test_each_stratum_has_its_own_tables_odds_ratio(terms, reference):
    cells = {("no", "F"): (20, 50), ("yes", "F"): (20, 60), ("no", "M"): (10, 50)}
    cells["yes", "M"] = 30, 40
    session = counted("drug sex", cells, terms=terms, references=(("sex", reference),))
    text = sentence(session, "/fit about:drug")
    assert re.search(r"0\.750 times( the odds of y=1)? at sex = F \(95% CI 0\.344 to 1\.64", text)
    assert re.search(r"12\.0 times( the odds of y=1)? at sex = M \(95% CI 4\.43 to 32\.5", text)
    assert ("the interaction drug·sex" if "*" in terms else "sex·drug as a whole") in text
    assert "↳" not in fit_report(play(session, "/fit")).text


def test_strata_that_are_each_too_small_do_not_speak_for_no_association():
    cells = {
        (drug, sex): (events, 50) for drug, events in [("no", 18), ("yes", 27)] for sex in "FM"
    }
    session = counted("drug sex", cells, terms="drug*sex")
    assert "includes 1" not in sentence(session, "/features drug, sex", "/fit")
    assert "Every interval includes 1, and the result is inconclusive." in sentence(session)


def test_a_number_interacts_at_its_quartiles():
    x, y = random_problem(np.random.default_rng(2), 300, 2)
    x = np.exp(x / 2)
    text = sentence(session_on(named(x), y, "x0*x1"))
    quartiles = np.quantile(x[:, 1], [0.25, 0.5, 0.75])
    assert list(map(float, re.findall(r"at x1 = (\S+)", text))) == pytest.approx(quartiles, 1e-3)
    design = np.column_stack([np.ones(300), x, x.prod(axis=1)])
    assert said(text) == theirs(design, y, [[0, 1, 0, at] for at in quartiles])
    assert "the interaction x0·x1" in text


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("events", [7, 0], ids=["ordinary", "separated"])
def test_an_interaction_alone_compares_its_baseline_cell_too(events, standardize):
    cells = {("F", "no"): (20, 50), ("F", "yes"): (21, 45), ("M", "no"): (events, 30)}
    cells["M", "yes"] = 40, 52
    alone, full = (
        sentence(counted("sex drug", cells, terms=terms, standardize=standardize))
        for terms in ("sex:drug", "sex*drug")
    )
    assert "no finite" not in alone and len(said(alone)) == 2
    assert said(alone) == pytest.approx(said(full), rel=1e-2)
    if events:
        assert said(alone)[1, 0] == pytest.approx((40 / 12) / (21 / 24), rel=2e-3)


def test_a_product_that_copies_another_column_has_no_odds_ratio():
    cells = {("F", "no", 0): (20, 50), ("F", "yes", 0): (21, 45), ("M", "no", 0): (7, 30)}
    cells |= {("M", "yes", 1): (40, 52), ("F", "old", 0): (9, 30), ("M", "old", 0): (15, 30)}
    text = sentence(counted("sex drug z", cells, terms="z, sex*drug"), "/fit about:sex")
    assert "no finite odds ratio for sex = M at drug = yes" in text


def test_an_empty_cell_has_no_odds_ratio():
    cells = {(a, b): (8 + 3 * i, 30) for i, (a, b) in enumerate(["pu", "qu", "ru", "qv", "rv"])}
    text = sentence(counted("a b", cells, terms="a*b"))
    assert len(said(text)) == 2
    assert "no finite odds ratio for a = q at b = v or a = r at b = v" in text


@pytest.mark.parametrize(("sign", "verbs"), [(1, ("fell", "rose")), (-1, ("rose", "fell"))])
@pytest.mark.parametrize("per", ["", "per:5"])
def test_a_power_gives_its_shape_and_a_contrast_on_each_side(sign, verbs, per):
    age, y = u_shape(sign)
    session = play(session_on({"age": age}, y, "age, age^2"), f"/fit {per}")
    text = fit_report(session).sentence
    first, turn, second = re.search(
        r"(\w+) with age until about (\S+), and then (\w+)", text
    ).groups()
    _, slope, bend = session.coefficients
    assert (first, second) == verbs
    assert float(turn) == pytest.approx(-slope / 2 / bend, abs=0.06)
    ends = np.array(re.findall(r"from (\S+) to (\S+) \(", text), float)
    assert ends[0, 0] < ends[0, 1] <= float(turn) <= ends[1, 0] < ends[1, 1]
    assert not per or np.diff(ends).ravel().tolist() == [5, 5]
    contrasts = [[0, b - a, b * b - a * a] for a, b in ends]
    assert said(text) == theirs(np.vander(age, 3, increasing=True), y, contrasts)
    files = dict(export_files(session, 1, 10**7))
    assert all(line.endswith(b",,,,") for line in files["coefficients.csv"].splitlines()[1:])


def test_a_turn_outside_the_data_is_no_turn():
    age, y = u_shape()
    text = sentence(session_on({"age": age[age > 50]}, y[age > 50], "age^2"))
    assert "rose with age over its whole range" in text


def test_softmax_names_each_class():
    text = sentence(Session.new(), "/dataset penguins", "/fit")
    assert "3.85 times the odds of being Chinstrap rather than Adelie" in text
    assert "times the odds of being Gentoo rather than Adelie" in text
    assert text.endswith("adjusted for flipper_length_mm.")


@pytest.mark.parametrize(("rare", "intervals"), [("rare", 2), ("A first", 0)])
def test_a_rare_level_under_softmax_has_a_cure_that_works(rare, intervals):
    x, y = random_problem(np.random.default_rng(3), 200, 1, classes=3)
    groups = ["a", "b"] * 100
    groups[41] = rare
    session = play(session_on({"g": groups, **named(x)}, y), "/fit")
    report = fit_report(session)
    assert len(said(report.sentence)) == intervals
    assert "no finite odds ratio for g = " in report.sentence
    assert report.notes[0].endswith("/dataset name:current exclude:42")
    assert play(session, "/dataset current exclude:42", "/fit").fit.method == "maximum-likelihood"


def test_leaving_out_rows_is_no_cure_when_numbers_separate_too():
    session = session_on(
        {"g": ["a", "b"] * 14 + ["a", "rare"], "x": range(30)}, np.arange(30) // 10
    )
    assert fit_report(play(session, "/fit")).notes[0].endswith("/target positive:2")


@pytest.mark.parametrize(
    ("exposed", "includes_one"),
    [(15, False), (26, False), (27, True), (40, True), (53, True), (54, False), (90, False)],
)
def test_includes_one_is_judged_at_five_percent(exposed, includes_one):
    """Against 40 of 100. At 27 the p-value is just over 0.05, and at 54 just under."""
    session = play(counted("g", {"a": (40, 100), "b": (exposed, 100)}), "/fit")
    reply = describe(ExactFit(), None, session)
    assert ("consistent with no association" in reply.text) == includes_one
    assert ("No interval includes 1" in reply.picture.caption) != includes_one


def test_where_the_two_tests_disagree_the_result_is_inconclusive():
    session = play(counted("g", {"a": (39, 300), "b": (1, 38)}), "/fit")
    text = fit_report(session).sentence
    assert session.fit.cautions == ()
    assert session.fit.term_tests[0].p_value < 0.05
    assert "The interval includes 1, and the result is inconclusive." in text


def test_firths_fit_has_logistfs_interval_and_the_counts():
    session = play(counted("arm", {"placebo": (6, 30), "vaccine": (0, 30)}), "/fit")
    reply = describe(ExactFit(), None, session)
    assert "0.0618 times the odds of y=1 (95% CI 0.000465 to 0.566, p = 0.009)" in reply.text
    assert "0 of 30 rows with arm = vaccine, against 6 of the other 30" in reply.text
    assert "0.000465 to 0.566" in reply.picture.alt_text
    assert not re.search("no association|includes 1,|signs", reply.text)
    assert "interval" not in query_answer(play(session, "/predict arm=vaccine"))
    intervals = model_of(session)["fit"]["intervals"]
    assert intervals["arm[vaccine]"] == pytest.approx([-7.672990889, -0.568980863], 1e-4)


def test_firths_fit_without_profiles_has_no_interval_until_it_is_exported():
    session = play(counted("arm", {"placebo": (6, 30), "vaccine": (0, 30)}), "/fit")
    old = replace(session, fit=replace(session.fit, profiles=(), term_tests=(), cautions=None))
    reply = describe(ExactFit(), None, old)
    assert not re.search(r"CI|\(0\.", reply.text + reply.picture.alt_text)
    assert model_of(old) == model_of(session)


def test_firths_strata_do_not_depend_on_the_reference():
    """At the reference a stratum is one weight, and elsewhere it is a sum of two."""
    cells = {
        ("no", "F"): (5, 20),
        ("yes", "F"): (9, 20),
        ("no", "M"): (6, 20),
        ("yes", "M"): (0, 20),
    }
    first, second = (
        said(sentence(counted("drug sex", cells, terms="drug*sex", references=(("sex", level),))))
        for level in "FM"
    )
    assert first.shape == (2, 3)
    assert first == pytest.approx(second[::-1], rel=5e-3)


def typos(*places):
    random = np.random.default_rng(5)
    x = random.uniform(0, 10, (120, 2))
    y = (random.random(120) < sigmoid(x.sum(axis=1) - 10)).astype(int)
    for column, row in enumerate(places):
        x[row - 1, column], y[row - 1] = 90, 0
    return session_on(named(x), y, exclude=((3, 4),))


def test_following_the_advice_on_influential_rows_comes_to_an_end():
    session = play(typos(24, 70), "/fit")
    for _ in range(2):
        for line in fit_report(session).cautions:
            session = play(session, line[line.index("/dataset") :], "/fit")
    assert session.data.recipe.exclude == ((3, 4), (24, 24), (70, 70))
    assert session.fit.cautions == ()


def near_copies():
    random = np.random.default_rng(6)
    cm = random.normal(170, 10, 150).round()
    y = (random.random(150) < sigmoid((cm - 170) / 10)).astype(int)
    return session_on({"cm": cm, "inches": (cm / 2.54).round(), "z": random.normal(size=150)}, y)


def ten_rows_each():
    x, y = random_problem(np.random.default_rng(7), 400, 1, strength=0)
    return session_on({"student_id": np.arange(400) // 10, **named(x)}, y, "x0")


def straight_on_a_u():
    age, y = u_shape(turn=49)
    return session_on({"age": age}, y)


CAUTIONS = {
    "influence": (lambda: typos(24), "Row 24 alone sways this fit .* exclude:3-4, 24$"),
    "collinearity": (near_copies, r"(cm and inches|inches and cm) can each be .*/features"),
    "few-events": (
        lambda: counted("g", {"a": (3, 50), "b": (4, 50)}),
        "Only 7 rows are “y=1”, for 1 weight",
    ),
    "repeated-ids": (ten_rows_each, "student_id repeats: 400 rows share 40 IDs"),
    "curvature": (straight_on_a_u, r"The link with age is curved.* /features terms:age, age\^2$"),
}


@pytest.mark.parametrize("code", CAUTIONS)
def test_a_caution_is_one_line_and_makes_a_wide_interval_inconclusive(code):
    make, words = CAUTIONS[code]
    session = play(make(), "/fit")
    report, in_lesson = fit_report(session), describe(ExactFit(), None, session, in_lesson=True)
    (line,) = report.cautions
    assert re.match(words, line)
    assert "⚠" in report.text
    assert "⚠" not in in_lesson.text
    assert "inconclusive" in report.sentence
    assert "no association" not in describe(ExactFit(), None, session).text
    assert model_of(session)["fit"]["cautions"] == [code]


def test_the_cure_for_curvature_works_and_only_the_about_column_is_tested():
    assert play(straight_on_a_u(), "/features terms:age, age^2", "/fit").fit.cautions == ()
    age, y = u_shape()
    both = session_on({"z": np.random.default_rng(0).normal(size=len(y)), "age": age}, y)
    assert play(both, "/fit").fit.cautions == ()
    assert [c.code for c in play(both, "/fit about:age").fit.cautions] == ["curvature"]


def test_aic_is_not_comparable_once_a_term_costs_rows():
    gappy = np.where(np.arange(20) % 7 == 0, np.nan, np.arange(20) % 3)
    session = session_on({"h": HOURS, "bmi": gappy}, PASSED, exclude=((1, 2),))
    assert (
        "Gaps in bmi cost 2 rows, so this AIC cannot" in fit_report(play(session, "/fit")).details
    )
    assert "cannot be compared" not in fit_report(play(session, "/features h", "/fit")).text


def test_model_json_is_the_same_however_the_state_was_reached():
    session = play(Session.new(), "/dataset hours", "/fit about:hours")
    stored = decode(encode(session)).session(session.data)
    model = model_of(session)
    assert stored.fit == session.fit
    assert model == model_of(stored) == model_of(completed(session))
    assert model["fit"]["intervals"]["hours"] == pytest.approx(np.log([1.3131, 15.439]), 1e-3)
    assert model["fit"]["term_tests"] == {
        "hours": pytest.approx({"chi2": 11.6661, "df": 1, "p": 0.00063648}, 1e-4)
    }
    assert model_of(counted("g", {"a": (3, 9), "b": (4, 9)}))["outcome"] == "1"
    assert model_of(play(Session.new(), "/dataset penguins"))["outcome"] is None
