"""A file that can be read in two ways: its buttons, and where its owner sits meanwhile."""

import asyncio
import contextlib
import sqlite3

import pytest

from tests.support.server import eventually

MISSING = "The text is missing"


def table(*rows, name="marks.csv"):
    return name, "\n".join(rows).encode()


@pytest.fixture
def marks():
    """`mark` holds numbers and a word, and the last line is no case."""
    passed = "00010010110111010110"
    rows = [f"{i % 7 + 0.5},{'absent' if i % 4 == 0 else i % 3},{y}" for i, y in enumerate(passed)]
    return table("hours,mark,passed", *rows, "Average,,")


def stored(server, member):
    """Count the member's tables and raw files."""
    return server.query(
        "SELECT (SELECT count(*) FROM uploads WHERE owner = ?1),"
        " (SELECT count(*) FROM originals WHERE member = ?1)",
        member.id,
    )[0]


def age(server, hours):
    with contextlib.closing(sqlite3.connect(server.database)) as connection, connection:
        connection.execute("UPDATE drafts SET touched = datetime('now', ?)", (f"-{hours} hours",))


async def stalled(content, release):
    await release.wait()
    yield content


async def test_a_button_answers_without_a_second_upload_even_after_a_restart(own_server, marks):
    student = own_server.teacher().classmate()
    asked = await student("/upload target:passed features:mark", file=marks)
    assert asked.private and "absent" in asked.text
    answered = asked.buttons[MISSING]
    await own_server.restart()
    loaded = await student.press(asked, MISSING)
    assert loaded.image and {"Fit", "Swap outcome"} < set(loaded.buttons)
    assert (await student.model())["rows"] == 15
    assert "has been answered" in (await student.operate(asked, answered)).text


@pytest.mark.parametrize("line", ["/upload", "/upload target:passed features:mark"])
async def test_nothing_changes_while_a_file_waits(teacher, student, marks, line):
    asked = await student(line, file=marks)
    for command in ["/fit", "/train 1", "/undo", "/dataset xor", "/features x"]:
        refused = await student(command)
        assert refused.private and "waiting for your answer" in refused.text
    assert (await student.model())["revision"] == (await teacher.model())["revision"] == 0
    again = await student.press(refused, "Show the question")
    assert (again.text, again.controls) == (asked.text, asked.controls)


async def test_cancel_deletes_the_file_and_leaves_the_student_in_private(server, student, marks):
    asked = await student("/upload", file=marks)
    assert stored(server, student) == (1, 1)
    cancelled = await student.press(asked, "Cancel")
    assert stored(server, student) == (0, 0)
    assert (await student("/train 1")).private
    await student.press(cancelled, "Rejoin class")
    assert not (await student("/train 1")).private


async def test_rejoining_the_class_ends_the_wait(student, marks):
    await student("/upload", file=marks)
    assert not (await student("/sandbox false", "/train 1")).private


async def test_a_refused_file_changes_nothing(server, student, marks):
    assert "no column" in (await student("/upload target:nothing", file=marks)).text
    assert stored(server, student) == (0, 0)
    assert not (await student("/train 1")).private
    asked = await student("/upload target:passed features:mark", file=marks)
    await student("/upload", file=("empty.csv", b""))
    assert (await student.press(asked, MISSING)).image


async def test_an_old_button_does_not_answer_a_newer_question(student, marks):
    old = await student("/upload target:passed features:mark", file=marks)
    await student("/upload target:passed features:mark", file=("other.csv", marks[1]))
    for label in (MISSING, "Cancel"):
        assert "replaced by a newer one" in (await student.press(old, label)).text


async def test_a_question_may_follow_the_menu_and_lead_to_a_share(teacher, student, marks):
    menu = await teacher("/upload features:mark share:true", file=marks)
    asked = await teacher.choose(menu, "passed")
    await teacher.press(await teacher.press(asked, MISSING), "Share with the class")
    assert (await student.model())["rows"] == 15


async def test_a_question_may_come_before_there_is_any_table(student):
    rows = [f"{'ab'[i % 2]}{i % 3},{'xyz'[i % 3]},{'pq'[i % 5 % 2]}" for i in range(30)]
    asked = await student("/upload", file=table("a1,left,right", *rows))
    assert "30 rows" in (await student.press(asked, "Column names")).text


async def test_a_doubtful_column_is_asked_about_when_it_is_brought_in(student, marks):
    await student("/upload target:passed features:hours", file=marks)
    await student("/dataset current exclude:2")
    asked = await student("/features hours, mark scale:false")
    assert "waiting for your answer" in (await student("/fit")).text
    await student.press(asked, MISSING)
    model = await student.model()
    assert (list(model["coefficients"]), model["rows"]) == (["Intercept", "hours", "mark"], 14)


async def test_so_is_a_doubtful_target(student, marks):
    await student("/upload target:passed features:hours", file=marks)
    await student.press(await student("/target mark"), MISSING)
    assert (await student.model())["rows"] == 15


async def test_other_terms_or_cancel_take_a_later_question_back(student, marks):
    await student("/upload target:passed features:hours", file=marks)
    assert (await student("/features mark", "/features hours, hours^2")).image
    await student.press(await student("/features mark"), "Cancel")
    assert (await student("/fit")).image
    assert (await student.press(await student("/features mark"), "Use as categories")).image


async def test_offers_read_the_file_again_and_keep_what_was_done_to_the_model(student):
    rows = [f"s{i},{i % 7 + 0.5},{i % 3 + 1},{i % 5 % 2}" for i in range(30)]
    file = table("name,hours,rank,passed", "Points Possible,10,,", *rows)
    loaded = await student("/upload target:passed", file=file)
    await student("/features rank", "/target positive:0")
    await student.press(loaded, "Treat rank as categories")
    model = await student.model()
    assert list(model["coefficients"]) == ["Intercept", "rank[2]", "rank[3]"]
    assert model["outcome"] == "0"
    await student.press(loaded, "Bring skipped rows back")
    assert "30 of 31 rows" in loaded.text and "Bring skipped rows back" not in loaded.buttons
    assert "rank[2]" in (await student.model())["coefficients"]


async def test_counts_and_trials_are_options(student):
    counts = table("dose,died,n", "1,0,8", "1,1,2", "2,0,4", "2,1,6")
    await student("/upload target:died count:n", file=counts)
    assert (await student.model())["rows"] == 20
    trials = table("dose,died,tested", "1,2,10", "2,6,10", "3,8,10")
    await student.choose(await student("/upload trials:tested", file=trials), "died")
    assert (await student.model())["rows"] == 30


async def test_a_missing_code_is_an_option(student):
    rows = [f"{99 if i < 3 else i % 5},{i % 3 % 2}" for i in range(30)]
    await student("/upload target:y missing:trust=99", file=table("trust,y", *rows))
    assert (await student.model())["rows"] == 27


async def test_long_names_can_be_told_apart_and_chosen(student):
    names = [f"{'How much do you agree? ' * 4}{n}{' Please tick one box.' * 4}" for n in "AB"]
    rows = [f"{i % 2},{i % 3 % 2},{i % 7}" for i in range(30)]
    menu = await student("/upload", file=table(",".join([*names, "x"]), *rows))
    labels = [option["label"] for option in menu.menu["options"]]
    assert len(set(labels)) == 3
    await student.choose(menu, next(label for label in labels if label.startswith("2. ")))
    assert "(10 rows)" in menu.text  # column A has 15 of each


async def test_stalled_downloads_hold_up_only_their_sender(server, teacher, student, grades):
    release, (name, content) = asyncio.Event(), grades
    calls = [
        await student.send(
            "/upload target:passed", file=(name, stalled(content, release), len(content))
        )
        for _ in range(4)
    ]
    refused = await student("/fit")
    assert refused.private and "still being read" in refused.text
    assert (await teacher.classmate()("/upload target:passed", file=grades)).image
    release.set()
    assert all([(await call).image for call in calls])
    assert (await teacher.model())["revision"] == 0


async def test_files_go_with_forget_and_with_time(own_server, marks):
    server = own_server
    leaver, waiter, worker = (server.teacher().classmate() for _ in range(3))
    await leaver("/upload", file=marks)
    await leaver("/forget true")
    assert stored(server, leaver) == (0, 0)

    menu = await waiter("/upload", file=marks)
    await worker("/upload target:passed features:hours", file=marks)
    age(server, 25)
    await server.restart()
    await eventually(lambda: stored(server, waiter) == (0, 0))
    assert stored(server, worker) == (1, 1)
    assert "no longer waiting" in (await waiter.choose(menu, "passed")).text
    trained = await waiter("/train 1")
    assert trained.private and trained.image

    age(server, 8 * 24)
    await server.restart()
    await eventually(lambda: stored(server, worker) == (1, 0))
    assert "no longer kept" in (await worker("/features mark")).text
    assert (await worker("/fit")).image
