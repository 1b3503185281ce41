"""Textbook tables, and columns that only just differ from an ordinary one."""

import numpy as np
import pytest

from tests.support.uploading import answered, cells, csv_of, question, read

TWO_BY_TWO = [["group", "died", "lived"], ["drug", 10, 90], ["placebo", 25, 75]]


@pytest.mark.parametrize("label", ["Total", "All", "合计"])
@pytest.mark.parametrize("more", [[], [["c", 30, 70], ["d", 40, 60]]])
def test_the_total_of_a_small_table_is_no_group(label, more):
    rows = [*TWO_BY_TWO, *more]
    total = [label, *(sum(row[place] for row in rows[1:]) for place in (1, 2))]
    content = csv_of([*rows, total])
    assert (
        question(content, "died", "group").answers[0].label == "Events, and lived counts the rest"
    )
    assert answered(content, "died", "group", "Events, and").data.rows == 100 * (len(rows) - 1)


def test_a_third_group_that_is_no_sum_stays():
    assert read(csv_of([*TWO_BY_TWO, ["both", 35, 160]])).rows == 3


@pytest.mark.parametrize("events", [2, 7])
def test_two_groups_are_events_out_of_trials(events):
    content = csv_of([["group", "events", "n"], ["drug", 0, 30], ["placebo", events, 30]])
    data = answered(content, "events", "group", "Events out of n").data
    assert (data.rows, data.train.labels.sum()) == (60, events)


def test_a_target_of_scores_is_not_taken_for_classes():
    content = csv_of([["dose", "dead"], *([dose, f"{3 * dose}/20"] for dose in range(1, 6))])
    assert "trials" in question(content, "dead", "dose").text


@pytest.mark.parametrize(
    ("usual", "odd", "missing"),
    [
        ([1, 2, 3, 4, 5], [-1, -1, -1, -9, -9], 5),
        (list(range(18, 60)), [99, 99, 99, 200], 3),
    ],
)
def test_a_missing_code_is_not_hidden_by_a_neighbour(usual, odd, missing):
    values = [*usual * 6, *odd]
    content = csv_of([["x", "y"], *([v, row % 7 % 2] for row, v in enumerate(values))])
    assert np.isnan(answered(content, "y", "x", "Yes").data.table["x"].values).sum() == missing


def test_a_scale_through_zero_has_no_code():
    content = csv_of([["x", "y"], *([v, v % 2] for v in list(range(-9, 30)) * 3)])
    assert not read(content)["x"].doubt


def test_a_lone_negative_is_not_yes():
    content = csv_of([["age", "test"], *([20 + n, "negative" if n % 2 else ""] for n in range(9))])
    assert set(cells(read(content)["test"])) == {"negative", None}


def test_a_case_with_a_gap_is_no_summary_by_its_name_alone():
    rows = [[f"Pupil {n}", n % 7, 20 - n, "pass" if n % 3 else "fail"] for n in range(14)]
    rows[5] = ["Count Basie", 3, "", "pass"]
    assert read(csv_of([["name", "q1", "q2", "result"], *rows])).rows == 14


def test_a_repeated_header_over_labels_is_still_the_header():
    header = ["sex", "smoke", "result"]
    rows = [["FM"[n % 2], ["yes", "no"][n % 3 % 2], ["pass", "fail"][n % 5 % 2]] for n in range(15)]
    table = read(csv_of([header, *rows, header, *rows]))
    assert (table.names, table.rows) == (header, 30)
