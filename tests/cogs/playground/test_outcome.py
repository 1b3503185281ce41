import csv
import io

import pytest

ROWS = ["yes,case"] * 7 + ["no,case"] * 3 + ["yes,control"] * 5 + ["no,control"] * 15
STUDY = "study.csv", "\n".join(["exposed,status", *ROWS]).encode()


async def test_the_event_is_modelled_and_can_be_swapped(student):
    loaded = await student("/upload target:status", file=STUDY)
    assert "**case**" in loaded.text
    swapped = await student.press(loaded, "Swap outcome")
    assert "Modelling **control** against case" in swapped.text
    fitted = await student("/fit")
    assert "0.143" in fitted.text
    assert "7.00" in (await student.press(fitted, "Swap outcome")).text
    model = await student.model()
    assert model["fit"] and model["coefficients"]["exposed[yes]"] == pytest.approx(1.9459101)

    await student("/dataset penguins")
    assert "no two outcomes" in (await student.press(fitted, "Swap outcome")).text


async def test_rows_keep_their_numbers_in_the_export(student):
    await student("/upload target:status", file=STUDY)
    await student("/dataset current exclude:2, 9-28")
    content = (await student("/export")).files["data.csv"].decode()
    rows = list(csv.DictReader(io.StringIO(content)))
    assert [int(row["row"]) for row in rows] == [1, 3, 4, 5, 6, 7, 8, 29, 30]
    assert all(ROWS[int(r["row"]) - 1] == f"{r['exposed']},{r['status']}" for r in rows)
