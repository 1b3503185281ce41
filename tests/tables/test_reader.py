import io
import os
import random
import zipfile

import numpy as np
import pytest
import xlsxwriter

from bot.replies.file_summary import upload_summary
from bot.tables.choosing import choose, likely_targets
from bot.tables.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from bot.tables.packing import pack, unpack
from bot.tables.questions import Hints
from bot.tables.reader import read_packed
from engine.errors import Refusal
from engine.recipe import Recipe

HOURS = [0.5, 1.25, 2.0, 3.5, 4.0, 5.5, 6.0, 7.75]
PASSED = [0, 0, 1, 0, 1, 0, 1, 1]
ROWS = [["hours", "passed"], *map(list, zip(HOURS, PASSED, strict=True))]
CLEAN = "".join(f"{hours},{passed}\n" for hours, passed in ROWS)
BODY = CLEAN.partition("\n")[2]
FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 600))


def read(content, **hints):
    content = content.encode() if isinstance(content, str) else content
    return unpack(read_packed(content, "data.csv", Hints(**hints)))


def column(cells, separator="\t", **hints):
    return read(f"x{separator}y\n" + "".join(f"{c}{separator}1\n" for c in cells), **hints)["x"]


def workbook(cells=(), **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
            for cell in cells:
                sheet.write(cell, 1)
    return file.getvalue()


def rezipped(content, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w", 8, True, 1) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return file.getvalue()


SAME_TABLE = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces and commas": CLEAN.replace(",", " ").replace(".", ","),
    "aligned": CLEAN.replace(",", "    "),
    "markdown": "|hours|passed|\n|---|---|\n" + "".join(f"|{h}|{p}|\n" for h, p in ROWS[1:]),
    "quoted": "".join(f'"{h}" , "{p}"\n' for h, p in ROWS),
    "old mac": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("\n", "\r\n,\r\n\r\n"),
    "utf-16": CLEAN.encode("utf-16"),
    "bom": CLEAN.encode("utf-8-sig"),
    "title": "Class survey, spring term\n\n" + CLEAN,
    "details": "sep=,\nCourse,Statistics\nRows,8\n" + CLEAN,
    "units": "hours,passed\n(h),-\n" + BODY,
    "totals": CLEAN + "Total,4\nSource: our survey\n",
    "totals with no label": CLEAN + f"{sum(HOURS)},4\n",
    "trailing separator": "hours,passed\n" + BODY.replace("\n", ",\n"),
    "R": "hours passed\n" + "".join(f'"{n}" {h} {p}\n' for n, (h, p) in enumerate(ROWS[1:], 1)),
    "workbook": workbook(notes=[["Read me"]], data=[["Survey"], [], *[["", *r] for r in ROWS]]),
    "numbers as text": workbook(data=[[str(h), p] for h, p in ROWS[:4]] + ROWS[4:]),
}


@pytest.mark.parametrize("way", SAME_TABLE)
def test_each_way_of_saving_gives_the_same_table(way):
    table = read(SAME_TABLE[way])
    assert table["hours"].values.tolist() == HOURS
    assert table["passed"].values.tolist() == PASSED


@pytest.mark.parametrize(("name", "encoding"), [("ÅÄÖ µm", "cp1252"), ("ساعات", "utf-8")])
def test_names_are_decoded(name, encoding):
    assert read(CLEAN.replace("hours", name).encode(encoding)).names == [name, "passed"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "1,000", "−2"], [1234.5, 1000, -2]),
        (["1.234,5", "1.000", "1 200"], [1234.5, 1000, 1200]),
        (["0,125", "1,250", "3"], [0.125, 1.25, 3]),
        (["$1.50", "-$3", "($4)"], [1.5, -3, -4]),
        (["45%", "7.5 %", "0"], [45, 7.5, 0]),
        (["1e-9", "０．５", "1'000"], [1e-9, 0.5, 1000]),
        (["1", "NA", "n/a", "?", "NaN", "", "2"], [1, *[np.nan] * 5, 2]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    np.testing.assert_array_equal(column(cells).values, values)


@pytest.mark.parametrize(
    ("cells", "question"),
    [
        (["1.234", "2.500", "3.750"], "1.234 or 1234"),
        (["0.5", "1,5", "2"], "mixes decimal"),
        (["0.5", "40%", "60%"], "mixes units"),
        (["1", "2", "3+", "3+"] + ["1"] * 99, "Is that text missing"),
        (["1", "2", "withdrawn", "4"], "“withdrawn” (row 3)"),
        (["5 kg", "6 kg", "7 kg", "5 kg"], "unit"),
        (["2024-01-01", "2024-01-02", "2024-01-03"] * 2, "dates"),
    ],
)
def test_what_is_ambiguous_is_asked(cells, question):
    assert question in column(cells).doubt
    assert not column(cells).is_identifier


def test_hints_answer_the_questions():
    assert column(["1.234", "2.500"], decimal="comma").values.tolist() == [1234, 2500]
    assert column(["1.234", "2.500"], decimal="point").values.tolist() == [1.234, 2.5]
    assert column(["1", "2", "3+", "3+", "1"], words="missing").filled == 3
    assert column(["10", "2", "3+", "2"], words="categories").levels == ("2", "3+", "10")
    assert read(workbook(a=ROWS, b=ROWS[:5]), sheet="B").rows == 4
    assert read("absent,0\n" + BODY, header=False).rows == 9


def test_labels_match_whatever_their_case_and_none_is_a_level():
    found = column(["week 10", " Week 2 ", "week 2", "week 2", "None"])
    assert found.levels == ("None", "week 2", "week 10")
    assert found.values.tolist() == [2, 1, 1, 1, 0]


def test_no_header_loses_no_row():
    assert read(BODY)["col1"].values.tolist() == HOURS


def test_a_first_row_of_0_1_2_is_asked_about_and_its_repeats_are_data():
    text = "0,1,2\n1,0,1\n" * 5
    with pytest.raises(Refusal, match="names of the columns"):
        read(text)
    assert (read(text, header=True).rows, read(text, header=False).rows) == (9, 10)


def test_a_stray_in_the_first_row_is_not_a_header():
    table = read("tutor,passed\nno,absent\n" + "no,1\nyes,0\n" * 15)
    assert (table.names, table.rows) == (["tutor", "passed"], 31)
    assert "“absent” (row 1)" in table["passed"].notes[0]


BAD = {
    "empty": b"",
    "header but no rows": "hours,passed\n",
    "picture": b"\x89PNG\r\n\x1a\n" + bytes(99),
    "cut short": workbook(data=ROWS)[:900],
    "password": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99),
    "Line 10 of the file has 3 cells": CLEAN + "1,0,5\n" + BODY,
    "Line 10 of the file has 1 cell": CLEAN + "1\n",
    "Line 2 of the file has 3 cells": CLEAN.replace(".", ","),
    "numbers the cases": "tutor,passed\n" + "x,\n,x\nx,x\n,\n" * 3,
    "Line 10 of the file has a quotation mark": CLEAN + '1,"0\n' + BODY,
    "names of the columns": "absent,0\n" + BODY,
    "Which one": workbook(a=ROWS, b=ROWS),
    "10 MiB": b"1" * (MAX_FILE_BYTES + 1),
    "1,000,000 rows": b"x,y\n" + b"1,0\n" * 1_000_001,
    "limit of 500": ",".join(f"c{n}" for n in range(501)) + "\n" + "1," * 500 + "1",
    "column XFD": workbook(["XFD1048576"], data=ROWS),
    "row 1,048,576": workbook(["A1048576"], data=ROWS),
    "5,000,000 cells": workbook(["SF900000"], data=ROWS),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_the_cause(cause):
    with pytest.raises(Refusal, match=cause):
        read(BAD[cause])


def test_a_workbook_that_unpacks_hugely_is_refused():
    padded = rezipped(workbook(data=ROWS), lambda xml: xml + b" " * MAX_UNPACKED_BYTES)
    for content in (padded, workbook(data=[["long" * 8000, 1]] * 4000)):
        with pytest.raises(Refusal, match="100 MiB"):
            read(content)


def test_packing_is_exact_and_repeatable():
    values = np.random.default_rng(1).normal(size=50) * 10.0 ** np.arange(-25, 25)
    for cells in (values, values[20:30].round(3), np.array([-128, 127, 32767, np.nan])):
        table = read("x,y\n" + "".join(f"{cell!r},1\n" for cell in cells.tolist()))
        np.testing.assert_array_equal(table["x"].values, cells)
        assert pack(unpack(pack(table))) == pack(table)


def test_the_first_stored_form_stays_readable():
    blob = b"\x01\x93\x91\x98\xa1x\xa3<i1\x01\xc4\x02\x0f\x80\x90\xa0\xa0\x90\x90\x90"
    np.testing.assert_array_equal(unpack(blob)["x"].values, [1.5, np.nan])


def test_shared_columns_carry_nothing_of_the_others():
    table = read("Secret title\nsecret,x,y\n" + "secret a,1,0\nsecret b,2,1\n" * 3)
    assert b"secret" in pack(table)
    assert b"secret" not in pack(table.only(["x", "y"])).lower()
    namesakes = read("x,x,y\n" + "1,secret a,0\n2,secret b,1\n" * 3)
    assert b"secret" not in pack(namesakes.only(["x", "y"]))


def damaged(content, rng):
    pieces = [*',;\t\n\r" .-%$(#0\0é<>/', "NA", "1e999", "1e308", "Total", "1,234", "\n\n", "99999"]
    content = bytearray(content)
    for _ in range(rng.randint(1, 8)):
        at = rng.randrange(len(content) + 1)
        piece = rng.choice(pieces).encode() if rng.random() < 0.9 else rng.randbytes(2)
        content[at : at + rng.choice([0, 0, 1, 3, 40])] = piece
    return bytes(content)


@pytest.mark.filterwarnings("error")
def test_damaged_files_are_read_or_refused():
    rng, answered = random.Random(FUZZ_ROUNDS), 0
    samples = [s.encode() if isinstance(s, str) else s for s in SAME_TABLE.values()]
    for _ in range(FUZZ_ROUNDS):
        content = rng.choice(samples)
        if content.startswith(b"PK") and rng.random() < 0.7:
            content = rezipped(content, lambda xml: damaged(xml, rng))
        else:
            content = damaged(content, rng)
        try:
            table = read(content, header=rng.choice([None, None, True, False]))
            choice = choose(table, Recipe(upload=1), likely_targets(table)[0][0], None, None)
        except Refusal:
            continue
        assert np.isfinite(choice.data.train.design).all()
        answered += "Modelling" in upload_summary(choice)
    assert answered > FUZZ_ROUNDS / 50
