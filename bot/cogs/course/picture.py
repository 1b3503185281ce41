"""How far a class has got, and how each task went: a bar for each step."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from bot.cogs.course.marks import Marks, StepTally
from bot.plots import theme
from bot.plots.chart import Areas, Axis, Chart, Frame, Key, Label, Mark
from bot.plots.theme import Wash
from bot.views.picture import Picture
from bot.views.scales import number_axis
from bot.wording import count, shorten

FIRST_TRY = Wash(theme.mix(theme.BLUE, theme.INK, 0.25))
LATER = Wash(theme.mix(theme.BLUE, theme.PAPER, 0.55))
WRONG, FINISHED = Wash(theme.ORANGE), Wash(theme.GREEN)
REACHED = Wash(theme.mix(theme.RULE, theme.PAPER, 0.45))
KEYS = (
    Key("right first time", FIRST_TRY),
    Key("right later", LATER),
    Key("still wrong", WRONG),
    Key("got here", REACHED),
)

MOST_STEPS_APART = 8  # past this, steps that follow each other and are no tasks share a bar
ROW_PIXELS, FRAME_PIXELS = 68, 200
LONGEST_TITLE = 28
NOBODY = "Nobody has started yet"
BAR_TOP, BAR_BOTTOM = 0.5, 0.88  # within a row, below its labels


class Bar(NamedTuple):
    title: str
    figure: str
    parts: list[tuple[int, Wash]]  # each is drawn from 0, the longest first


def progress_picture(marks: Marks) -> Picture:
    started, finished = len(marks.students), len(marks.finished)
    bars = [*_step_bars(marks), Bar("Finished", f"{finished:,}", [(finished, FINISHED)])]
    x = number_axis("students", 0, max(started, 1), whole=True)._replace(
        low=0, high=max(started, 1)
    )
    x = x._replace(ticks=tuple(tick for tick in x.ticks if x.low <= tick[0] <= x.high))
    drawn: list[Mark] = []
    for row, bar in enumerate(bars):
        top, bottom = -row - BAR_TOP, -row - BAR_BOTTOM
        for students, wash in [(x.high, Wash(theme.FLOOR)), *bar.parts]:
            corners = [[0, top], [students, top], [students, bottom], [0, bottom]]
            drawn.append(Areas(np.array([corners], dtype=float), wash))
        title = shorten(bar.title, LONGEST_TITLE)
        drawn.append(Label((0, top), title, (0, 0), size=theme.LABEL_TYPE))
        drawn.append(Label((x.high, top), bar.figure, (1, 0), size=theme.LABEL_TYPE))
    frame = Frame(
        f"{finished:,} of {count(started, 'student')} finished" if started else NOBODY,
        x,
        Axis("", -len(bars) - 0.05, 0),
        KEYS if marks.assignment.tasks else KEYS[-1:],
        grid=False,
        pixels_tall=max(theme.SIZE, FRAME_PIXELS + ROW_PIXELS * len(bars)),
    )
    said = " ".join(f"{bar.title}: {bar.figure}." for bar in bars)
    return Picture(
        Chart(frame, tuple(drawn), shorten(marks.assignment.lesson, 20)),
        f"A bar for each step, of the {count(started, 'student')} who started. {said}",
    )


def _step_bars(marks: Marks) -> list[Bar]:
    outline = marks.assignment.outline

    def bar_of(index: int) -> int | None:
        return index if outline[index].is_task or len(outline) <= MOST_STEPS_APART else None

    return [_bar(marks, list(run)) for _, run in groupby(range(len(outline)), bar_of)]


def _bar(marks: Marks, steps: list[int]) -> Bar:
    last = steps[-1]
    heading = marks.assignment.outline[last]
    title = (
        f"{last + 1}. {heading.title}" if len(steps) == 1 else f"Steps {steps[0] + 1}–{last + 1}"
    )
    tally = marks.tallies.get(heading.title, StepTally()) if heading.is_task else StepTally()
    reached = max(marks.reached(last), tally.tried)
    figure = f"{reached:,} got here" if len(steps) == 1 else f"{reached:,} got to {last + 1}"
    if tally.tried:
        figure = f"{_percent(tally.first_try, tally.tried)} right first time"
    parts = [reached, tally.tried, tally.solved, tally.first_try]
    washes = [REACHED, WRONG, LATER, FIRST_TRY]
    return Bar(title, figure, list(zip(parts, washes, strict=True)))


def _percent(part: int, whole: int) -> str:
    """Only nobody is 0%, and only everybody is 100%."""
    share = part / whole
    return f"{share if part in (0, whole) else min(max(share, 0.01), 0.99):.0%}"
