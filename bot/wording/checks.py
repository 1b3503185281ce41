"""The checks of a fit in plain text: each figure beside its limit, and what to do next."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bot.wording import brief, count, number
from bot.wording.cautions import caution_line
from bot.wording.fit_numbers import chi_squared, p_value
from engine.errors import listed
from engine.exact import cautions
from engine.exact.checks import MISFIT_P, Checks, Grouped
from engine.exact.result import Caution
from engine.long_names import shortened
from engine.session import Session
from engine.terms import MAX_POWER, MAX_TERMS, Factor

SLIGHT_GAP = 0.05  # of the rarer outcome's share; with enough rows the test finds any gap
MANY_TESTS = 10
FINE, TRIPPED, UNCHECKED = "fine", "look closer", "not checked"


class Finding(NamedTuple):
    subject: str
    figure: str
    strain: float  # 1 at the limit, and more beyond it
    working: str = ""  # the figure in full, if it has more to it


class Section(NamedTuple):
    """One check."""

    question: str
    method: str
    limit: str
    findings: tuple[Finding, ...] = ()  # the worst first
    why_not: str = ""  # if there are none
    most_told: int = MAX_TERMS

    @property
    def verdict(self) -> str:
        if not self.findings:
            return UNCHECKED
        return TRIPPED if self.findings[0].strain > 1 else FINE


def sections(session: Session, checks: Checks) -> list[Section]:
    every = [_events(session, checks), _ids(session, checks)]
    ordinary = [_influence, _collinearity, _curvature, _calibration]
    rest = [section(session, checks) for section in ordinary]
    if not checks.is_ordinary:
        rest = [
            section._replace(why_not="needs an ordinary fit of two classes") for section in rest
        ]
    return every + rest


def is_clear(session: Session, checks: Checks) -> bool:
    return all(section.verdict != TRIPPED for section in sections(session, checks))


def _events(session: Session, checks: Checks) -> Section:
    least, rows = cautions.FEWEST_ROWS_PER_SLOPE, checks.rows_per_slope
    section = Section("Enough rows?", "Rarest outcome’s rows per weight", f"at least {least:g}")
    if math.isinf(rows):
        return section._replace(why_not="no term has a weight")
    rarest = session.data.classes[int(session.metrics.matrix.sum(axis=1).argmin())]
    return section._replace(findings=(Finding(rarest, number(rows), least / rows),))


def _ids(session: Session, checks: Checks) -> Section:
    finding = Finding("no ID column repeats", "", 0)
    for caution in checks.tripped:
        if caution.code == "repeated-ids":
            each = session.metrics.rows / caution.figure
            name = session.data.table.short_name(caution.columns[0])
            finding = Finding(name, number(each), max(each, 1.05))
    return Section("Each case counted once?", "Rows per ID", "at most 1", (finding,))


def _influence(session: Session, checks: Checks) -> Section:
    most, classes = cautions.MOST_COOKS_DISTANCE, session.data.classes
    findings = []
    for row, distance, label, chance in checks.swaying:
        figure = number(distance, 2)
        given = f"{chance if label else 1 - chance:.1%}"
        working = f"{figure}; it is “{brief(classes[label])}”, which the fit gives {given}"
        findings.append(Finding(f"row {row}", figure, distance / most, working))
    section = Section("No row sways the fit?", "Cook’s distance", f"at most {most:g}")
    return section._replace(findings=tuple(findings), most_told=5)


def _collinearity(session: Session, checks: Checks) -> Section:
    most, name = cautions.MOST_INFLATION, session.data.table.short_name
    findings = (Finding(name(c), number(size), size / most) for c, size in checks.inflation)
    limit, why_not = f"at most {most:g}", "needs two columns"
    return Section("Columns not too alike?", "VIF", limit, tuple(findings), why_not)


def _strain(p: float, least: float) -> float:
    return math.log(max(p, 1e-300)) / math.log(least)


def _curvature(session: Session, checks: Checks) -> Section:
    least, name = cautions.CURVATURE_P, session.data.table.short_name
    findings = (
        Finding(
            name(test.term),
            p_value(test.p_value),
            _strain(test.p_value, least),
            chi_squared(test.chi2, test.df, test.p_value),
        )
        for test in checks.bends
    )
    limit, why_not = f"p at least {least:g}", "needs a number with three or more values"
    return Section("No curve missed?", "Spline test", limit, tuple(findings), why_not)


def _calibration(_: Session, checks: Checks) -> Section:
    section = Section("Probabilities come true?", "Hosmer–Lemeshow", f"p at least {MISFIT_P:g}")
    if checks.grouped is None:
        return section._replace(why_not="too few distinct probabilities")
    test, groups = checks.grouped.test, count(len(checks.grouped.sizes), "group")
    working = chi_squared(test.chi2, test.df, test.p_value)
    finding = Finding(groups, p_value(test.p_value), _strain(test.p_value, MISFIT_P), working)
    return section._replace(findings=(finding,))


def warnings(session: Session, checks: Checks) -> list[str]:
    """Say what has tripped, each with its cure."""
    data, fit = session.data, session.fit
    assert fit
    bends = [caution for caution in checks.tripped if caution.code == "curvature"]
    said = [caution_line(data, fit, caution) for caution in checks.tripped if caution not in bends]
    if bends:
        said.append(_curves(session, bends))
        tests, least_p = len(checks.bends), bends[0].figure
        if tests >= MANY_TESTS and least_p * tests > cautions.CURVATURE_P:
            said[-1] = f"Among {tests} terms, one may look this curved by chance. {said[-1]}"
    elif checks.bends and checks.bends[0].p_value < cautions.CURVATURE_P:
        name = data.table.short_name(checks.bends[0].term)
        said.append(f"{name} looks curved, but one far row can fake that. Check again without it.")
    if checks.grouped and checks.grouped.test.p_value < MISFIT_P:
        said.append(_misfit(checks.grouped, has_cause=bool(checks.tripped)))
    return said


def outlook(session: Session, checks: Checks) -> list[str]:
    """Say that all is well if it is, and what could not be checked."""
    is_well = is_clear(session, checks)
    if not checks.is_ordinary:
        clear = ["There are enough rows, and no ID repeats."] if is_well else []
        return [*clear, _why_only_two(session)]
    return ["No check trips, though none can tell if a confounder is missing."] if is_well else []


def _curves(session: Session, bends: list[Caution]) -> str:
    assert session.fit
    data = session.data
    alone = [term[0] for term in data.recipe.terms if len(term) == 1]
    top = max((f for f in alone if str(f.base) == bends[0].columns[0]), key=lambda f: f.power)
    if top.log or top.power > 1:
        name, more = (shortened(str(f), data.table.names) for f in (top.base, _raised(top)))
        line = f"The link with {name} bends more than the model does. Add {more} with /features."
    else:
        line = caution_line(data, session.fit, bends[0])
    if len(bends) == 1:
        return line
    names = listed([data.table.short_name(caution.columns[0]) for caution in bends], 4)
    return f"{names} bend. Mend the first, then check again. {line}"


def _raised(factor: Factor) -> Factor:
    return replace(factor, power=min(factor.power + 1, MAX_POWER))


def _misfit(grouped: Grouped, has_cause: bool) -> str:
    rows, ones = grouped.sizes.sum(), grouped.observed.sum()
    text = (
        "The probabilities miss the real shares by more than chance, by up to "
        f"{number(100 * grouped.largest_gap, 2)} percentage points."
    )
    if np.minimum(grouped.expected, grouped.sizes - grouped.expected).min() < 1:
        text += " Some groups are nearly certain, so a row or two can cause that."
    elif grouped.largest_gap < SLIGHT_GAP * min(ones, rows - ones) / rows:
        return f"{text} With so many rows even that is found, and it seldom matters."
    if has_cause:
        return f"{text} The cure above may mend it."
    return f"{text} /show view:calibration shows where. Try an interaction or a log in /features."


def _why_only_two(session: Session) -> str:
    data, fit = session.data, session.fit
    assert fit
    lead = "The other four checks need an ordinary fit of two classes"
    if data.is_softmax:
        return f"{lead}. Check one class at a time: /target positive:{data.example_outcome}"
    if fit.separation != "none":
        return (
            f"{lead}, and separated data has none. /show view:compare tests how well it predicts."
        )
    if fit.method == "l2":
        return f"{lead}. Run /fit without l2 for those, or /show view:compare to judge the penalty."
    return f"{lead}, and this one did not settle. Try fewer terms with /features."
