import asyncio
import json
import re
import sqlite3
from contextlib import closing
from itertools import cycle

import pytest

from bot.cogs.lessons.lesson import LESSONS
from tests.support.server import eventually


@pytest.mark.parametrize(
    ("name", "before"), list(zip(LESSONS, cycle(["upload", "/dataset digits", "/show"])))
)
async def test_a_student_plays_a_whole_lesson_and_loses_nothing(
    teacher, student, grades, name, before
):
    if before == "upload":
        await student("/upload target:passed", file=grades)
    else:
        await student(before)
    own, shared = await student.model(), await teacher.model()
    step = await student(f"/lesson {name}")
    for _ in LESSONS[name].steps[1:]:
        assert step.private and step.image and "reply.txt" not in step.files
        for label in {"Do it", "A"} & set(step.buttons):
            assert (await student.press(step, label)).image
            assert "reply.txt" not in step.files
        await student.press(step, "Next")
    assert "Next" not in step.buttons
    assert (await student.model(), await teacher.model()) == (own, shared)


async def test_typed_commands_go_to_the_lesson_until_it_is_left_and_it_resumes(student):
    step = await student.press(await student("/lesson tour"), "Next")
    assert "Your lesson copy" in (await student("/bias 3")).text
    await student.press(step, "Leave")
    assert (await student.model())["revision"] == 0
    assert "at step 2" in (await student("/lesson")).text


async def test_staff_teach_on_the_class_model_and_students_follow_in_private(teacher, student):
    step = await teacher.choose(await teacher("/lesson"), LESSONS["tour"].title)
    assert "You voted **C**" in (await student.press(step, "C")).text
    done = await teacher.press(step, "Reveal")
    assert not done.private and "C **1**" in done.text and "A smooth step" in done.text
    assert done.buttons["Try it myself"].startswith("try-question")  # the model after the command
    shown = await teacher.model()
    assert (await student.press(done, "Next")).private
    assert await teacher.model() == shown
    await teacher.press(await teacher.press(done, "Next"), "Next")
    assert (await teacher.model())["coefficients"]["x"] == 2


async def test_300_votes_are_each_counted_once_in_two_rounds(teacher):
    question = await teacher("/quiz threshold")
    voters = [teacher.classmate() for _ in range(300)]
    await voters[0].press(question, "B")
    votes = await asyncio.gather(*(v.press(question, "AB"[n >= 120]) for n, v in enumerate(voters)))
    assert all(vote.private for vote in votes)
    await eventually(lambda: "300 votes so far" in question.text)
    assert question.edits < 30 and "120" not in question.text.split("\n")[-1]

    assert "Only staff" in (await voters[0].press(question, "Revote")).text
    assert "Only staff" in (await voters[0].press(question, "Reveal")).text
    await teacher.press(question, "Revote")
    assert "A **120** · B **180**" in question.text and question.image
    await voters[1].press(question, "B")
    await teacher("/reset", "/undo")

    vote_a, reveal = question.buttons["A"], question.buttons["Reveal"]
    revealed = await teacher.press(question, "Reveal")
    assert "Round one: A **120** · B **180**" in revealed.text
    assert "Round two: A **0** · B **1**" in revealed.text
    assert revealed.image and not revealed.private
    assert "closed" in (await voters[2].operate(question, vote_a)).text
    assert (await teacher.operate(question, reveal)).private
    await eventually(lambda: not question.buttons)
    assert "Your own copy" in (await voters[2].press(revealed, "Try it myself")).text


async def test_a_held_up_count_never_runs_backwards_or_reopens_a_ballot(server, teacher):
    question, held = await teacher("/quiz threshold"), asyncio.Event()
    server.discord.faults.extend([held, 429])
    for _ in range(5):
        await teacher.classmate().press(question, "A")
        await eventually(lambda: held not in server.discord.faults)
    assert "A **5**" in (await teacher.press(question, "Reveal")).text
    held.set()
    await eventually(lambda: "closed" in question.text)
    assert [re.search(r"(\d+) vote", text)[1] for text in question.texts] == ["0", "1", "5"]
    assert question.image and not question.buttons


async def test_a_teachers_own_question_runs_its_experiment(teacher, student):
    line = "/quiz question:Does the loss move? choices:yes | no answer:b experiment:/threshold 0.8"
    assert "Only staff" in (await student(line)).text
    revealed = await teacher.press(await teacher.press(await teacher(line), "Post"), "Reveal")
    assert "The answer is **B**" in revealed.text and "Log-loss **0.430**" in revealed.text
    assert "46 → **17**" in revealed.text
    assert (await teacher.model())["revision"] == 0


async def test_a_teachers_own_question_is_previewed_in_private_and_posted_once(teacher, student):
    preview = await teacher(
        "/quiz question:Which? choices:P(y|x) | P(x|y)|(0, 1] | [0, 1) answer:b"
    )
    assert preview.private and preview.image and "4 choices" in preview.text
    assert "The answer is **B** · P(x" in preview.text
    post = preview.buttons["Post"]
    assert "Only staff" in (await student.operate(preview, post)).text

    answers = await asyncio.gather(*(teacher.operate(preview, post) for _ in range(3)))
    (ballot,) = [answer for answer in answers if not answer.private]
    assert sum("posted already" in answer.text for answer in answers) == 2
    assert ballot.image and "answer" not in ballot.text
    assert list(ballot.buttons) == [*"ABCD", "Revote", "Reveal"]
    await eventually(lambda: not preview.buttons)
    assert "You voted **D**" in (await student.press(ballot, "D")).text


async def test_a_question_that_never_reached_the_class_can_be_posted_again(own_server):
    teacher = own_server.teacher()
    preview = await teacher("/quiz question:Ready? choices:yes|no")
    assert "it is a poll" in preview.text
    own_server.discord.follow_up_faults.extend([400, 400])  # with its picture, and without
    failed = await teacher.press(preview, "Post")
    assert failed.private and not own_server.discord.follow_up_faults
    assert not (await teacher.press(preview, "Post")).private


async def test_practice_gives_feedback_on_the_wrong_answer_chosen(server, student):
    asked = await student("/quiz odds")
    ((stored,),) = server.query("SELECT question FROM questions WHERE owner = ?", student.id)
    question = json.loads(stored)
    wrong = (question["answer"] + 1) % len(question["choices"])
    assert "no longer kept" in (await student.classmate().press(asked, "A")).text
    marked = await student.press(asked, "ABCDE"[wrong])
    assert marked.private and question["choices"][wrong]["feedback"] in marked.text
    assert "A" in (await student.press(marked, "Next question")).buttons


def newest_question(server, student):
    query = "SELECT question FROM questions WHERE owner = ? ORDER BY id DESC LIMIT 1"
    return json.loads(server.query(query, student.id)[0][0])


async def test_a_round_is_five_different_questions_and_scores_each_first_answer(own_server):
    server, student = own_server, own_server.teacher().classmate()
    message, kinds = await student("/quiz weights"), set()
    for place, is_right in enumerate([True, False, True, False, True], start=1):
        assert f"Question {place} of 5" in message.text and message.image
        question, letters = newest_question(server, student), dict(message.buttons)
        kinds.add(question["kind"])
        right, wrong = "ABCDE"[question["answer"]], "ABCDE"[not question["answer"]]
        await student.press(message, right if is_right else wrong)
        await student.operate(message, letters[right])  # a second tap changes nothing
        assert ("Not quite" in message.text) != is_right
        if place == 3:
            await server.restart()
        if place < 5:
            assert f"{(place + 1) // 2} of {place} so far" in message.text
            await student.press(message, "Next question")
    assert len(kinds) == 5 and "you scored 3 of 5" in message.text
    details = await student.press(message, "Details")
    assert details.private and question["choices"][2]["text"] in details.text
    assert "you scored" in message.text
    assert "Question 1 of 5" in (await student.press(message, "Another round")).text
    assert newest_question(server, student)["topic"] == "weights"


async def test_a_question_stored_without_a_round_begins_one(server, student):
    asked = await student("/quiz bias")
    with closing(sqlite3.connect(server.database, isolation_level=None)) as database:
        database.execute(
            "UPDATE questions SET question = json_remove(question, '$.practice', '$.kind',"
            " '$.view', '$.setup', '$.heading', '$.onward') WHERE owner = ?",
            [student.id],
        )
    assert "practice" not in newest_question(server, student)
    assert "of 1 so far" in (await student.press(asked, "A")).text
    assert "Question 2 of 5" in (await student.press(asked, "Next question")).text
    assert newest_question(server, student)["topic"] == "bias"


async def test_a_challenge_is_by_hand_keeps_the_best_entry_and_ranks_in_private(
    teacher, student, grades
):
    await student("/upload target:passed", file=grades)
    trained = await teacher("/dataset overlap", "/train 100", "/seed 2")
    opening = await teacher("/class challenge")
    assert "Log-loss **0.693**" in (await student.press(opening, "Start")).text
    for line in [
        "/train 1",
        "/fit",
        "/dataset xor",
        "/noise 0",
        "/sandbox",
        "/lesson tour",
        "/show landscape",
    ]:
        assert "until the challenge ends" in (await student(line)).text
    for label in ["Train 1", "Try it myself"]:
        assert "until the challenge ends" in (await student.press(trained, label)).text

    rival = student.classmate()
    await student.press(await student("/weights 3 3"), "Submit")
    late = await student("/weights -3 3")
    assert "earlier entry" in (await student.press(late, "Submit")).text
    await rival.press(await rival("/weights 1 1"), "Submit")
    assert (await student("/reset")).private and (await student.model())["dataset"] == "overlap"

    results = await teacher("/class open")
    assert results.image and "2 entries" in results.text and "user" not in results.text
    ranks = [await person.press(results, "My rank") for person in (student, rival)]
    assert ranks[0].private and "1 of 2" in ranks[0].text and "2 of 2" in ranks[1].text
    assert "too late" in (await student.press(late, "Submit")).text
    assert (await student.model())["dataset"] == "grades.csv"


async def test_a_challenge_needs_two_classes_and_two_terms_at_most(teacher):
    assert "Choose fewer" in (await teacher("/features x*y", "/class challenge")).text
    assert "two classes" in (await teacher("/dataset penguins", "/class challenge")).text
    assert "**open**" in (await teacher("/class")).text
