import re
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from bot.actions import play
from bot.reports.fit_report import MOST_CHARACTERS, fit_report, report_sentence
from engine.session import Session
from tests.support.fitting import HOURS, PASSED, named, random_problem, session_on


def fitted(*arguments, fit="/fit", **options):
    return play(session_on(*arguments, **options), fit)


def test_hours_in_full():
    session = play(Session.new(), "/dataset hours", "/fit")
    report = fit_report(session)
    assert report.attachment is None
    for figure in ("**4.50** per 1", "SE 0.629", "Deviance 16.06", "AIC 20.06", "χ²(1) = 11.7"):
        assert figure in report.text
    assert report_sentence(session) == (
        "Each 1-unit increase in hours was associated with 4.50 times the odds of pass "
        "(95% CI 1.31 to 15.4, p = 0.017)."
    )


def test_a_timestamp_gets_a_readable_step_and_per_overrides_it():
    columns = {"t": HOURS * 3600 + 1.7e9}
    assert "**1.52** per 1,000" in fit_report(fitted(columns, PASSED)).text
    assert "**4.50** per 3,600" in fit_report(fitted(columns, PASSED, fit="/fit per:t=3600")).text
    assert "**1.00042** per 1 " in fit_report(fitted(columns, PASSED, fit="/fit per:1")).text


@pytest.mark.parametrize(
    ("columns", "y", "words"),
    [
        ({"h": range(6)}, list("fffppp"), "Complete separation: h is 3 or more in every p row"),
        ({"g": list("aaabbbb")}, list("pppfpfp"), "separation: all 3 rows with g = a are p"),
        ({"a": [0, 2, 1, 3], "b": [2, 0, 3, 1]}, list("ffpp"), "a and b together split"),
        ({"h": range(9)}, list("aaabcbcbc"), "h is 2 or less in every a row"),
        ({"h": HOURS, "m": HOURS * 60}, PASSED, "Dropped m: it can be worked out from h"),
        ({"h": [*HOURS, 5000]}, [*PASSED, 1], "Row 21 is a far outlier"),
        ({"g": list("ab") * 10}, PASSED, "Reference level: g = a"),
        ({"same": [1] * 20}, PASSED, "No term varies"),
    ],
)
def test_the_cause_is_named(columns, y, words):
    assert words in fit_report(fitted(columns, y)).text


def test_no_inference_is_shown_for_l2_or_without_convergence():
    session = fitted({"h": HOURS}, PASSED)
    stuck = replace(session, fit=replace(session.fit, converged=False, standard_errors=()))
    for other, label in [(play(session, "/fit l2:1"), "L2 penalty"), (stuck, "did not converge")]:
        text = fit_report(other).text
        assert label in text
        assert not re.search(r"SE |p [=<]|CI|AIC", text)


def test_the_sentence_for_a_level_compares_it_with_the_reference():
    session = fitted({"g": list("aaaabbbb")}, list("fffpfppp"), references=(("g", "b"),))
    assert report_sentence(session).startswith(
        "Having g = a rather than b was associated with 0.111 times the odds of y = p (95% CI"
    )


@pytest.mark.parametrize(
    ("terms", "opening", "change"),
    [
        ("x0*x1", r"At x1 = (\S+), each 1-unit increase in x0", lambda at: [0, 1, 0, at]),
        ("x0, x0^2", r"An increase in x0 from (\S+) to", lambda at: [0, 1, 2 * at + 1]),
    ],
)
def test_the_sentence_is_right_for_interactions_and_powers(terms, opening, change):
    x, y = random_problem(np.random.default_rng(2), 300, 2)
    session = fitted(named(x + 5), y, terms, standardize=False)
    sentence = report_sentence(session)
    contrast = change(float(re.match(opening, sentence)[1]))
    theirs = sm.Logit(y, session.data.train.design).fit(disp=False).t_test(contrast)
    said = re.search(r"with (\S+) times .* CI (\S+) to (\S+),", sentence).groups()
    expected = np.exp([*theirs.effect, *theirs.conf_int()[0]])
    assert list(map(float, said)) == pytest.approx(expected, rel=5e-3)


def test_softmax_names_both_classes_and_the_adjustment():
    sentence = report_sentence(play(Session.new(), "/dataset penguins", "/fit"))
    assert sentence.startswith("Adjusting for flipper_length_mm, ")
    assert "3.85 times the odds of Chinstrap rather than Adelie" in sentence


@pytest.mark.parametrize("stem", ["x", "@everyone _`" * 20])
def test_a_long_report_is_attached_whole_and_names_stay_text(stem):
    x, y = random_problem(np.random.default_rng(4), 400, 43)
    columns = {f"{stem}{index}": values for index, values in enumerate(x.T)}
    report = fit_report(fitted(columns, y))
    assert len(report.text) <= MOST_CHARACTERS
    assert not re.search(r"@everyone|(?<!\\)`", report.text)
    assert all(f"\n{name} " in report.attachment[1].decode() for name in columns)
