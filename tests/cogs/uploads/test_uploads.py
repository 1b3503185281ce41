import contextlib
import sqlite3
import struct

import pandas as pd
import pyreadstat
import pytest

from bot.tables.limits import MAX_FILE_BYTES, MAX_STORED_BYTES
from bot.views.catalogue import VIEWS


async def test_from_a_file_to_an_odds_ratio(teacher, student, grades):
    loaded = await student("/upload target:Passed features:hours", file=grades)
    assert loaded.private and loaded.image
    assert "1.59" in (await student.press(loaded, "Fit")).text
    exported = await student("/export")
    assert {"coefficients.csv", "reproduce.py", "reproduce.R"} < set(exported.files)
    assert (await student.model())["coefficients"]["hours"] == pytest.approx(0.46397288)
    await student("/target positive:0", "/fit")
    assert (await student.model())["coefficients"]["hours"] == pytest.approx(-0.46397288)
    assert (await teacher.model())["dataset"] == "separable"


async def test_every_command_works_on_a_file(student, grades):
    await student("/upload target:passed features:hours, group", file=grades)
    for line in [
        "/dataset current holdout:0.25",
        "/seed 3",
        "/features hours*group reference:group=b",
        "/weights 1 1",
        "/train 20 batch:4",
        "/predict hours=3, group=A",
        "/fit l2:1",
        "/target group",
    ]:
        assert (await student(line)).image, line
    for view in VIEWS:
        assert "went wrong" not in (await student(f"/show {view}")).text


async def test_without_a_target_the_columns_come_in_pages(student):
    header = [f"c{n}" for n in range(30)] + ["passed"]
    rows = [[*((r * 7 + c * c) % 23 + 0.5 for c in range(30)), r % 2] for r in range(40)]
    content = "\n".join(",".join(map(str, row)) for row in [header, *rows]).encode()
    menu = await student("/upload features:c1", file=("wide.csv", content))
    assert menu.menu["options"][0]["label"] == "passed"
    assert len((await student.press(menu, "More columns")).menu["options"]) == 6
    await student.choose(await student.press(menu, "Previous columns"), "passed")
    assert list((await student.model())["coefficients"]) == ["Intercept", "c1"]


async def test_the_class_gets_only_the_columns_that_staff_confirm(teacher, student, grades):
    line = "/upload target:passed features:hours share:true"
    assert "Only staff" in (await student(line, file=grades)).text
    asked = await teacher(line, file=grades)
    assert asked.private and (await student.model())["dataset"] == "separable"
    assert "Only staff" in (await student.press(asked, "Share with the class")).text

    assert not (await teacher.press(asked, "Share with the class")).private
    assert (await student.model())["dataset"] == "grades.csv"
    assert (await teacher.press(asked, "Share with the class")).private
    assert "no column" in (await student("/features secret")).text
    assert "no column" in (await student("/target group")).text
    assert await student.complete("features", "terms", "secret") == []

    await student("/sandbox", "/train 1")
    await teacher("/forget true")
    assert (await student.model())["dataset"] == "separable"
    assert (await teacher.model())["revision"] == 2


async def test_a_changed_copy_is_not_shared_on_an_old_confirmation(teacher, grades):
    asked = await teacher("/upload target:passed features:hours share:true", file=grades)
    await teacher("/features secret")
    assert "nothing was shared" in (await teacher.press(asked, "Share with the class")).text
    await teacher("/forget true")  # so that the next upload gets the confirmed revision's number
    await teacher("/upload target:passed", file=grades)
    assert "nothing was shared" in (await teacher.press(asked, "Share with the class")).text


async def test_a_class_question_never_shows_the_teachers_private_file(teacher, grades):
    await teacher("/upload target:passed", file=grades)
    question = await teacher("/quiz threshold")
    await teacher.classmate(id=teacher.id + 1).press(
        await teacher.press(question, "Reveal"), "Try it myself"
    )
    assert (await teacher.classmate(id=teacher.id + 1).model())["dataset"] != "grades.csv"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (("empty.csv", b""), "empty"),
        (("one.csv", b"hours,passed\n1,1\n2,1\n"), "one class"),
        (("lost.csv", None, 10), "download"),
        (("cut.csv", b"hours,passed\n1,0\n2,1\n3,0\n4,1\n", 500), "cut short"),
        (("huge.csv", b"x", MAX_FILE_BYTES + 1), "10 MiB"),
    ],
)
async def test_a_bad_file_leaves_the_previous_model(student, grades, file, cause):
    await student("/upload target:passed", file=grades)
    before = await student.model()
    answer = await student("/upload target:passed", file=file)
    assert answer.private and cause in answer.text
    assert await student.model() == before


async def test_a_file_that_crashes_the_reader_is_refused_and_the_next_is_read(
    own_server, tmp_path, grades
):
    frame, path = pd.DataFrame({"x": [1, 2, 3], "y": [1, 2, 1]}), tmp_path / "survey.sav"
    pyreadstat.write_sav(frame, str(path), variable_value_labels={"y": {1: "yes", 2: "no"}})
    # Labels that belong to no variable end ReadStat with a segmentation fault.
    labelled, nobody = struct.pack("<3i", 4, 1, 2), struct.pack("<3i", 4, 1, 0)
    file = path.name, path.read_bytes().replace(labelled, nobody)
    student = own_server.teacher().classmate()
    refused = await student("/upload target:y", file=file)
    assert refused.private and "That file is damaged" in refused.text
    assert not (await student("/train 1")).private
    assert (await student("/upload target:passed", file=grades)).image


async def test_a_file_is_stored_once_and_counts_toward_the_quota(server, student, grades):
    await student("/upload target:passed", file=grades)
    other = student.elsewhere()
    await other("/upload target:group", file=grades)
    assert len(server.query("SELECT id FROM uploads WHERE owner = ?", student.id)) == 1
    with contextlib.closing(sqlite3.connect(server.database)) as connection, connection:
        grow = "UPDATE uploads SET content = zeroblob(?) WHERE owner = ?"
        connection.execute(grow, (MAX_STORED_BYTES, student.id))
    first, student = student, student.elsewhere()
    another = ("more.csv", grades[1] + b"\n9,1,a,classified0")
    assert "50 MiB" in (await student("/upload target:passed", file=another)).text
    await other("/dataset hours")
    await first("/dataset hours")
    assert (await student("/upload target:passed", file=another)).image


async def test_the_longest_names_stay_within_discords_limits_and_stay_text(student):
    names = [f"<@1> @everyone ``` *{n}* " + "_" * 70 for n in range(45)]
    rows = [[(r * (c + 3) ** 2) % 97 for c in range(45)] + [r % 3 // 2] for r in range(300)]
    content = "\n".join(",".join(map(str, row)) for row in [[*names, "y"], *rows]).encode()
    answers = [await student("/upload target:y", file=("*x*.csv", content))]
    for line in [
        "/train 1",
        "/fit",
        "/show data",
        "/show history",
        "/quiz",
        "/help odds",
        "/predict",
    ]:
        answers.append(await student(line))
    for answer in answers:
        prose = "".join(answer.text.split("\n```")[::2])
        assert "@everyone" not in prose and "<@1>" not in prose


async def test_an_upload_says_that_the_threshold_is_reset(student, grades):
    await student("/sandbox", "/threshold 0.3")
    assert "threshold is back at 0.5" in (await student("/upload target:passed", file=grades)).text
    assert "threshold" not in (await student("/upload target:passed", file=grades)).text


async def test_zero_weights_are_no_score_to_beat(student, grades):
    await student("/upload target:passed", file=grades)
    assert "→" not in (await student("/fit")).text
    trained = (await student("/undo", "/train 5")).text
    assert "0.693 →" in trained and "% →" not in trained


async def test_an_undone_fit_can_be_compared(student, grades):
    await student("/upload target:passed", file=grades)
    assert "A is your latest fit" in (await student("/fit", "/undo", "/show view:compare")).text
