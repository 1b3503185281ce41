import io
import zipfile

from bot.cogs.course import marks as marks_module
from bot.cogs.course.assignments import Assignment, StepHeading
from bot.cogs.course.marks import Marks, StepTally, Student, marks_file
from bot.cogs.course.picture import FIRST_TRY, LATER, REACHED, WRONG, progress_picture
from bot.plots.chart import Areas, Label


def class_of(outline, stops, tallies):
    last = len(outline) - 1
    students = [
        Student(n, "u", "N", step, 0, 0, 1.0, 2.0 if step == last else None, 2.0)
        for n, step in enumerate(stops)
    ]
    return Marks(Assignment("week", "Week", None, True, outline), students, tallies, {}, {})


def labels(picture):
    return [mark.text for mark in picture.chart.marks if isinstance(mark, Label)]


def test_a_tasks_bar_splits_those_who_got_there():
    outline = (StepHeading("Read"), StepHeading("Sum", is_task=True), StepHeading("End"))
    picture = progress_picture(
        class_of(outline, [0] * 3 + [1] * 7 + [2] * 2, {"Sum": StepTally(8, 2, 5)})
    )
    assert picture.chart.frame.title == "2 of 12 students finished"
    assert labels(picture)[:4] == ["1. Read", "12 got here", "2. Sum", "25% right first time"]
    areas = [mark for mark in picture.chart.marks if isinstance(mark, Areas)]
    second = [(a.wash, a.corners[0, 1, 0]) for a in areas if -2 < a.corners[0, 0, 1] < -1]
    assert second[1:] == [(REACHED, 9), (WRONG, 8), (LATER, 5), (FIRST_TRY, 2)]


def test_a_long_lessons_plain_steps_share_a_bar():
    outline = (
        *(StepHeading(f"Step {n}") for n in range(12)),
        StepHeading("Sum", True),
        StepHeading("End"),
    )
    shown = labels(progress_picture(class_of(outline, [3, 11, 13], {})))
    assert shown[:4] == ["Steps 1–12", "2 got to 12", "13. Sum", "1 got here"]


def test_marks_too_large_for_discord_are_zipped_whole(monkeypatch):
    marks = class_of((StepHeading("End"),), [0] * 50, {})
    _, content = marks_file([marks])
    monkeypatch.setattr(marks_module, "LARGEST_FILE", 1000)
    name, packed = marks_file([marks])
    assert name == "marks.zip" and zipfile.ZipFile(io.BytesIO(packed)).read("marks.csv") == content


def test_a_few_right_answers_are_not_rounded_to_none():
    marks = class_of((StepHeading("Sum", True),), [0] * 700, {"Sum": StepTally(700, 1, 1)})
    assert labels(progress_picture(marks))[1] == "1% right first time"
