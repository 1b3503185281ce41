import contextlib
import sqlite3

import pytest

from bot.cogs.course import stored_data
from bot.cogs.course.items import MOST_DATA_SETS
from bot.rooms.erasure import KEPT_DAYS
from engine.errors import Refusal
from tests.support.homework import clinic, go_through, marks, set_homework, share, week3
from tests.support.server import eventually


def tables(server, teacher):
    stored = "SELECT content FROM uploads JOIN course_data ON upload = id WHERE guild = ?"
    return [content for (content,) in server.query(stored, teacher.guild)]


async def test_nothing_is_shared_before_share_and_then_only_what_is_ticked(
    server, teacher, student
):
    offer = await teacher("/course add", file=clinic(), target="back")
    assert offer.private and "4 columns: back, smoker, age, income" in offer.text
    assert (await student("/dataset clinic.csv")).private
    share_all = offer.buttons["Share"]
    offer = await teacher.choose(offer, "smoker", "age")
    assert "3 columns: back, smoker, age." in offer.text and "Not shared: income" in offer.text
    await teacher.operate(offer, share_all)
    assert tables(server, teacher) == []

    offer = await teacher("/course add", file=clinic(), target="back")
    await teacher.press(await teacher.choose(offer, "smoker", "age"), "Share")
    (table,) = tables(server, teacher)
    assert b"secret" not in table and b"income" not in table
    loaded = await student("/dataset CLINIC.csv holdout:0.2")
    assert not loaded.private and "clinic.csv" in loaded.text and "40" in loaded.text
    assert (await student("/features income")).private
    assert not server.query("SELECT 1 FROM course_drafts WHERE member = ?", teacher.id)
    assert "clinic.csv" in await student.complete("dataset", "name", "cli")
    assert "Did you mean “clinic.csv”" in (await student("/dataset clinc.csv")).text
    assert (await student.elsewhere(guild=server.discord.new_id())("/dataset clinic.csv")).private


async def test_the_menu_under_a_model_offers_the_data_set(teacher, student):
    await share(teacher)
    await student.choose(await student("/show"), "clinic.csv")
    assert (await student.model())["dataset"] == "clinic.csv"


async def test_a_file_is_asked_about_as_upload_asks(teacher):
    name, content = clinic()
    coded = name, content + b"\nyes,999,band0secret,no\nno,999,band1secret,yes"
    asked = await teacher("/course add", file=coded, target="back")
    uploaded = await teacher.classmate()("/upload", file=coded, target="back")
    assert "999" in asked.text
    assert (asked.text, list(asked.buttons)) == (uploaded.text, list(uploaded.buttons))
    offer = await teacher.press(asked, next(iter(asked.buttons)))
    assert "200 of 202 rows" in offer.text and "Share" in offer.buttons


async def test_the_target_comes_from_a_menu_and_can_be_swapped(teacher, student):
    menu = await teacher("/course add", file=clinic(), columns="smoker, back, age")
    offer = await teacher.press(await teacher.choose(menu, "back"), "Swap outcome")
    assert "3 columns: back, smoker, age." in offer.text
    await teacher.press(offer, "Share")
    await student("/dataset clinic.csv")
    assert (await student.model())["outcome"] == "no"


async def test_an_untick_outlasts_another_reading_and_old_controls_are_refused(teacher, student):
    name, content = clinic()
    file = name, content + b"\nAverage,,,"
    menu = await teacher("/course add", file=file)
    await teacher("/course add", file=file)
    assert "send it again with /course add" in (await teacher.choose(menu, "back")).text
    offer = await teacher.choose(await teacher("/course add", file=file), "back")
    assert "Only staff" in (await student.press(offer, "Share")).text
    await teacher.choose(offer, "smoker", "age")
    await teacher.press(offer, "Bring skipped rows back")
    assert "200 of 201 rows" in offer.text and "3 columns: back, smoker, age." in offer.text
    assert "not yet shared" in (await teacher("/forget")).text
    await teacher.press(offer, "Cancel")
    assert "not yet shared" not in (await teacher("/forget")).text


async def test_the_widest_file_has_room_for_its_menus_and_offers(teacher):
    rows = [[(r * (c + 2)) % 101 + 0.5 for c in range(90)] + [r % 2] for r in range(40)]
    lines = [[*(f"c{n}" for n in range(90)), "y"], *rows, ["Average", *[""] * 90]]
    content = "\n".join(",".join(map(str, line)) for line in lines).encode()
    offer = await teacher("/course add", file=("wide.csv", content), target="y")
    assert {"Share", "Cancel", "Bring skipped rows back"} < set(offer.buttons)


async def test_a_condition_as_the_target_names_the_column_that_it_shares(teacher, student):
    offer = await teacher("/course add", file=clinic(), target="age>55", columns="smoker")
    assert "2 columns: age, smoker." in offer.text
    await teacher.press(offer, "Share")
    assert not (await student("/dataset clinic.csv", "/fit")).private


async def test_the_teachers_own_copy_and_upload_are_left_alone(server, teacher, grades):
    await share(teacher)
    assert not (await teacher("/bias 1")).private
    menu = await teacher("/upload", file=grades)
    await share(teacher, "smoker")
    await teacher.choose(menu, "passed")
    await teacher.press(await teacher("/course add", file=clinic(2), target="back"), "Cancel")
    assert (await teacher.model())["dataset"] == "grades.csv"
    assert len(server.query("SELECT 1 FROM uploads WHERE owner = ?", teacher.id)) == 1


async def test_dropping_a_column_withdraws_it_everywhere(server, teacher, student):
    notice = await set_homework(teacher, "smoker, age, income")
    step = await go_through(student, notice, steps=1)
    await student("/features income")
    await teacher("/dataset clinic.csv", "/features income")
    offer = await teacher("/course add", file=clinic(), target="back", columns="smoker, age")
    assert "withdraws **income**" in offer.text
    assert "closed" not in (await teacher.press(offer, "Share")).text
    assert [b"secret" in table for table in tables(server, teacher)] == [False]
    for person in (teacher, student):
        for _ in range(3):
            assert "income" not in str(await person.model())
            await person("/undo")
    await student.fill(await student.press(step, "Answer"), "2")
    await student("/lesson week3")
    assert (await student.model())["dataset"] == "clinic.csv"
    assert marks(await teacher("/course report"))[student.id, "week3"]["first_try"] == "1"


async def test_homework_that_needs_a_dropped_column_is_closed_and_staff_are_told(teacher, student):
    notice = await set_homework(teacher)
    await go_through(student, notice, steps=1)
    told = (await share(teacher, "smoker")).text
    assert f"week3 in <#{teacher.channel}> is closed" in told and "Step 2" in told
    assert "B" not in (await teacher.classmate().press(notice, "Start")).buttons
    assert not (await student("/lesson week3")).image
    refused = await teacher("/course assign week3")
    assert refused.private and "Step 2" in refused.text
    assert len(marks(await teacher("/course report"))) == 1
    await share(teacher)
    assert (await student("/lesson week3")).image


async def test_homework_keeps_its_rows_until_it_is_assigned_again(server, teacher):
    notice = await set_homework(teacher)
    assert "Still on the earlier version" in (await share(teacher, file=clinic(2, 100))).text

    async def rows():
        student = teacher.classmate()
        await student.press(notice, "Start")
        return (await student("/export")).files["data.csv"].count(b"\n") - 1

    assert (await rows(), len(tables(server, teacher))) == (180, 2)
    await teacher("/course assign week3")
    assert (await rows(), len(tables(server, teacher))) == (90, 1)


async def test_the_same_file_again_takes_nothing_back(teacher, student):
    await share(teacher)
    await student("/dataset clinic.csv", "/fit")
    await share(teacher)
    assert (await student.model())["fit"]


async def test_removing_a_data_set_closes_its_homework_and_keeps_the_marks(
    server, teacher, student
):
    notice = await set_homework(teacher)
    await go_through(student, notice, steps=1)
    removed = await teacher("/course remove clinic.csv")
    assert "Closed: week3" in removed.text and tables(server, teacher) == []
    assert (await student.model())["dataset"] != "clinic.csv"
    assert len(marks(await teacher("/course report"))) == 1


async def test_only_the_author_or_a_server_manager_changes_an_item(server, teacher, student):
    await set_homework(teacher)
    colleague = teacher.classmate(manager=True)

    async def tries(person):
        return [
            await person("/course get week3"),
            await person("/course add", file=week3()),
            await person("/course add", file=clinic(), target="back"),
            await person("/course remove week3"),
            await person("/course remove clinic.csv"),
        ]

    for person, why in [(student, "Only staff"), (colleague, "Manage Server")]:
        assert all(a.private and why in a.text and not a.files for a in await tries(person))
    assert "your name on 2 course items" in (await teacher("/forget true")).text
    assert not server.query("SELECT 1 FROM members WHERE id = ?", teacher.id)
    assert (await student("/lesson week3")).image
    head = teacher.classmate(manager=True, manages_server=True)
    assert not any("Manage Server" in answer.text for answer in await tries(head))
    assert tables(server, teacher) == []


async def test_a_data_set_past_the_limit_is_refused_unread(teacher):
    for number in range(MOST_DATA_SETS):
        await share(teacher, file=(f"{number}.csv", clinic()[1]))
    assert "limit" in (await teacher("/course add", file=("more.csv", b"\0"))).text
    assert "is shared" in (await share(teacher, "age", ("0.csv", clinic()[1]))).text
    assert "Rename" in (await teacher("/course add", file=("hours", b"\0"))).text
    assert (await teacher("/show")).image


async def test_a_course_outlives_its_channel_and_goes_14_days_after_its_server(own_server):
    teacher = own_server.teacher()
    await set_homework(teacher)

    async def days_later(days):
        await own_server.stop()
        with contextlib.closing(sqlite3.connect(own_server.database)) as database, database:
            for table in ("servers", "channels"):
                database.execute(
                    f"UPDATE {table} SET missing_since = missing_since - ?", [days * 86400]
                )
        await own_server.start()

    await own_server.restart()  # the loopback server lists no such channel
    await eventually(lambda: own_server.query("SELECT 1 FROM channels WHERE missing_since"))
    own_server.discord.guilds = []
    await days_later(KEPT_DAYS + 1)
    await eventually(lambda: not own_server.query("SELECT 1 FROM channels"))
    assert len(tables(own_server, teacher)) == 1
    await days_later(KEPT_DAYS + 1)
    await eventually(lambda: not own_server.query("SELECT 1 FROM uploads"))
    assert not own_server.query("SELECT 1 FROM course_lessons")


async def test_the_disk_limit_counts_what_would_stay(server, teacher, monkeypatch):
    await set_homework(teacher)
    await share(teacher, file=("other.csv", clinic()[1]))
    size = len(tables(server, teacher)[0])
    monkeypatch.setattr(stored_data, "MOST_BYTES", 2 * size)

    class Reader:
        async def read(self, *query):
            return server.query(*query)

    await stored_data.require_space(Reader(), teacher.guild, "other.csv", size)
    for name in ("clinic.csv", "new.csv"):  # an assignment keeps the earlier clinic.csv
        with pytest.raises(Refusal, match="over the limit"):
            await stored_data.require_space(Reader(), teacher.guild, name, 1)


@pytest.mark.parametrize(("columns", "plays"), [("smoker, age", 1), ("smoker", 0)])
async def test_a_replay_that_a_kill_cut_short_is_finished(own_server, columns, plays):
    teacher = own_server.teacher()
    await set_homework(teacher, "smoker, age, income")
    await share(teacher, columns)
    await own_server.stop()
    with contextlib.closing(sqlite3.connect(own_server.database)) as database, database:
        database.execute("UPDATE course_lessons SET plays = NULL")
        database.execute("UPDATE assignments SET source = (SELECT source FROM course_lessons)")
        database.execute(
            "REPLACE INTO assignment_data SELECT id, upload FROM assignments, course_data"
        )
    await own_server.start()
    await eventually(lambda: own_server.query("SELECT plays FROM course_lessons") == [(plays,)])
    assert own_server.query("SELECT source IS NOT NULL FROM assignments") == [(plays,)]
