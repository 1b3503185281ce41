import re
from dataclasses import replace

import numpy as np
import pytest

from bot.actions import play
from bot.wording.fit_report import fit_report
from engine.session import Session
from tests.support.fitting import HOURS, PASSED, named, random_problem, session_on


def fitted(*arguments, fit="/fit", **options):
    return play(session_on(*arguments, **options), fit)


def test_hours_in_full():
    session = play(Session.new(), "/dataset hours", "/fit")
    report = fit_report(session)
    assert report.attachment is None
    for figure in ("**4.50** per 1", "SE 0.629", "Deviance 16.06", "AIC 20.06", "χ²(1) = 11.7"):
        assert figure in report.details
    assert report.sentence == (
        "Each 1-unit increase in hours was associated with 4.50 times the odds of passing "
        "(95% CI 1.31 to 15.4, p = 0.017). The model (n = 20) was unadjusted."
    )


def test_a_timestamp_gets_a_readable_step_and_per_overrides_it():
    columns = {"t": HOURS * 3600 + 1.7e9}
    assert "**1.52** per 1,000" in fit_report(fitted(columns, PASSED)).details
    assert (
        "**4.50** per 3,600" in fit_report(fitted(columns, PASSED, fit="/fit per:t=3600")).details
    )
    assert "**1.00042** per 1 " in fit_report(fitted(columns, PASSED, fit="/fit per:1")).details


@pytest.mark.parametrize(
    ("columns", "y", "words"),
    [
        (
            {"h": range(6)},
            list("fffppp"),
            "h is 3 or more in 3 of 3 “p” rows, and 2 or less in the other 3",
        ),
        (
            {"g": list("aaabbbb")},
            list("pppfpfp"),
            "“p” occurs in 3 of 3 rows with g = a, against 2 of the other 4",
        ),
        ({"a": [0, 2, 1, 3], "b": [2, 0, 3, 1]}, list("ffpp"), "a and b together split"),
        ({"h": range(9)}, list("aaabcbcbc"), "h is 2 or less in 3 of 3 “a” rows"),
        ({"h": HOURS, "m": HOURS * 60}, PASSED, "Dropped m: it can be worked out from h"),
        ({"h": [*HOURS, 5000]}, [*PASSED, 1], "Row 21 is a far outlier"),
        ({"g": list("ab") * 10}, PASSED, "g = b rather than a"),
        ({"same": [1] * 20}, PASSED, "No term varies"),
    ],
)
def test_the_cause_is_named(columns, y, words):
    assert words in fit_report(fitted(columns, y)).text


def test_no_inference_is_shown_for_l2_or_without_convergence():
    session = fitted({"h": HOURS}, PASSED)
    stuck = replace(session, fit=replace(session.fit, converged=False, standard_errors=()))
    for other, label in [(play(session, "/fit l2:1"), "L2 penalty"), (stuck, "did not converge")]:
        text = fit_report(other).text + fit_report(other).details
        assert label in text
        assert not re.search(r"SE |p [=<]|CI|AIC", text)


@pytest.mark.parametrize("stem", ["x", "@everyone _`" * 20])
def test_a_long_report_is_attached_whole_and_names_stay_text(stem):
    x, y = random_problem(np.random.default_rng(4), 400, 43)
    columns = {f"{stem}{index}": values for index, values in enumerate(x.T)}
    report = fit_report(fitted(columns, y))
    assert len(report.text) < 2800 and len(report.details) < 2000
    assert not re.search(r"@everyone|(?<!\\)`", report.text + report.details)
    assert all(f"\n{name} " in report.attachment[1].decode() for name in columns)


def test_lesser_notes_do_not_crowd_a_caution_out_of_the_message():
    x, y = random_problem(np.random.default_rng(4), 120, 8)
    x[range(8), range(8)] = 900
    x[range(8, 16), range(8)] = 1000
    y[:16] = np.tile(np.arange(8) % 2, 2)
    report = fit_report(fitted(named(x), y, fit="/fit l2:1"))
    assert len(report.notes) > 5
    assert f"⚠ {report.cautions[0]}" in report.text
