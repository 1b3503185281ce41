import io
import json

import docx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from bot.actions import play
from bot.exports import report
from bot.exports.bundle import export_files
from bot.exports.report import draft_report
from bot.exports.report_tables import descriptive
from bot.exports.word import NOT_DRAWN
from bot.wording.sentence import sentence
from bot.workers.deadline import TIME_LIMIT_S
from engine.exact.contrast import Results
from engine.session import Session
from tests.support.fitting import HOURS, PASSED, counted, session_on, u_shape
from tests.support.study import studied, study


class Paper:
    """report.docx, read back."""

    def __init__(self, content):
        self.document = docx.Document(io.BytesIO(content))
        paragraphs = [paragraph.text for paragraph in self.document.paragraphs]
        self.text = "\n".join(paragraphs)
        captions = [text for text in paragraphs if text.startswith("Table ")]
        self.tables = {
            caption: [[" ".join(cell.text.split()) for cell in row.cells] for row in table.rows]
            for caption, table in zip(captions, self.document.tables, strict=True)
        }

    def table(self, words):
        return next(rows for caption, rows in self.tables.items() if words in caption)


def paper(session, *lines):
    session = play(session, *lines)
    draft = draft_report(session)
    files = export_files(session, 1, 10**7, draft, [None] * len(draft.pictures))
    return Paper(dict(files)["report.docx"])


def confounded():
    """The odds ratio of the drug is 1/2 in each ward, but sicker wards get more of it."""
    cells = {("no", "a"): (20, 100), ("yes", "a"): (2, 18), ("no", "b"): (16, 20)}
    return counted("drug ward", cells | {("yes", "b"): (60, 90)})


def test_crude_and_adjusted_ratios_stand_side_by_side():
    written = paper(confounded(), "/fit")
    header, name, reference, drug, *_ = written.table("Crude and adjusted odds ratios")
    assert header == ["Variable", "Crude OR (95% CI)", "Adjusted OR (95% CI)", "p"]
    assert (name[0], reference) == ("drug", ["no", "1 (reference)", "1 (reference)", ""])
    crude, error = (62 / 46) / (36 / 84), np.sqrt(1 / 62 + 1 / 46 + 1 / 36 + 1 / 84)
    low, high = crude * np.exp([-1.96 * error, 1.96 * error])
    assert drug[:2] == ["yes", f"{crude:.2f} ({low:.2f} to {high:.2f})"]
    assert drug[2].startswith("0.500 (")
    assert written.table("by outcome")[:4] == [
        ["Variable", "y=0 (n = 130)", "y=1 (n = 98)"],
        ["drug, n (%)", "", ""],
        ["no", "84 (64.6%)", "36 (36.7%)"],
        ["yes", "46 (35.4%)", "62 (63.3%)"],
    ]
    session = play(confounded(), "/fit")
    assert sentence(Results(session, session.fit)) in written.text
    assert "drug (as categories with “no” as the reference)" in written.text
    assert "/" not in written.text


def test_an_interaction_has_a_ratio_in_each_stratum_and_one_test():
    written = paper(confounded(), "/features drug*ward", "/fit")
    yes, in_a, in_b = written.table("odds ratios")[3:6]
    assert (yes[1][:4], yes[2]) == ("3.14", "")
    assert [(row[0], row[2][:5]) for row in (in_a, in_b)] == [
        ("at ward = a", "0.500"),
        ("at ward = b", "0.500"),
    ]
    assert written.table("test of each term")[1:] == [["drug × ward", "0", "1", "1.000"]]


def test_a_curves_crude_ratios_are_for_the_same_two_values():
    age, y = u_shape()
    session = session_on({"age": age, "g": y ^ (np.arange(500) % 4 == 0)}, y, "age, age^2, g")
    written = paper(session, "/fit")
    alone = smf.logit("y ~ age + I(age**2)", pd.DataFrame({"age": age, "y": y})).fit(disp=False)
    for label, crude, *_ in written.table("odds ratios")[2:4]:
        p = alone.predict(pd.DataFrame({"age": np.array(label.split(" → "), float)}))
        odds = (p / (1 - p)).to_numpy()
        assert float(crude.split()[0]) == pytest.approx(odds[1] / odds[0], rel=0.005)
    assert [row[0] for row in written.table("test of each term")[1:]] == ["age^2", "g"]
    assert "age (as a polynomial of degree 2)" in written.text


def test_every_row_is_accounted_for_once():
    hours, year = np.tile(HOURS, 5), np.repeat([1, 2, 3, 4, 5], 20)
    hours[[0, 25, 26, 30]] = np.nan  # the first is also in year 1, and the last is also excluded
    session = session_on({"h": hours, "year": year}, np.tile(PASSED, 5), "h")
    written = paper(session, "/dataset current where:year>1 test:year=5 exclude:2, 31-33", "/fit")
    assert (
        "left out 20 rows that did not meet year>1, 3 rows excluded by row number (2 and 31–33) "
        "and 2 rows with no value for h, and used the other 75. The model was fitted to 55 of "
        "these, and tested on the 20 rows with year=5."
    ) in written.text
    training, test = written.table("How well")[1:]
    assert (training[:2], test[:2]) == (["Training", "55"], ["Test", "20"])
    assert test[2].startswith("0.895 (0.7")


@pytest.mark.parametrize(
    ("lines", "said", "absent"),
    [
        (["/dataset separable", "/fit"], ["completely separated", "Firth’s"], "Wald"),
        (["/dataset overlap", "/fit l2:2"], ["penalty of 2", "were not tested"], "Wald"),
        (["/dataset penguins", "/fit"], ["multinomial", "An AUC needs two classes"], "DeLong"),
        (["/dataset rings", "/features poly(x, y, 4)", "/fit l2:1"], ["boundary"], "Crude"),
        (["/dataset tumours-outliers", "/fit"], ["outside", "Notes for the author"], "Crude"),
    ],
)
def test_each_kind_of_fit_says_what_it_has_and_lacks(lines, said, absent):
    text = paper(Session.new(), *lines).text
    assert [words for words in said if words not in text] == []
    assert absent not in text


def test_a_column_that_separates_alone_is_marked():
    cells = {("no", "a"): (5, 20), ("yes", "a"): (0, 20), ("no", "b"): (9, 20)}
    written = paper(counted("drug ward", cells | {("yes", "b"): (0, 10)}), "/fit")
    rows = written.table("odds ratios")
    assert rows[3][1].endswith("†") and not rows[6][1].endswith("†")
    assert "† By Firth’s method" in written.text


def test_a_model_with_no_term_left_still_has_a_report():
    written = paper(session_on({"h": [1] * 20}, PASSED), "/fit")
    assert "The fit dropped h" in written.text and "Figure 1" not in written.text


def test_names_stay_text():
    name = "</w:t>\x00\x0b&\ufffe\u202e{0}"
    columns = {name: ["<b>\x1b", "p"] * 10, "p": HOURS}
    written = paper(session_on(columns, PASSED), "/fit")
    labels = [row[0] for row in written.table("odds ratios")[1:]]
    assert labels[:3] == ["</w:t> & {0}", "<b>", "p"]
    assert written.text.count(NOT_DRAWN) == 2


def test_with_no_time_left_the_fit_itself_is_still_reported(monkeypatch):
    monkeypatch.setattr(report, "REPORTING_S", TIME_LIMIT_S)
    monkeypatch.setattr(report, "WRITING_S", TIME_LIMIT_S)
    written = paper(Session.new(), "/dataset penguins", "/target positive:Gentoo",
                    "/features sex, bill_length_mm", "/fit")  # fmt: skip
    assert written.table("odds ratios")[3][1] == "—"
    assert "to" in written.table("odds ratios")[3][2]
    assert "no time to check" in written.text


async def test_an_export_after_a_fit_has_the_report_with_both_pictures(student):
    assert "report.docx" not in (await student("/sandbox", "/dataset hours", "/export")).files
    files = (await student("/fit", "/export")).files
    written, fit = Paper(files["report.docx"]), json.loads(files["model.json"])["fit"]
    assert len(written.document.inline_shapes) == 2 and NOT_DRAWN not in written.text
    assert written.table("Odds ratios")[1] == ["hours, per unit", "4.50 (1.31 to 15.4)", "0.017"]
    assert "({:.3f} to {:.3f})".format(*fit["auc_interval"]) in written.table("How well")[1][2]


def test_missing_cells_are_said_to_be_counted_among_the_rows_asked_for():
    frame = study(1)
    frame.loc[:19, "age"] = np.nan
    (grid,) = descriptive(play(studied(frame, "age"), "/dataset current where:ward=a").data)
    asked_for = frame[frame.ward == "a"]
    assert grid.lines[0].cells[-1] == str(asked_for.age.isna().sum())
    assert f"among the {len(asked_for)} eligible rows" in grid.note
