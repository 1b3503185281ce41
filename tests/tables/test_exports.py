"""Files as survey tools, gradebooks and spreadsheets write them, and their awkward siblings."""

import io
import pickle

import numpy as np
import pytest
import xlsxwriter

from bot.tables.asking import next_question
from bot.tables.choosing import offers
from bot.tables.questions import Unclear
from engine.errors import Refusal
from engine.identifiers import repeated_ids
from engine.terms import parse_terms
from tests.support.uploading import answered, cells, csv_of, question, read, upload

HOURS = [2.5, 7, 4, 9.5, 1, 6, 3.5, 8, 5, 0.5, 6.5, 4.5]
PASSED = [0, 1, 1, 1, 0, 0, 0, 1, 1, 0, 1, 1]
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Io", "Jo", "Kit", "Lu"]
GROUPS = ["north"] * 6 + ["south"] * 6
HEADER = ["name", "group", "hours", "passed"]
ROWS = [list(row) for row in zip(NAMES, GROUPS, HOURS, PASSED, strict=True)]


def beside_an_outcome(values):
    return csv_of([["x", "y"], *([value, row % 3 % 2] for row, value in enumerate(values))])


# Rule 1: a row that does not fit its columns is not a case.

NO_CASES = {
    "second header": {0: ["", "Response", "Open-Ended Response", "Response"]},
    "question text": {0: ["Your name", "Where do you live?", "Hours a week", "Did you pass?"]},
    "points possible": {0: ["    Points Possible", "", "10.00", "1.00"]},
    "out of, in German": {0: ["Mögliche Punkte", "", "10", "1"]},
    "average": {12: ["Overall average", "", "4.83", "0.58"]},
    "average on top": {0: ["Average", "", "4.83", "0.58"]},
    "average in the second column": {12: ["", "Group average", "4.83", "0.58"]},
    "average in Chinese": {12: ["平均", "", "4.83", "0.58"]},
    "total in Chinese": {12: ["合计", "", "58", "7"]},
    "min and max": {12: ["Min", "", "0.5", "0"], 13: ["Max", "", "9.5", "1"]},
    "subtotals": {
        6: ["", "north Total", 30, 3],
        13: ["", "south Total", 28, 4],
        14: ["", "Grand Total", 58, 7],
    },
    "subtotals with their group": {6: ["Total", "north", 30, 3], 13: ["Total", "south", 28, 4]},
    "subtotals with no label": {6: ["", "", 30, 3], 13: ["", "", 28, 4]},
    "headings": {0: ["Morning class"], 7: ["Evening class"]},
    "short total": {12: ["Total", "", 58]},
}


@pytest.mark.parametrize("kind", NO_CASES)
@pytest.mark.parametrize("line_end", ["\n", ",\n"])
def test_a_row_that_is_no_case_is_skipped_and_named_and_can_come_back(kind, line_end):
    rows = list(ROWS)
    for place, row in NO_CASES[kind].items():
        rows.insert(place, row)
    text = csv_of([HEADER, *rows]).replace("\n", line_end)
    choice = upload(text, "passed", "group, hours")
    table = choice.data.table
    assert (cells(table["hours"]), table.names) == (HOURS, HEADER)
    assert all(f"{place + 2} (“" in table.notes[0] for place in NO_CASES[kind])
    assert read(text, offers(choice)[0].hints).rows == len(rows)


@pytest.mark.parametrize("columns", [[0, 1, 2, 3], [0, 2, 3]])
@pytest.mark.parametrize(
    "names", [("Min", "Max"), ("Max", "Min"), ("Sum", "Count"), ("Total", "Mean")]
)
@pytest.mark.parametrize("places", [(10, 11), (0, 1), (9, 3)])
def test_people_are_not_skipped_for_their_names(names, places, columns):
    rows = [list(row) for row in ROWS]
    for place, name in zip(places, names, strict=True):
        rows[place][0] = name
    assert read(csv_of([[row[c] for c in columns] for row in [HEADER, *rows]])).rows == 12


def test_labels_that_sound_like_figures_are_categories():
    ratings = ["Average", "Good", "Above average", "Poor", "Total knee", "Good"] * 2
    rows = [[rating, *row[1:]] for rating, row in zip(ratings, ROWS, strict=True)]
    rows[0][1] = ""
    assert read(csv_of([HEADER, *rows])).rows == 12


def test_a_first_row_with_gaps_and_a_rare_label_is_a_case():
    assert read(csv_of([HEADER, ["Zed", "west", "", 1], *ROWS])).rows == 13


@pytest.mark.parametrize("label", ["Points Possible", "Max points", "Out of"])
def test_full_marks_are_no_student_even_with_no_cell_left_blank(label):
    rows = [[row[0], *row[2:]] for row in [HEADER, [label, "", 10, 1], *ROWS]]
    assert cells(read(csv_of(rows))["hours"]) == HOURS


def test_a_footnote_may_hold_commas():
    assert read(csv_of([HEADER, *ROWS]) + "Source: Ann, Bo, Cy, Di, Ed\n").rows == 12


def test_question_text_tells_apart_two_questions_with_one_number():
    head = [["ID", "Q1", "Q1", "Q2", "Q3"], ["Name", "Group", "Hours", "Passed?", "Again?"]]
    table = read(csv_of(head + [[*row, n % 2] for n, row in enumerate(ROWS)]))
    assert table.names == ["ID", "Group", "Hours", "Q2", "Q3"]


def test_a_second_header_names_the_options_of_a_question():
    head = [["ID", "How do you travel?", "", "Joined?"], ["", "Bus", "Bike", "Response"]]
    rows = [
        [n + 100, "Bus" * (n % 2), "Bike" * (n % 3 == 0), ["No", "Yes"][n // 7]] for n in range(12)
    ]
    table = read(csv_of(head + rows))
    assert table.names == ["ID", "Bus", "Bike", "Joined?"]
    assert cells(table["Bus"]) == ["no", "yes"] * 6


# Rule 2: what could be read in two ways is asked.

SCALE = [1, 2, 3, 4, 5] * 4


@pytest.mark.parametrize(
    ("others", "codes"),
    [
        (SCALE, [99, 99]),
        (SCALE, [9, 9, 8]),
        (SCALE, [-77, -88, -77]),
        (SCALE, [97, 98, 98, 99]),
        ([1, 2] * 9, [9, 9]),
        (list(range(1, 8)) * 3, [99, 99]),
        (list(range(18, 81, 2)), [-9, -9]),
        (list(range(18, 81, 2)), [999, 999]),
        ([20.5, 31.25, 24.0, 27.75] * 3, [999.9, 999.9]),
        (list(range(20_000, 90_000, 5_000)), [99, 99]),
        (["red", "blue"] * 5, [-99, -99]),
    ],
)
def test_a_code_far_from_the_other_values_is_asked_about(others, codes):
    text = beside_an_outcome(others + codes)
    assert answered(text, "y", "x", "Yes, missing").data.rows == len(others)
    assert answered(text, "y", "x", "No, a real value").data.rows == len(others + codes)
    assert upload(text, "y", "x", missing=", ".join(map(str, codes))).data.rows == len(others)


@pytest.mark.parametrize(
    "values",
    [
        [*SCALE, 99],
        [1, 2, 4, 8] * 4,
        [1, 3, 9] * 4,
        [*SCALE, 7, 7],
        [*range(40, 96, 3), 99, 99],
        [*range(-6, 9), -9, -9],
        [*SCALE, 50, 50],
        ["M", "F", "NA"] * 4,
        ["YES", "NO", "NA"] * 4,
        ["red", "blue", "NA"] * 4,
        ["YES", "Yes", "yes", "No", "no", "NO"] * 2,
        ["M", "m", "F", "f"] * 3,
        ["New York", "new york", "UK", "uk"] * 3,
    ],
)
def test_what_is_ordinary_draws_no_question(values):
    assert upload(beside_an_outcome(values), "y", "x").data.columns == ["x"]


def test_a_column_is_asked_about_only_when_it_is_used():
    rows = [[*row, trust] for row, trust in zip(ROWS, [*SCALE[:10], 99, 99], strict=True)]
    text = csv_of([[*HEADER, "trust"], *rows])
    table = upload(text, "passed", "hours").data.table
    for terms in ("trust", "C(trust)"):
        assert "99" in next_question(table, None, parse_terms(terms, table.names)).text
    assert answered(text, "passed", None, "Leave").data.columns == ["group", "hours"]


def test_a_jumble_of_numbers_and_words_is_left_out_unless_it_is_named():
    tickets = ["A/5 21171", "PC 17599", "CA 2144", "PP 9549", *range(3101, 3109)]
    rows = [[*row, ticket] for row, ticket in zip(ROWS, tickets, strict=True)]
    text = csv_of([[*HEADER, "ticket"], *rows])
    assert "ticket" in dict(upload(text, "passed").left_out)
    assert "also text in 4 rows" in question(text, "passed", "ticket").text


def test_one_tap_answers_for_every_column_with_the_same_code():
    rows = [
        [a, b, n % 2] for n, (a, b) in enumerate(zip([*SCALE, 9, 9], [9, 9, *SCALE], strict=True))
    ]
    text = csv_of([["a", "b", "y"], *rows])
    assert answered(text, "y", None, "Yes, missing, in all 2").data.rows == 18


def test_missing_applies_everywhere_or_to_one_column():
    text = "age,trust,town\n99,99,none\n-1,2,Rome\n30,98,-1\n40,3,Oslo\n"
    table = read(text, missing="-1, Trust=98, 99, town=None")
    assert [cells(column) for column in table.columns] == [
        [99, None, 30, 40],
        [None, 2, None, 3],
        [None, "Rome", None, "Oslo"],
    ]
    with pytest.raises(Refusal, match="Did you mean “trust”"):
        read(text, missing="trusts=99")


@pytest.mark.parametrize(
    ("labels", "answer", "other", "merged"),
    [
        (["APAC", "EMEA", "NA"], "A category", "Missing", 2),
        (["Asia", "Europe", "NA"], "A category", "Missing", 2),
        (["Ca", "K", "Na"], "A category", "Missing", 2),
        (["BB", "Bb", "bb", "wild"], "Different", "The same", 2),
        (["AABB", "AaBb", "wild"], "Different", "The same", 2),
        (["CO", "Co", "Ni"], "Different", "The same", 2),
        (["No", "Y", "Yes"], "Different", "The same", 2),
    ],
)
def test_labels_with_two_readings_are_asked_about(labels, answer, other, merged):
    text = beside_an_outcome(sorted(labels * 6))
    assert list(answered(text, "y", "x", answer).data.levels["x"]) == labels
    assert list(upload(text, "y", "x", words="categories").data.levels["x"]) == labels
    assert len(answered(text, "y", "x", other).data.levels["x"]) == merged


def test_a_rare_label_is_asked_about_in_the_target_only():
    outcomes = ["yes", "no"] * 6 + ["yess"]
    text = csv_of([["x", "answer", "y"], *([n / 2, o, n % 3 % 2] for n, o in enumerate(outcomes))])
    assert "“yess” in only row 13" in question(text, "answer", "x").text
    assert answered(text, "answer", "x", "It means “yes”").data.train.labels.sum() == 7
    assert answered(text, "answer", "x", "It is missing").data.rows == 12
    assert answered(text, "answer", "x", "Another").data.is_softmax
    assert upload(text, "y", "answer").data.rows == 13


def with_outcomes(outcomes):
    return csv_of([["x", "y"], *([n + 0.5, outcome] for n, outcome in enumerate(outcomes))])


@pytest.mark.parametrize("stray", ["11", "2", "-1", "0.5", "0.30000000000000004", "1e+20"])
def test_a_stray_number_in_the_target_is_asked_about(stray):
    text = with_outcomes([*[0, 1, 1] * 4, stray, *[0, 1] * 4])
    assert "in only row 13" in question(text, "y", "x").text
    mended = answered(text, "y", "x", "It means “1”").data
    assert (mended.outcomes, mended.train.labels.sum()) == (("0", "1"), 13)
    (note,) = mended.table["y"].notes
    assert note.endswith(" counts as 1, in 1 row.")
    assert answered(text, "y", "x", "It is missing").data.rows == 20
    if float(stray) % 1:
        assert "Another outcome" not in [a.label for a in question(text, "y", "x").answers]
    else:
        assert answered(text, "y", "x", "Another").data.example_outcome == "1"


def test_among_more_classes_only_a_far_number_is_asked_about():
    text = with_outcomes([*[1, 2, 3] * 6, 22])
    assert answered(text, "y", "x", "It means “2”").data.outcomes == ("1", "2", "3")
    assert answered(text, "y", "x", "Another").data.outcomes == ("1", "2", "3", "22")
    assert upload(with_outcomes([*[1, 2, 3] * 6, 4]), "y", "x").data.is_softmax


def test_a_measurement_with_two_common_values_has_no_slips():
    with pytest.raises(Refusal, match="continuous"):
        upload(with_outcomes([*[1, 2] * 5, 1.5, 2.5, 3.1, 0.2]), "y", "x")


COUNTED = [
    ["low", 0, 26],
    ["low", 1, 4],
    ["mid", 0, 99],
    ["mid", 1, 99],
    ["high", 1, 25],
    ["high", 0, 5],
]


@pytest.mark.parametrize("name", ["n", "Freq", "plants", "Anzahl", "number of plants"])
@pytest.mark.parametrize("numbered", [False, True])
def test_a_table_of_counts_is_asked_about_and_expands(name, numbered):
    rows = [["dose", "wilted", name], *COUNTED]
    text = csv_of([[n or "", *row] for n, row in enumerate(rows)] if numbered else rows)
    data = answered(text, "wilted", "dose", "Yes").data
    assert (data.rows, data.train.labels.sum()) == (258, 128)
    assert data.table.names == ["dose", "wilted"]
    assert answered(text, "wilted", "dose", "No").data.rows == 6


@pytest.mark.parametrize(
    ("header", "second", "answer"),
    [
        ("dose,dead,total", lambda dead: 20, "Events out of total"),
        ("dose,dead,beetles", lambda dead: 20, "Events out of beetles"),
        ("dose,dead,alive", lambda dead: 20 - dead, "Events, and alive"),
    ],
)
@pytest.mark.parametrize("repeats", [1, 5])
def test_events_out_of_trials_are_asked_about_and_expand(header, second, answer, repeats):
    rows = [[dose / 2, dead, second(dead)] for dose, dead in enumerate([0, 4, 9, 13, 20])] * repeats
    data = answered(f"{header}\n{csv_of(rows)}", "dead", "dose", answer).data
    assert (data.rows, data.train.labels.sum()) == (100 * repeats, 46 * repeats)
    assert data.train.labels[data.table["dose"].values == 0.5].mean() == 0.2


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (csv_of([["age", "grade"], *([20 + n, 1 + n % 3] for n in range(30))]), "grade"),
        (
            csv_of(
                [["pair", "age", "ill"], *([n // 2, 30 + n * 7 % 23, n % 2] for n in range(30))]
            ),
            "ill",
        ),
        (csv_of([["sex", "frequency", "y"], *([n % 2, n % 9, n % 3 % 2] for n in range(40))]), "y"),
        (csv_of([["ph", "N", "y"], *([n / 7, n * 7 % 40, n % 3 % 2] for n in range(40))]), "y"),
    ],
)
def test_rows_of_cases_are_not_taken_for_groups(text, target):
    assert upload(text, target).data.rows == text.count("\n") - 1


@pytest.mark.parametrize(
    ("row", "hints", "cause"),
    [
        ("3,1,2.5", {"count": "n"}, "2.5 on line 4 of the file"),
        ("3,1,-2", {"count": "n"}, "whole number, 0 or more"),
        ("3,1,1000000", {"count": "n"}, "1,000,000 rows"),
        ("3,1,1e300", {"count": "n"}, "1,000,000 rows"),
        ("3,9,5", {"trials": "n", "events": "y"}, "more events than trials"),
        ("3,1,5", {"trials": "n", "count": "n"}, "not both"),
        ("3,1,5", {"trials": "n", "events": "n"}, "both the events and the trials"),
        ("3,1,5", {"count": "m"}, "no column “m”"),
    ],
)
def test_impossible_counts_are_refused(row, hints, cause):
    with pytest.raises(Refusal, match=cause):
        read(f"x,y,n\n1,0,4\n2,1,3\n{row}\n", **hints)


def test_two_groups_or_groups_of_few_trials_are_asked_about():
    text = "arm,cured,total\ndrug,30,70\nplacebo,10,90\n"
    assert answered(text, "cured", None, "Events out of total").data.names[1] == "arm[placebo]"
    text = csv_of([["heat", "cracked", "m"], *([n / 2, n % 3, 6] for n in range(20))])
    assert answered(text, "cracked", "heat", "Events out of m").data.rows == 120


def test_a_zero_or_missing_count_gives_no_rows():
    table = read("x,y,n\n1,0,2\n2,1,0\n3,1,\n4,1,1\n", count="N")
    assert cells(table["x"]) == [1, 1, 4]
    assert "Dropped 1 line" in table.notes[-1]


# Rule 3: what has one sensible reading is just read.


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["a", "NULL", "b", ".", "-", "\\N"], ["a", None, "b", None, None, None]),
        (["1", "NULL", "2", ".", "-", "3"], [1, None, 2, None, None, 3]),
        (["+", "-", "++", "-"], ["+", "-", "++", "-"]),
        (["'a'", "' b '", "a", "'O'Neil'"], ["a", "b", "a", "O'Neil"]),
        (["'1'", "'-1'", "'2.5'", "''"], [1, -1, 2.5, None]),
        (["7 / 10", "10 / 10", "", "2.5/10"], [7, 10, None, 2.5]),
        (["x", "", "X", "NA"], ["yes", "no", "yes", None]),
        (["✓", "-", "✓", ""], ["yes", "no", "yes", "no"]),
        (["1", "", "1", "1"], ["yes", "no", "yes", "yes"]),
        (["1", "NA", "1", "1"], [1, None, 1, 1]),
        (["UK"] * 9 + [""], ["UK"] * 9 + [None]),
    ],
)
def test_cells_with_one_sensible_reading(written, meant):
    column = read(beside_an_outcome(written))["x"]
    assert (cells(column), column.doubt) == (meant, "")


@pytest.mark.parametrize(
    ("written", "answer", "meant"),
    [
        (["3 / 4", "1 / 5", "2 / 8"], "Use percentages", [75, 20, 25]),
        (["3 / 4", "1 / 5", "2 / 8"], "Use the first", [3, 1, 2]),
        (["5 kg", "6.5 kg", "7 kg"], "Use as amounts", [5, 6.5, 7]),
        (["1", "2", "3+"], "Use as categories", ["1", "2", "3+"]),
        (["1", "2", "3+"], "The text is missing", [1, 2, None]),
    ],
)
def test_an_answer_settles_what_a_column_holds(written, answer, meant):
    choice = answered(beside_an_outcome(written * 4), "y", "x", answer)
    assert cells(choice.data.table["x"]) == meant * 4


@pytest.mark.parametrize("separator", [",", " "])
def test_single_quotes_may_hold_the_separator(separator):
    rows = [["'town'", "'y'"], *[["'Rome, Italy'", "1"], ["'Oslo'", "0"]] * 3]
    table = read("\n".join(map(separator.join, rows)))
    assert cells(table["town"]) == ["Rome, Italy", "Oslo"] * 3


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("names", [[9, 3, 40, 12, 7, 1, 22, 5, 31, 2, 18, 6], NAMES])
def test_a_header_may_lack_the_row_names(separator, names):
    rows = [[f'"{name}"', *map(str, row[1:])] for name, row in zip(names, ROWS, strict=True)]
    text = "\n".join(map(separator.join, [HEADER[1:], *rows]))
    data = upload(text, "passed").data
    assert (data.columns, cells(data.table["hours"])) == (["group", "hours"], HOURS)


def test_rows_may_leave_off_empty_last_cells_but_not_shift():
    rows = [[*row, "late", "x"][: 4 + n % 3] for n, row in enumerate(ROWS)]
    table = read(csv_of([[*HEADER, "note", "resit"], *rows]))
    assert (cells(table["passed"]), cells(table["resit"])) == (PASSED, ["no", "no", "yes"] * 4)
    with pytest.raises(Refusal, match="Line 14 of the file has 3 cells"):
        read(csv_of([HEADER, *ROWS, ["Zed", 3.5, 1], ["Yan", 2, 0]]))


def test_a_shared_name_matters_only_when_it_is_used():
    rows = [[*row, 12 - n] for n, row in enumerate(ROWS)]
    text = csv_of([[*HEADER, "Hours"], *rows])
    assert upload(text, "passed").data.columns == ["group"]
    assert cells(answered(text, "passed", "hours", "Number 1").data.table["hours"]) == HOURS
    assert cells(answered(text, "passed", "hours", "Number 2").data.table["hours"])[0] == 12


def test_merged_cells_hold_for_all_that_they_cover():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:F2", "Spring term")
        sheet.merge_range("B3:B4", "group")
        sheet.merge_range("C3:D3", "Before")
        sheet.merge_range("E3:F3", "After")
        sheet.write_row("C4", ["hours", "passed"] * 2)
        sheet.merge_range("B5:B10", "north")
        sheet.merge_range("B11:B16", "south")
        for row, (hours, passed) in enumerate(zip(HOURS, PASSED, strict=True), start=4):
            sheet.write_row(row, 2, [hours, passed, hours + 1] + [1 - passed] * (row > 4))
        sheet.merge_range("B18:F18", "Source: the register")
    table = read(file.getvalue())
    assert table.names == ["group", "Before hours", "Before passed", "After hours", "After passed"]
    assert (cells(table["group"]), cells(table["Before hours"])) == (GROUPS, HOURS)


# Rule 4: a column is judged by its values as well as its name.

SHUFFLED = np.random.default_rng(1).permutation(40)


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("Revenue", 1_200_003 + SHUFFLED * 171_717, False),
        ("Uric acid", 180 + SHUFFLED * 9, False),
        ("Amount paid", 1_100 + SHUFFLED * 37, False),
        ("Cell number", 12 + SHUFFLED * 37, False),
        ("party id", SHUFFLED % 7 + 1, False),
        ("orderid", 500 + SHUFFLED, True),
        ("Matrikel", 2_020_001 + SHUFFLED * 37, True),
        ("Account number", 110_003 + SHUFFLED * 17_171, True),
        ("participant", SHUFFLED % 8 + 1, True),
        ("student_id", [f"S{n % 10}" for n in SHUFFLED], True),
    ],
)
def test_an_id_is_known_by_its_values_as_well_as_its_name(name, values, is_id):
    rows = [[value, n / 4, n % 3 % 2] for n, value in enumerate(values)]
    data = upload(csv_of([[name, "x", "y"], *rows]), "y").data
    assert (name not in data.columns) == is_id
    repeats = [(column.name, ids) for column, ids in repeated_ids(data.table, data.train.rows)]
    assert repeats == ([(name, len(set(values)))] if is_id and len(set(values)) < 40 else [])


@pytest.mark.parametrize(
    ("name", "labels", "is_copy"),
    [
        ("tutor", ["no", "yes"], False),
        ("drug", [1, 0], False),
        ("final", [0, 1], True),
        ("passed_text", ["no", "yes"], True),
        ("verdict", ["fail", "pass"], True),
    ],
)
def test_a_column_that_separates_the_outcome_is_a_copy_only_if_it_restates_it(
    name, labels, is_copy
):
    rows = [[hours, labels[passed], passed] for hours, passed in zip(HOURS, PASSED, strict=True)]
    choice = upload(csv_of([["hours", name, "passed"], *rows]), "passed")
    assert (name in dict(choice.left_out)) == is_copy


def test_a_few_whole_codes_are_offered_as_categories():
    text = beside_an_outcome(sorted([1, 2, 3] * 6))
    (offer,) = offers(upload(text, "y"))
    choice = upload(text, "y", hints=offer.hints)
    assert (choice.data.names[1:], offers(choice)) == (["x[2]", "x[3]"], [])
    assert not offers(upload(text, "y", "x, x^2"))


def test_a_question_survives_the_way_from_the_worker():
    with pytest.raises(Unclear) as raised:
        read("absent,0\n" + "1,0\n2,1\n" * 4)
    assert pickle.loads(pickle.dumps(raised.value)).question == raised.value.question
