import codecs
import contextlib
import sqlite3

import pytest

from bot.rooms.backup import back_up
from tests.support.homework import WEEK3, go_through, marks, set_homework, share, week3


async def test_the_report_says_who_finished_where_others_stop_and_what_they_answer(teacher):
    notice = await set_homework(teacher)
    assert not notice.private and "Staff will see" in notice.text
    assert "Nobody has started" in (await teacher("/course report")).text
    keen = teacher.classmate(name="@Keen")
    await go_through(keen, notice, words='=1+1; "so"\nwhat')
    for letter in "CAC":
        await go_through(teacher.classmate(name=f"Said{letter}"), notice, letter, steps=1)
    await go_through(teacher, notice, steps=1)

    report = await teacher("/course report")
    assert report.private and report.image
    assert "**Finished (1):** @\u200bKeen" in report.text and "**Not yet (3):**" in report.text
    assert "step 2, Adjust (3 students)" in report.text
    assert "(step 1): **C, “Half came back”** (2 students); **A, “Nobody came" in report.text
    rows = marks(report)
    row = rows[keen.id, "week3"]
    assert len(rows) == 4 and row["name"] == "'@Keen"
    assert row["week3: In your words"] == '\'=1+1; "so"\nwhat'
    shown = [row[key] for key in ("status", "first_try", "solved", "tasks", "late")]
    assert shown == ["done", "1", "1", "3", "no"] and row["started"] <= row["finished"]
    assert f"\n{keen.id},".encode() in report.files["marks.csv"]


async def test_late_work_is_marked_and_an_extension_clears_it(teacher, student):
    notice = await set_homework(teacher, due="2020-01-01")
    assert "<t:1577966399:f>" in notice.text
    await go_through(student, notice)

    async def late():
        row = marks(await teacher("/course report week3"))[student.id, "week3"]
        assert row["status"] == "done"
        return row["late"]

    assert await late() == "yes" and "1 late" in (await teacher("/course report")).text
    assert (await teacher("/course assign week3 due:soon")).private
    assert "<t:1577966399:f>" in (await teacher("/course assign week3")).text
    await teacher("/course assign week3 due:2999-01-01")
    assert await late() == "no"
    assert "<t:" not in (await teacher("/course assign week3 due:none")).text


@pytest.mark.parametrize(
    ("first", "then", "late"), [("A", "B", "yes"), ("A", "C", "no"), ("B", "B", "no")]
)
async def test_a_task_solved_after_the_due_time_makes_finished_work_late(
    server, teacher, student, first, then, late
):
    notice = await set_homework(teacher, due="2020-01-01")
    step = await go_through(student, notice, first)
    with contextlib.closing(sqlite3.connect(server.database)) as database, database:
        database.execute("UPDATE attempts SET finished = 1 WHERE member = ?", [student.id])
    for _ in range(4):
        step = await student.press(step, "Back")
    assert ("marks the homework late" in step.text) == (first == "A")
    assert ("marks the homework late" in (await student.press(step, then)).text) == (then == "C")
    assert marks(await teacher("/course report"))[student.id, "week3"]["late"] == late
    assert ("done, late" in (await student("/lesson")).text) == (late == "yes")


async def test_homework_keeps_its_version_until_it_is_assigned_again(teacher, student):
    notice = await set_homework(teacher)
    await go_through(student, notice, steps=1)
    edited = week3("Smokers had", "Edited: smokers had")
    assert "keeps its version" in (await teacher("/course add", file=edited)).text
    assert (await teacher("/course get week3")).files == {"week3.toml": edited[1]}
    assert "Edited" not in (await teacher.classmate().press(notice, "Start")).text
    assert "Edited" in (await student.elsewhere()("/lesson week3")).text
    await teacher("/course assign week3")
    assert "Edited" in (await teacher.classmate().press(notice, "Start")).text
    assert marks(await teacher("/course report"))[student.id, "week3"]["solved"] == "1"


async def test_a_second_section_has_its_own_marks_and_a_thread_has_its_channels(server, teacher):
    first = await set_homework(teacher)
    colleague = teacher.classmate(manager=True).elsewhere()
    in_thread = colleague.elsewhere(parent=colleague.channel)
    second = await in_thread("/course assign week3")
    here, there = teacher.classmate(), in_thread.classmate()
    await here.press(first, "Start")
    await there.press(second, "Start")
    assert list(marks(await teacher("/course report"))) == [(here.id, "week3")]
    assert list(marks(await colleague("/course report"))) == [(there.id, "week3")]

    removed = await teacher("/course remove week3")
    assert removed.text.count("week3 in <#") == 2
    assert "B" not in (await teacher.classmate().press(first, "Start")).buttons
    assert list(marks(await in_thread("/course report"))) == [(there.id, "week3")]


async def test_a_built_in_lesson_is_a_template_and_can_be_set_and_closed(teacher, student):
    template = (await teacher("/course get thresholds")).files["thresholds.toml"]
    assert "is added" in (await teacher("/course add", file=("Mine.toml.txt", template))).text
    assert await teacher.complete("course assign", "lesson", "min") == ["mine"]
    assert await student.complete("course assign", "lesson", "min") == []
    for name in ("mine", "tour"):
        await student.press(await teacher(f"/course assign {name}"), "Start")
    report = await teacher("/course report")
    assert len(marks(report)) == 2 and "mine (0 of 1 done)" in report.text
    assert "Closed: tour" in (await teacher("/course remove tour")).text
    assert (await student("/lesson tour")).image
    assert "marks" in (await student("/forget")).text


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (codecs.BOM_UTF8 + WEEK3.replace("\n", "\r\n").encode(), "is added"),
        (WEEK3.replace('"Guess"', "“Guess”").encode(), "straight quote"),
        (WEEK3.encode("utf-16"), "UTF-8"),
        (WEEK3.replace("smoker, age", "smoker, income").encode(), "Step 2"),
        (b"#" * 70_000, "Split it"),
    ],
    ids=["windows", "phone", "utf-16", "unshared column", "large"],
)
async def test_a_file_as_people_save_it_is_added_or_explained(teacher, content, said):
    await share(teacher)
    answer = await teacher("/course add", file=("week3.toml", content))
    assert answer.private and said in answer.text
    assert bool((await teacher("/course get week3")).files) == (said == "is added")


async def test_marks_survive_a_kill_a_backup_and_a_restore(own_server, tmp_path):
    teacher = own_server.teacher()
    notice, student = await set_homework(teacher), teacher.classmate()
    await go_through(student, notice)
    before = marks(await teacher("/course report"))
    assert before[student.id, "week3"]["status"] == "done"
    await own_server.restart()
    assert marks(await teacher("/course report")) == before

    back_up(own_server.database, tmp_path / "copy.db")
    await student("/forget true")
    assert marks(await teacher("/course report")) == {}
    await own_server.stop()
    await own_server.start(LOGITBOT_DB=str(tmp_path / "copy.db"))
    assert marks(await teacher("/course report")) == before
    assert "B" in (await teacher.classmate().press(notice, "Start")).buttons
