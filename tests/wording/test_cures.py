"""A caution's cure must be one that would help."""

import numpy as np

from bot.actions import play
from bot.wording.fit_report import fit_report
from tests.support.fitting import session_on


def report(values, labels, terms="a"):
    return fit_report(play(session_on({"a": np.array(values, float)}, list(labels), terms), "/fit"))


def test_two_mistyped_rows_are_both_named_and_not_taken_for_a_curve():
    random = np.random.default_rng(3)
    hours = random.uniform(0, 10, 120).round(1)
    passed = (random.random(120) < 1 / (1 + np.exp(5 - hours))).astype(int)
    hours[[1, 7]], passed[[1, 7]] = (550, 480), 0
    told = report(hours, passed)
    assert "Rows 2 and 8" in told.notes[0] and "exclude:2, 8" in told.notes[0]
    assert told.cautions and not any("^2" in line for line in told.cautions)


def test_a_bend_over_a_few_codes_is_cured_by_categories():
    labels = [int(n % 10 < share) for share in (2, 8, 3) for n in range(60)]
    (caution,) = report(np.repeat([1, 2, 3], 60), labels).cautions
    assert caution.endswith("/features terms:C(a)")


def test_one_category_cannot_be_cut_down_with_features():
    labels = [int(n < events) for events in (4, 6, 7) for n in range(30)]
    (caution,) = report(np.repeat([1, 2, 3], 30), labels, "C(a)").cautions
    assert "Merge" in caution and "/features" not in caution
