"""SPSS, Stata and ARFF files, and tables that the first release stored."""

import base64
import random
import subprocess
import sys

import pandas as pd
import pyreadstat
import pytest

from bot.tables import limits
from bot.tables.packing import unpack
from engine.errors import Refusal
from tests.support.uploading import cells, read, upload

NAN = float("nan")
SURVEY = pd.DataFrame(
    {
        "smokes": [1, 2, 9, 2, 1, 2],
        "trust": [1, 3, 5, 2, 4, NAN],
        "pay": [1.5, -99, 2.25, 3, 4, 5],
        "town": ["Oslo", "Köln", "", "Oslo", "Köln", "Oslo"],
    }
)
LABELS = {"smokes": {1: "yes", 2: "no", 9: "refused"}, "trust": {1: "none", 5: "full"}}


def written(tmp_path, write, frame=SURVEY, **options):
    write(frame, str(tmp_path / "file"), **options)
    return (tmp_path / "file").read_bytes()


@pytest.mark.parametrize("packing", [{}, {"compress": True}, {"row_compress": True}])
def test_spss_gives_its_labels_and_declared_missing_values(tmp_path, packing):
    missing = {"smokes": [9], "pay": [{"lo": -100, "hi": -1}]}
    options = {"variable_value_labels": LABELS, "missing_ranges": missing, **packing}
    table = read(written(tmp_path, pyreadstat.write_sav, **options))
    assert [cells(column) for column in table.columns] == [
        ["yes", "no", None, "no", "yes", "no"],
        [1, 3, 5, 2, 4, None],
        [1.5, None, 2.25, 3, 4, 5],
        ["Oslo", "Köln", None, "Oslo", "Köln", "Oslo"],
    ]


@pytest.mark.parametrize("version", [8, 12, 13, 15])
def test_stata_gives_its_labels_and_lettered_missing_values(tmp_path, version):
    frame = pd.DataFrame({"smokes": [1, 2, 9, 2], "pay": [1.5, "a", 2.25, 3.0]})
    options = {"variable_value_labels": LABELS, "missing_user_values": {"pay": ["a"]}}
    content = written(tmp_path, pyreadstat.write_dta, frame, version=version, **options)
    assert cells(read(content)["pay"]) == [1.5, None, 2.25, 3]
    assert cells(read(content)["smokes"]) == ["yes", "no", "refused", "no"]
    for missing in ("smokes=9", "refused"):
        assert cells(read(content, missing=missing)["smokes"]) == ["yes", "no", None, "no"]


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta, None])
def test_labels_keep_the_order_of_their_codes_but_not_at_the_cost_of_the_event(tmp_path, write):
    frame = pd.DataFrame({"dose": [10, 1, NAN, 2, 1, 10, 2], "fate": [0, 1, 0, 1, 0, 1, 0]})
    labels = {
        "dose": {10: "high", 1: "low", 2: " mid ", 5: "unused"},
        "fate": {0: "won", 1: "lost"},
    }
    arff = """@relation trial
        @attribute dose {low, 'mid', unused, high}
        @attribute fate {won, lost}
        @data\nhigh,won\nlow,lost\n?,won\nmid,lost\nlow,won\nhigh,lost\nmid,won"""
    content = written(tmp_path, write, frame, variable_value_labels=labels) if write else arff
    data = upload(content, "fate", "dose").data
    assert cells(data.table["dose"]) == ["high", "low", None, "mid", "low", "high", "mid"]
    assert data.names == ["Intercept", "dose[mid]", "dose[high]"]
    assert data.outcome == "won"


def test_declared_dates_stay_in_the_order_of_time():
    days = ["2024-03-01", "2024-01-01", "2024-02-01"]
    head = f"@relation r\n@attribute day {{{','.join(days)}}}\n@attribute y real\n@data\n"
    table = read(head + "\n".join(f"{day},1" for day in days))
    assert cells(table["day<2024-02-15"]) == ["day>=2024-02-15", *["day<2024-02-15"] * 2]


def test_a_stata_float_is_the_number_that_was_typed(tmp_path):
    frame = pd.DataFrame({"x": [4.1, 0.3], "y": [0, 1]}, dtype="float32")
    assert cells(read(written(tmp_path, pd.DataFrame.to_stata, frame))["x"]) == [4.1, 0.3]


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_UNPACKED_BYTES"])
def test_the_limits_apply(tmp_path, monkeypatch, write, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(Refusal, match="over the limit"):
        read(written(tmp_path, write))


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_a_file_that_is_cut_short_is_refused(tmp_path, write):
    content = written(tmp_path, write)
    for length in (20, 200, len(content) * 9 // 10):
        with pytest.raises(Refusal, match="damaged or cut short"):
            read(content[:length])


ARFF = """% A comment
@RELATION 'ferry crossings'
@ATTRIBUTE 'wave height' REAL
@attribute port {Köln, 'Le Havre, north'}
@attribute "the crew" string
@attribute day date "yyyy-MM-dd"
@attribute deck {1, 2, 3}

@DATA
1.5, Köln, calm, 2024-01-01, 1
% Another
?,'Le Havre, north','it\\'s late',?,3
{0 2.5, 2 "new", 3 2024-01-02, 4 2}
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_arff_with_quotes_strings_gaps_and_sparse_rows(line_end):
    table = read(ARFF.replace("\n", line_end))
    assert cells(table["wave height"]) == [1.5, None, 2.5]
    assert cells(table["port"]) == ["Köln", "Le Havre, north", "Köln"]
    assert cells(table["the crew"]) == ["calm", "it's late", "new"]
    assert cells(table["deck"]) == ["1", "3", "2"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("REAL", "relational", "not numeric"), (", 1\n", "\n", "Line 10"), ("@DATA", "", "no rows")],
)
def test_a_faulty_arff_file_is_refused(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        read(ARFF.replace(old, new))


def test_damaged_arff_is_read_or_refused():
    rng, refused = random.Random(1), 0
    for _ in range(300):
        at = rng.randrange(len(ARFF))
        try:
            read(
                ARFF[:at] + rng.choice(["", *"{}',\n@% \"\\"]) + ARFF[at + rng.choice([0, 1, 9]) :]
            )
        except Refusal:
            refused += 1
    assert 0 < refused < 300


def test_the_libraries_load_only_for_their_files():
    code = "import sys, bot.tables.reader; print({'pyreadstat', 'scipy.io'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_table_that_the_first_release_packed_opens_whole():
    table = unpack(RELEASED)
    fee, children, passed = table.columns
    assert (cells(fee), fee.unit) == ([1.5, None, 1200], "$")
    assert "read as 1200" in fee.notes[0]
    assert (cells(children), children.choices) == (["1", "2", "3+"], ())
    assert "words:missing" in children.doubt
    assert cells(passed) == ["no", "yes", "yes"]
    assert table.notes == ("Skipped as not data: row 1 (“Survey”).",)


RELEASED = base64.b64decode(
    "AZOTmKNmZWWjPGkyAcQGDwAAgOAukKChJJHZUOKAnCQxLDIwMOKAnSBpcyByZWFkIGFzIDEyMDAuIElmIHRoYXQgaXMg"
    "d3JvbmcsIHVwbG9hZCBhZ2FpbiB3aXRoIGRlY2ltYWw6Y29tbWEumKhjaGlsZHJlbqM8aTEAxAMAAQKToTGhMqIzK9m/"
    "Y2hpbGRyZW4gaG9sZHMgbnVtYmVycywgYnV0IGFsc28gdGV4dCBpbiAxIHJvdywgc3VjaCBhcyDigJwzK+KAnSAocm93"
    "IDUpLiBVcGxvYWQgdGhlIGZpbGUgYWdhaW4gd2l0aCB3b3JkczptaXNzaW5nIHRvIGRyb3AgdGhvc2Ugcm93cywgb3Ig"
    "d2l0aCB3b3JkczpjYXRlZ29yaWVzIHRvIG1ha2UgZXZlcnkgdmFsdWUgYSBjYXRlZ29yeS6gkJimcGFzc2VkozxpMQDE"
    "AwABAZKibm+jeWVzoKCQkJHZKlNraXBwZWQgYXMgbm90IGRhdGE6IHJvdyAxICjigJxTdXJ2ZXnigJ0pLg=="
)
