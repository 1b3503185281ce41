"""What report.docx says: a write-up of the fit, from the same results as the reply to /fit."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.exports import report_tables as tables
from bot.exports.blocks import Block, Figure, Heading, Prose
from bot.exports.methods import methods
from bot.exports.phrases import name_of, outcome_of
from bot.exports.ratio_table import ratio_tables
from bot.views.coefficients import ratios_picture
from bot.views.curves import draw_curves, holding
from bot.views.model import model_picture
from bot.views.picture import Picture, sentences
from bot.wording.checks import TRIPPED, is_clear, outlook, sections, warnings
from bot.wording.fit_notes import fit_notes
from bot.wording.fit_numbers import statistics
from bot.wording.sentence import sentence
from bot.workers.timed_fit import completed_in_time, time_left
from engine.errors import Refusal, all_of
from engine.exact.checks import Checks, check
from engine.exact.contrast import Effect, Results
from engine.exact.crude import Crude, crude_fits
from engine.exact.likelihood import Patience
from engine.exact.surfaces import is_about_a_surface
from engine.session import Session

REPORTING_S = 20.0  # of the time limit, kept back from the slow tests and profiles
WRITING_S = 10.0  # of those, kept back from the checks and crude fits
MOST_NAMED_COLUMNS, LONGEST_TITLE = 4, 90
MOST_NOTED, MOST_HELD = 6, 15


@dataclass(frozen=True, eq=False)
class Report:
    session: Session  # with the tests and intervals that /fit left out
    crude: list[Crude]
    blocks: list[Block]

    @property
    def pictures(self) -> list[Picture]:
        return [block.picture for block in self.blocks if isinstance(block, Figure)]


def draft_report(session: Session) -> Report:
    """Work out all but the pictures. What there is no time for is said to be missing."""
    session = completed_in_time(session, spare_s=REPORTING_S)
    assert session.fit
    results, patience = Results(session, session.fit), time_left(spare_s=WRITING_S)
    crude, checks = crude_fits(session, patience), None
    with suppress(Refusal):
        checks = check(session, patience)
    blocks: list[Block] = [
        Heading(_title(results), is_title=True),
        Heading("Methods"),
        *map(Prose, methods(results)),
        Heading("Results"),
        Prose(sentence(results)),
        *tables.descriptive(session.data),
    ]
    if session.fit.converged:
        blocks += (
            _boundary(session) if is_about_a_surface(session) else _ratios(results, crude, patience)
        )
        blocks += [Heading("Fit and checks"), *_fit(results), *_checks(session, checks)]
        blocks += tables.coefficients(results)
    return Report(session, crude, [*blocks, *_advice(results, checks)])


def _title(results: Results) -> str:
    data = results.session.data
    outcome, *names = map(data.table.short_name, [data.recipe.target, *data.columns])
    title = f"Logistic regression of {name_of(outcome)}"
    fuller = f"{title} on {all_of(map(name_of, names))}"
    return fuller if len(names) <= MOST_NAMED_COLUMNS and len(fuller) <= LONGEST_TITLE else title


def _ratios(results: Results, crude: list[Crude], patience: Patience) -> list[Block]:
    if results.about is None:
        return []
    has_intervals = any(c.change.log_interval for e in results.effects for c in e.contrasts)
    caption = "Odds ratios in the whole model" + (", with 95% intervals" if has_intervals else "")
    return [
        *ratio_tables(results, crude, patience),
        *tables.term_tests(results),
        Figure(caption, ratios_picture(results)),
        _effects(results, results.about),
    ]


def _boundary(session: Session) -> list[Block]:
    """Along a bent surface, every pair of points has an odds ratio of its own."""
    picture = model_picture(replace(session, surface=False, query=()))
    return [Figure("The rows, the fitted probabilities and the decision boundary", picture)]


def _effects(results: Results, about: Effect) -> Figure:
    data = results.session.data
    whose = "each class" if data.is_softmax else outcome_of(data, data.classes[1])
    name = data.table.short_name(about.column)
    drawing = draw_curves(results, about, f"Probability by {name}", split=True)
    held = holding(data, drawing.found, MOST_HELD)
    bands = "" if drawing.found.curves[0].band else "This kind of fit gives it no interval."
    caption = sentences(f"Fitted probability of {whose}, by {name_of(name)}.", held, bands)
    return Figure(caption, Picture(drawing.chart, caption))


def _fit(results: Results) -> list[Block]:
    figures = statistics(results.session.data, results.fit)
    text = " ".join(f"{line.removesuffix('.').replace(' · ', '; ')}." for line in figures)
    return [Prose(text), tables.performance(results.session)]


def _checks(session: Session, checks: Checks | None) -> list[Block]:
    if checks is None:
        return [Prose("There was no time to check a model of this size.")]
    made = [section for section in sections(session, checks) if section.findings]
    tripped = sum(section.verdict == TRIPPED for section in made)
    text = f"Of the {len(made)} checks that could be made, none was outside its limit."
    if tripped:
        verb = "was outside its limit" if tripped == 1 else "were outside their limits"
        text = (
            f"Of the {len(made)} checks that could be made, {tripped} {verb}, "
            "so the results should be read with care."
        )
    return [Prose(text), tables.checks_made(session, checks)]


def _advice(results: Results, checks: Checks | None) -> list[Block]:
    """Keep what is addressed to the student, with its commands, apart from the write-up."""
    session, fit = results.session, results.fit
    notes = fit_notes(session.data, fit, MOST_NOTED)
    if checks and not is_clear(session, checks):
        notes += [*warnings(session, checks), *outlook(session, checks)]
    if not notes:
        return []
    return [Heading("Notes for the author (delete before handing in)"), *map(Prose, notes)]
