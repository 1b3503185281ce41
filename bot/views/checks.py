"""Every check of a fit as a gauge, which runs past its limit when the check trips."""

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Axis, Chart, Frame, Key, Label, Line, Mark
from bot.plots.theme import Wash
from bot.views.picture import Picture
from bot.views.stage import boxes, pairs
from bot.wording import brief, count, escape, lines
from bot.wording.checks import (
    FINE,
    TRIPPED,
    UNCHECKED,
    Finding,
    Section,
    is_clear,
    outlook,
    sections,
    warnings,
)
from bot.workers.timed_fit import time_left
from engine.exact.checks import Grouped, check
from engine.session import Session

MOST_DRAWN, MOST_LISTED = 3, 12  # findings of one check
# The axes count pixels, from the top left.
WIDTH, FRAME_PIXELS, HEADING_PIXELS, READING_PIXELS, GAP = 756, 117, 68, 32, 14
GAUGE_START, GAUGE_LIMIT, GAUGE_END = 315, 500, 605
WITHIN, BEYOND = Wash(theme.mix(theme.PAPER, theme.GREEN, 0.5)), Wash(theme.RED)
LIMIT = theme.Pen(theme.INK, 3)
NEXT = "Next, `/show view:effects` explains the model, and `/export` writes it up."
SIGNS = {FINE: ("✓", theme.GREEN), TRIPPED: ("✗", theme.RED), UNCHECKED: ("–", theme.MUTED)}


def checks_picture(session: Session) -> Picture:
    checks = check(session, time_left())
    every = sections(session, checks)
    rows = f"-# Checked on the {count(session.metrics.rows, 'training row')}."
    caption = lines(
        *(f"⚠ {escape(line)}" for line in warnings(session, checks)),
        *map(escape, outlook(session, checks)),
        NEXT if checks.is_ordinary and is_clear(session, checks) else "",
        rows if session.data.test else "",
    )
    verdicts = " ".join(f"{section.question} {section.verdict.capitalize()}." for section in every)
    groups = _groups(session, checks.grouped) if checks.grouped else ""
    details = lines(*map(_listing, every), groups)
    return Picture(_chart(every), f"A gauge for each check. {verdicts}", caption, details)


def _listing(section: Section) -> str:
    if not section.findings:
        return f"__{section.method}__: {UNCHECKED} ({section.why_not})"
    shown = section.findings[: min(section.most_told, MOST_LISTED)]
    figures = (
        filter(None, [brief(each.subject, 30), each.working or each.figure]) for each in shown
    )
    rest = min(len(section.findings), section.most_told) - len(shown)
    return lines(
        f"__{section.method}__ (wanted: {section.limit})",
        *(f"- {escape(': '.join(parts))}" for parts in figures),
        f"- and {rest} more, none of them worse" if rest else "",
    )


def _groups(session: Session, grouped: Grouped) -> str:
    cells = zip(grouped.sizes, grouped.expected, grouped.observed, strict=True)
    return lines(
        f"Rows of “{escape(brief(session.data.classes[1]))}”, from the least likely group up:",
        "```",
        f"{'rows':>7} {'expected':>9} {'seen':>7}",
        *(f"{rows:>7,} {expected:>9,.1f} {seen:>7,.0f}" for rows, expected, seen in cells),
        "```",
    )


def _drawn(section: Section) -> tuple[Finding, ...]:
    """Return the worst few, and some more if those have tripped too."""
    tripped = sum(finding.strain > 1 for finding in section.findings)
    return section.findings[: min(max(MOST_DRAWN, tripped), 2 * MOST_DRAWN)]


def _chart(every: list[Section]) -> Chart:
    heights = [HEADING_PIXELS + READING_PIXELS * len(_drawn(s)) + GAP for s in every]
    tall = max(theme.SIZE, sum(heights) + FRAME_PIXELS)
    spare = (tall - FRAME_PIXELS - sum(heights)) / len(every)
    marks: list[Mark] = []
    top = 0.0
    for section, height in zip(every, heights, strict=True):
        marks.append(Line(pairs(np.array([0, WIDTH]), top + 1), theme.HAIRLINE))
        marks += _section_marks(section, top + spare / 2)
        top += height + spare
    washes = [mark.wash for mark in marks if isinstance(mark, Areas)]
    every_key = Key("concern, within the limit", WITHIN), Key("past the limit", BEYOND)
    keys = tuple(key for key in every_key if key.style in washes)
    x, y = Axis("", 0, WIDTH), Axis("", top, 0)
    return Chart(Frame("Checks of the fit", x, y, keys, pixels_tall=tall), tuple(marks))


def _section_marks(section: Section, top: float) -> list[Mark]:
    sign, colour = SIGNS[section.verdict]
    drawn = _drawn(section)
    method = f"{section.method}: {section.limit if drawn else section.why_not}"
    if len(drawn) < len(section.findings):
        method += f" (the worst {len(drawn)})"
    ink = theme.INK if drawn else theme.MUTED
    marks: list[Mark] = [
        Label((0, top + 24), section.question, (0, 0.5), ink, 28, False),
        Label((WIDTH - 2, top + 24), f"{sign} {section.verdict}", (1, 0.5), colour, 28, False),
        Label((0, top + 55), method, (0, 0.5), theme.MUTED, halo=False),
    ]
    for place, finding in enumerate(drawn):
        marks += _gauge(finding, top + HEADING_PIXELS + READING_PIXELS * (place + 0.6))
    return marks


def _gauge(finding: Finding, at: float) -> list[Mark]:
    """Up to the limit the bar is to scale. Beyond, it only nears the end, however far it goes."""
    strain = finding.strain
    end = GAUGE_START + max(3, strain * (GAUGE_LIMIT - GAUGE_START))
    if strain > 1:
        end = GAUGE_END - (GAUGE_END - GAUGE_LIMIT) / strain
    marks: list[Mark] = [
        Label((16, at), brief(finding.subject, 22), (0, 0.5), size=23, halo=False),
        Areas(boxes(GAUGE_START, at - 9, GAUGE_END, at + 9), Wash(theme.GRID)),
        Areas(boxes(GAUGE_START, at - 9, end, at + 9), BEYOND if strain > 1 else WITHIN),
        Line(pairs(GAUGE_LIMIT, at + np.array([-15, 15])), LIMIT),
    ]
    if finding.figure:
        marks.append(Label((WIDTH - 2, at), finding.figure, (1, 0.5), size=23, halo=False))
    return marks
