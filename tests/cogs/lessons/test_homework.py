"""A student's way through assigned homework, over loopback."""

import asyncio
import math

import pytest

from tests.support.lessons import answer, lesson_text

STEPS = [
    'title = "Meaning"\nchoices = ["Lower", "Equal"]\nanswer = "B"\nthen = "They are the same."',
    'title = "Ratio"\nvary = true\nsetup = ["/dataset hours"]\nsolution = ["/fit"]\n'
    'answer = "{odds_ratio}"\nthen = "It is {odds_ratio}."',
    'title = "By hand"\ngoal = "loss < 0.5"\nallow = ["weights", "bias"]\n'
    'solution = ["/weights 1.5", "/bias -4"]\nthen = "Down to {loss}."',
    'title = "Why"\nwritten = true',
    'title = "Recap"',
]
MARKS = "SELECT done, first_try, solved FROM attempts WHERE member = ? AND recorded"


async def assign(teacher, *steps, top="variants = 3"):
    """Returns the lesson's name and its notice. The name is new, as tests share a server."""
    name = f"week{teacher.id}"
    await teacher("/course add", file=(f"{name}.toml", lesson_text(*steps, top=top).encode()))
    notice = await teacher(f"/course assign lesson:{name}")
    assert "Start" in notice.buttons, notice.text
    return name, notice


@pytest.fixture
def teacher(server):
    """In a server of their own, since lessons belong to it."""
    teacher = server.teacher()
    return teacher.elsewhere(guild=server.discord.new_id())


@pytest.fixture
async def homework(teacher):
    return await assign(teacher, *STEPS)


async def skip(student, step, steps):
    for _ in range(steps):
        step = await student.press(step, "Next")
    return step


async def odds_ratio(student):
    await student("/fit")
    return math.exp((await student.model())["coefficients"]["hours"])


async def test_each_kind_of_task_is_marked_and_a_mark_never_goes_down(server, homework, student):
    await student("/sandbox", "/bias 2")
    own = await student.model()
    step = await student.press(homework[1], "Start")
    assert step.private and "the same" not in step.text
    assert "Not A" in (await student.press(step, "A")).text and "the same" not in step.text
    assert "They are the same." in (await student.press(step, "B")).text
    await student.press(step, "A")
    await student.press(step, "Next")

    assert "did not count" in (await answer(student, step, "dunno")).text
    ratio = await odds_ratio(student)
    assert (await student.model())["revision"] and abs(ratio - 4.5026) > 0.01
    right = await answer(student, await student("/fit"), f"{ratio:.4f}".replace(".", ","))
    assert "Right" in right.text and {"Answer", "Back", "Next"} <= set(right.buttons)
    step = await student.press(right, "Next")
    assert (await student.model())["fit"] is None

    assert "log-loss = 0.693" in (await student.press(step, "Check")).text
    moved = await student("/weights 1.4", "/bias -3.9")
    loss = (await student.model())["log_loss"]
    assert f"Down to {loss:.3f}" in (await student.press(moved, "Check")).text
    step = await student.press(moved, "Next")
    await answer(student, step, "Because: odds")
    assert (await student.press(step, "Answer")).fields["Your answer"]["value"] == "Because: odds"
    assert server.query(MARKS, student.id) == [(0, 1, 3)]
    assert "Done: 3 of 3" in (await student.press(step, "Next")).text and "Back" in step.buttons
    assert server.query(MARKS, student.id) == [(1, 1, 3)]
    assert await student.model() == own
    assert "3 of 3 solved" in (await student("/lesson")).text
    assert "your marks" in (await student("/forget")).text


async def test_skipping_is_not_done_until_every_task_is_tried(server, homework, student):
    step = await skip(student, await student.press(homework[1], "Start"), 4)
    assert "3 tasks to try" in step.text
    await student.press(await student.press(step, "Go to step 1"), "A")
    await answer(student, await student.press(step, "Go to step 2"), "99")
    assert server.query(MARKS, student.id) == [(0, 0, 0)]
    await student.press(await student.press(step, "Go to step 3"), "Check")
    assert server.query(MARKS, student.id) == [(1, 0, 0)]


async def test_a_shown_answer_follows_two_tries_and_earns_nothing(server, homework, student):
    step = await skip(student, await student.press(homework[1], "Start"), 1)
    ratio = await odds_ratio(student)
    assert "log-odds" in (await answer(student, step, f"{math.log(ratio):.3f}")).text
    assert "Show answer" not in step.buttons
    assert "upside down" in (await answer(student, step, f"{1 / ratio:.4f}")).text
    await student("/reset", "/dataset hours")
    assert "no longer on this task's rows" in (await answer(student, step, "4.5")).text
    await student.press(step, "Start over")
    assert f"{ratio:.3g}" in (await student.press(step, "Show answer")).text
    assert (await student.model())["fit"] is None
    await answer(student, step, str(ratio))
    assert server.query(MARKS, student.id) == [(0, 0, 0)]


async def test_a_goal_allows_only_its_commands_and_can_be_met_by_thumb(homework, student):
    step = await skip(student, await student.press(homework[1], "Start"), 1)
    fit = (await student("/show")).buttons["Fit"]
    await student("/fit")
    step = await student.press(step, "Next")
    assert not {"Fit", "Train 1", "Details", "Undo"} & set(step.buttons)
    for line in ("/fit", "/train 5", "/dataset separable", "/reset", "/threshold 0.2"):
        refusal = await student(line)
        assert "is off in this task" in refusal.text and "Check" in refusal.buttons
    assert "by hand" in (await student("/show landscape")).text
    assert "nothing left to undo" in (await student("/undo")).text
    await student.operate(step, fit)
    assert (await student.model())["fit"] is None
    for label in ["w1 +"] * 2 + ["b −"] * 5:
        await student.press(step, label)
    for aside in (await student.press(step, "Details"), await student("/export")):
        assert "Check" in aside.buttons
    assert "Goal: log-loss < 0.5. Now log-loss = 0.399." in step.text
    assert "Right" in (await student.press(step, "Check")).text


async def test_a_step_that_would_show_a_skipped_answer_waits_for_a_try(teacher, student):
    _, notice = await assign(teacher, STEPS[1], 'setup = ["/fit"]\nsay = "See: {odds_ratio}"', "")
    step = await student.press(await student.press(notice, "Start"), "Next")
    assert "would give away" in step.text and not step.image
    assert (await student.model())["fit"] is None
    await answer(student, await student.press(step, "Go to step 1"), "99")
    assert "See: " in (await student.press(step, "Next")).text


async def test_a_guess_comes_before_the_command_and_is_no_task(server, teacher, student):
    guess = 'guess = ["Turn", "Slide"]\nanswer = "B"\ndo = "/bias 0"\nthen = "It slid."'
    name, notice = await assign(teacher, guess, "")
    step = await student.press(notice, "Start")
    assert "Do it" not in step.buttons
    assert "slid" not in (await student.operate(step, f"do:{name}:0")).text
    assert "Not A, but B.**\nIt slid." in (await student.press(step, "A")).text
    await student.press(step, "Next")
    assert server.query(MARKS, student.id) == [(1, 0, 0)]


async def test_variants_are_dealt_in_turn_also_to_a_crowd(server, teacher, homework):
    students = [teacher.classmate() for _ in range(30)]
    steps = await asyncio.gather(*(each.press(homework[1], "Start") for each in students * 2))
    assert all(step.private and step.image for step in steps)
    turns = server.query("SELECT turn FROM attempts WHERE lesson = ? ORDER BY turn", homework[0])
    assert turns == [(turn,) for turn in range(30)]


async def test_opening_it_in_a_thread_starts_it_but_elsewhere_does_not(server, homework, student):
    name, _ = homework
    assert "Staff will see" in (await student("/lesson")).text
    assert "Staff will see" not in (await student.elsewhere()(f"/lesson {name}")).text
    assert server.query(MARKS, student.id) == []
    in_thread = student.elsewhere(parent=student.channel)
    step = await in_thread(f"/lesson {name}")
    assert "Staff will see" in step.text
    await in_thread.press(await in_thread.press(step, "B"), "Next")
    assert server.query(MARKS, student.id) == [(0, 1, 1)]
    assert "Ratio" in (await student.press(await student("/lesson"), "Resume")).text


async def test_staff_preview_in_private_and_afresh(server, teacher, homework):
    step = await teacher.press(homework[1], "Start")
    await teacher.press(await teacher.press(step, "B"), "Next")
    again = await teacher.press(homework[1], "Start")
    assert step.private and again.private and "· 1/5" in again.text and "Solved" not in again.text
    await teacher.press(again, "Leave")
    assert server.query(MARKS, teacher.id) == [] and (await teacher.model())["revision"] == 0


async def test_in_public_choices_are_a_vote_and_nothing_varies(server, teacher, homework, student):
    vote = await teacher(f"/lesson {homework[0]}")
    assert not vote.private and {"A", "B", "Revote", "Reveal", "Next"} <= set(vote.buttons)
    await student.press(vote, "A")
    revealed = await teacher.press(vote, "Reveal")
    assert "A **1**" in revealed.text and "They are the same." in revealed.text
    assert server.query(MARKS, student.id) == []
    step = await teacher.press(revealed, "Next")
    assert step is not revealed and "Only staff" in (await student.press(step, "Reveal")).text
    assert "**4.50**" in (await teacher.press(step, "Reveal")).text and "4.50" not in step.text
    assert (await teacher.model())["fit"] is None
    assert "Answer" in (await student.press(step, "Try it myself")).buttons


async def test_the_class_keeps_its_own_place_whatever_staff_preview(teacher, homework):
    name, notice = homework
    await skip(teacher, await teacher.press(notice, "Start"), 3)
    step = await teacher(f"/lesson {name}")
    assert "· 1/5" in step.text
    await skip(teacher, step, 2)
    assistant = teacher.classmate(manager=True)
    step = await assistant(f"/lesson {name}")
    assert "· 3/5" in step.text
    await skip(assistant, step, 2)
    assert "· 1/5" in (await teacher(f"/lesson {name}")).text


@pytest.mark.parametrize("mode", ["lecture", "challenge"])
async def test_a_class_pauses_a_lesson_and_its_work_is_kept(teacher, homework, student, mode):
    await skip(student, await student.press(homework[1], "Start"), 2)
    await student("/weights 1.5", "/bias -4")
    await teacher(f"/class {mode}")
    assert "Check" not in (await student("/bias 1")).buttons
    await teacher("/class open")
    step = await student.press(await student("/lesson"), "Resume")
    assert "Right" in (await student.press(step, "Check")).text


async def test_an_edit_keeps_marks_and_old_buttons_find_their_step(server, teacher, homework):
    early, late = teacher.classmate(), teacher.classmate()
    await early.press(await early.press(homework[1], "Start"), "B")
    step = await late.press(homework[1], "Start")
    stale = step.buttons["A"]
    await assign(teacher, 'title = "New"', *STEPS)
    assert "Meaning · 2/6" in (await late.press(step, "B")).text
    await assign(teacher, 'title = "Other"\nchoices = ["x", "y"]\nanswer = "A"', "")
    assert "did not count" in (await late.operate(step, stale)).text
    await early.press(homework[1], "Start")
    assert [server.query(MARKS, each.id) for each in (early, late)] == [[(0, 1, 1)]] * 2


async def test_tries_and_work_survive_a_kill(own_server):
    teacher = own_server.teacher()
    student, (_, notice) = teacher.classmate(), await assign(teacher, *STEPS[1:])
    step = await skip(student, await student.press(notice, "Start"), 1)
    await student.press(step, "Check")
    await student("/weights 1.5", "/bias -4")
    await own_server.restart()
    assert "Right" in (await student.press(await student.press(notice, "Start"), "Check")).text
    assert own_server.query(MARKS, student.id) == [(0, 0, 1)]


async def test_the_buttons_of_version_0_1_still_work(student):
    step = await student("/lesson tour")
    assert "· 3/" in (await student.operate(step, "step:tour:2")).text
    assert "· 3/" in (await student.operate(step, "resume")).text
    assert (await student.operate(step, "do:tour:0")).image
    assert "· 1/" in (await student.operate(step, "resume", values=["descent"])).text
    assert "You have left" in (await student.operate(step, "leave")).text


async def test_refusals_help_and_the_list_carry_the_tasks_button(homework, student):
    step = await skip(student, await student.press(homework[1], "Start"), 1)
    assert "Answer" in (await answer(student, step, "dunno")).buttons
    for line in ("/features height", "/help", "/help odds", "/help /fit", "/lesson", "/export"):
        assert "Answer" in (await student(line)).buttons, line
    await student.press(step, "Next")
    assert "Not yet" in (await student.press(await student("/fit"), "Check")).text
    await student.press(await student("/show"), "Leave")
    assert not (await student("/features height")).buttons


async def test_practice_and_forget_carry_the_tasks_button_while_it_is_open(homework, student):
    await skip(student, await student.press(homework[1], "Start"), 2)
    quiz = await student("/quiz")
    assert "Check" in quiz.buttons and "your lesson's task" in quiz.text
    for label in ("A", "Details", "Next question"):
        assert "Check" in (await student.press(quiz, label)).buttons, label
    assert "Not yet" in (await student.press(await student("/forget"), "Check")).text
    assert not (await student("/forget confirm:true")).buttons
    quiz = await student("/quiz")
    assert "Check" not in quiz.buttons and "your lesson's task" not in quiz.text


@pytest.mark.parametrize(
    ("line", "label", "typed", "said"),
    [
        ("/threshold 0.2", "Threshold…", ["30%"], "**0.3**"),
        ("/lr 0.2", "Learning rate…", ["0,25"], "**0.25**"),
        ("/fit l2:3", "Penalty…", ["10"], "l2:10"),
        ("/predict x=1, y=2", "Predict…", ["x=1, y=0.5"], "0.5"),
        ("/probability 1 2", "Point…", ["−1", "0.75"], "0.75"),
    ],
)
async def test_a_command_that_takes_a_value_has_a_form(teacher, student, line, label, typed, said):
    _, notice = await assign(teacher, f'say = "Try {line}"\nsolution = ["{line}"]\nanswer = 1')
    step = await student.press(notice, "Start")
    refused = await student.fill(await student.press(step, label), *["some"] * len(typed))
    done = await student.fill(await student.press(refused, label), *typed)
    assert (
        done.private and done.image and said in done.text and {label, "Answer"} <= set(done.buttons)
    )
    assert "w1 +" not in done.buttons

    form = await student.press(done, label)
    await student.press(done, "Leave")
    assert "now working on" in (await student.fill(form, *typed)).text
    assert (await teacher.model())["revision"] == 0


async def test_a_goal_with_two_parts_names_the_one_that_is_missed(teacher, student):
    task = 'setup = ["/dataset hours", "/fit"]\nsolution = ["/threshold 0.2"]\n'
    _, notice = await assign(teacher, task + 'goal = "recall >= 90% and fp <= 7"', top="")
    step = await student.press(notice, "Start")
    await student("/threshold 0")
    assert "the goal is fp ≤ 7." in (await student.press(step, "Check")).text
    await student("/threshold 0.2")
    assert "Right" in (await student.press(step, "Check")).text
    assert "did not reach fp ≤ 7" in (await teacher("/course report")).text


async def test_the_ending_does_not_pass_over_a_written_answer(teacher, student):
    _, notice = await assign(teacher, STEPS[0], "written = true", "written = true")
    step = await student.press(await student.press(notice, "Start"), "B")
    step = await skip(student, step, 2)
    assert "Done" not in step.text
    step = await answer(student, step, "Because")
    assert "Done: 1 of 1 solved. Step 2 still asks" in step.text and "Go to step 2" in step.buttons


async def test_a_student_is_told_what_showing_the_answer_costs(teacher, student):
    _, notice = await assign(teacher, "answer = 5")
    step = await answer(student, await student.press(notice, "Start"), "1")
    assert "gives up" not in step.text and "gives up" in (await answer(student, step, "2")).text
    assert "Show answer" not in (await student.press(step, "Show answer")).buttons
    assert "earns no mark" in (await answer(student, step, "5")).text


async def test_the_report_names_the_task_that_those_at_the_end_skipped(teacher, homework, student):
    await skip(student, await student.press(await student.press(homework[1], "Start"), "B"), 4)
    assert "skipped** is step 2, Ratio (1 student)" in (await teacher("/course report")).text


async def test_a_removed_lesson_lets_its_students_go(teacher, homework, student):
    step = await skip(student, await student.press(homework[1], "Start"), 2)
    await teacher(f"/course remove {homework[0]}.TOML")
    told = await student.press(step, "Check")
    assert "you have left it" in told.text and not told.buttons
    assert not (await student("/train 1")).private


async def test_work_on_closed_homework_is_said_to_be_practice(teacher, student):
    step = await student.press(await teacher("/course assign tour"), "Start")
    await teacher("/course remove tour")
    assert "now only practice" in (await student.press(step, "Next")).text


async def test_an_answer_to_numbers_that_staff_have_since_changed_is_no_try(
    server, teacher, student
):
    _, notice = await assign(teacher, STEPS[1])
    step = await student.press(notice, "Start")
    earlier = await odds_ratio(student)
    await assign(teacher, STEPS[1], top="")
    assert "did not count" in (await answer(student, step, f"{earlier:.3f}")).text
    await answer(student, step, f"{await odds_ratio(student):.3f}")
    assert server.query(MARKS, student.id) == [(1, 1, 1)]


async def test_no_button_is_one_tap_from_the_number_that_is_asked_for(teacher, student):
    _, notice = await assign(teacher, STEPS[1])
    assert set((await student.press(notice, "Start")).buttons) == {"Answer", "Leave"}
    _, notice = await assign(teacher, STEPS[1] + '\nsay = "Run `/fit`."')
    assert "Fit" in (await student.press(notice, "Start")).buttons
