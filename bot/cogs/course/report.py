"""The report: who has finished, where the class is stuck, and which wrong answers are common."""

import string
from collections import Counter
from collections.abc import Sequence

from bot.actions.facts import names_in
from bot.cogs.course.assignments import StepHeading
from bot.cogs.course.due import timestamp
from bot.cogs.course.marks import Marks, StepTally, Student, marks_file
from bot.cogs.course.picture import progress_picture
from bot.replies.reply import Reply
from bot.wording import count, escape, lines, shorten
from engine.errors import listed

MOST_NAMES, MOST_TASKS, MOST_MISTAKES, MOST_OTHERS = 8, 5, 2, 6


def report(assigned: Sequence[Marks]) -> Reply:
    """Report on the last of these that anyone has started. marks.csv holds them all."""
    shown = next((marks for marks in reversed(assigned) if marks.students), assigned[-1])
    others = [marks for marks in assigned if marks is not shown]
    assignment = shown.assignment
    when = "No due date." if assignment.due is None else f"Due {timestamp(assignment.due)}."
    text = lines(
        _progress(shown),
        _stuck(shown),
        _mistakes(shown),
        _others(others),
        f"-# {when if assignment.is_open else 'Closed.'} Times in marks.csv are in UTC.",
    )
    heading = f"### Report: {escape(assignment.title)}"
    return Reply(
        text, progress_picture(shown), files=[marks_file(assigned)], heading=heading, stays=True
    )


def _names(students: Sequence[Student]) -> str:
    return listed([escape(student.name) for student in students], most=MOST_NAMES)


def _progress(marks: Marks) -> str:
    if not marks.students:
        return "Nobody has started yet."
    finished, unfinished = marks.finished, marks.unfinished
    late = sum(student.is_late(marks.assignment.due) for student in finished)
    done = f"{len(finished):,}, {late:,} late" if late else f"{len(finished):,}"
    return lines(
        f"**Finished ({done}):** {_names(finished)}"
        if finished
        else "**Nobody has finished yet.**",
        f"**Not yet ({len(unfinished):,}):** {_names(unfinished)}" if unfinished else "",
    )


def _stuck(marks: Marks) -> str:
    outline = marks.assignment.outline
    last = len(outline) - 1
    stops = Counter(sorted(min(student.step, last) for student in marks.unfinished))
    if not stops:
        return ""
    ((index, students),) = stops.most_common(1)
    skipped = {
        place: marks.reached(place) - marks.tallies.get(heading.title, StepTally()).tried
        for place, heading in enumerate(outline)
        if heading.is_task
    }
    if index == last and any(skipped.values()):  # what holds them up is further back
        index = max(skipped, key=skipped.__getitem__)
        lead, students = "The task most often skipped", skipped[index]
    else:
        lead = "The commonest place to stop"
    step = f"step {index + 1}, {escape(outline[index].title)}"
    return f"**{lead}** is {step} ({count(students, 'student')})."


def _mistakes(marks: Marks) -> str:
    """List the tasks that most students got wrong first, the worst at the top."""
    missed = [
        (number, heading, marks.mistakes[heading.title])
        for number, heading in enumerate(marks.assignment.outline, 1)
        if heading.is_task and heading.title in marks.mistakes
    ]
    missed.sort(key=lambda task: -sum(students for _, students in task[2]))
    items = [
        f"- {escape(heading.title)} (step {number}): "
        + "; ".join(_worded(heading, *mistake) for mistake in given[:MOST_MISTAKES])
        for number, heading, given in missed[:MOST_TASKS]
    ]
    return lines("**Commonest wrong first answers**", *items) if items else ""


def _worded(heading: StepHeading, mistake: str, students: int) -> str:
    choices = dict(zip(string.ascii_uppercase, heading.choices, strict=False))
    said = mistake
    if mistake in choices and not names_in(choices[mistake]):  # figures differ between students
        said = f"{mistake}, “{shorten(choices[mistake], 50)}”"
    return f"**{escape(shorten(said, 60))}** ({count(students, 'student')})"


def _others(others: Sequence[Marks]) -> str:
    done = [f"{escape(marks.assignment.lesson)} ({_done(marks)})" for marks in reversed(others)]
    also = f"Also in marks.csv: {listed(done, most=MOST_OTHERS)}."
    return f"{also} Name a `lesson` for its report." if done else ""


def _done(marks: Marks) -> str:
    return f"{len(marks.finished):,} of {len(marks.students):,} done"
