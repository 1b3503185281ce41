"""The report of /fit, and the sentence that a student can put in a write-up."""

from dataclasses import dataclass
from itertools import groupby

from bot.reports import fit_numbers as numbers
from bot.reports.fit_notes import fit_notes
from bot.wording import brief, count, escape, exact
from engine.dataset import Dataset
from engine.errors import Refusal, listed
from engine.exact.contrast import Contrast, headline_contrast
from engine.exact.inference import Estimate, estimates
from engine.exact.result import Fit
from engine.session import Session
from engine.terms import MAX_TERMS

MOST_CHARACTERS = 1300
TABLE_FILE = "fit.txt"


@dataclass(frozen=True)
class FitReport:
    text: str  # Discord Markdown
    attachment: tuple[str, bytes] | None  # the whole report, if the text cannot hold it


def fit_report(session: Session) -> FitReport:
    data, fit = session.data, _fit_of(session)
    terms, sentence = estimates(session), report_sentence(session)
    statistics, notes = numbers.statistics(data, fit), fit_notes(data, fit, most=2)
    every_note = fit_notes(data, fit, most=MAX_TERMS) if notes else []
    heading = f"**{_method(fit)}** {escape(_subject(data))}"
    ending = [*statistics, *([f"**For your report**\n> {escape(sentence)}"] * fit.converged)]
    cautions = [escape(note) for note in notes]
    room = MOST_CHARACTERS - _length([heading, *ending])
    blocks = _term_blocks(data, terms)
    if notes == every_note and _length(cautions + blocks) <= room:
        return FitReport("\n".join([heading, *cautions, *blocks, *ending]), None)

    pointer = f"The whole report, with all {count(len(terms), 'estimate')}, is in {TABLE_FILE}."
    # Long names can crowd out even the ending. The first caution matters more than it does.
    ending = _as_many_as_fit(ending, MOST_CHARACTERS - _length([heading, pointer, *cautions[:1]]))
    room = MOST_CHARACTERS - _length([heading, pointer, *ending])
    middle = _as_many_as_fit(cautions + blocks, room)
    whole = [f"{_method(fit)} {_subject(data)}", *every_note]
    for outcome, group in groupby(terms, lambda term: term.outcome):
        whole += ["", f"{outcome} against {data.classes[0]}", *numbers.table(data, list(group))]
    whole += ["", *statistics, "", sentence, ""]
    text = "\n".join([heading, *middle, pointer, *ending])
    return FitReport(text, (TABLE_FILE, "\n".join(whole).encode()))


def report_sentence(session: Session) -> str:
    """Say in plain text what the fit found: odds, unit, adjustment, and association, not cause."""
    data, fit = session.data, _fit_of(session)
    if not fit.converged:
        return "The fit did not converge, so it has no result to report."
    contrast = headline_contrast(session)
    if contrast is None:
        return "No term varies, so the model gives every row the same probabilities."
    change, outcome = contrast.change, _outcome(data, contrast.change.outcome)
    if data.is_softmax:
        outcome += f" rather than {_whole(data.classes[0])}"
    details = []
    if change.p_value is not None:
        details.append(f"95% CI {numbers.interval(change)}, {numbers.p_value(change.p_value)}")
    if fit.method != "maximum-likelihood":
        details.append("Firth’s fit" if fit.method == "firth" else f"L2 penalty {exact(fit.l2)}")
    claim = (
        f"{_difference(data, contrast)} was associated with {numbers.odds_ratio(change)} times "
        f"the odds of {outcome}{_in_brackets(details)}"
    )
    held = [f"{_whole(c)} = {_value(data, c, value)}" for c, value in contrast.held.items()]
    others = [_whole(name) for name in contrast.adjusted_for]
    openings = [f"at {listed(held, 4)}"] * bool(held)
    openings += [f"adjusting for {listed(others, 4)}"] * bool(others)
    sentence = ", ".join([*openings, claim])
    if change.p_value is not None and change.p_value >= 0.05:
        sentence += "; the interval includes 1, so the data are also consistent with no association"
    return f"{sentence[0].upper()}{sentence[1:]}."


def _outcome(data: Dataset, label: str) -> str:
    """A file's own label, such as "yes", means nothing without its column."""
    is_bare = data.recipe.upload is not None and data.table[data.recipe.target].is_text
    return f"{_whole(data.recipe.target)} = {_whole(label)}" if is_bare else _whole(label)


def _difference(data: Dataset, contrast: Contrast) -> str:
    column = _whole(contrast.column)
    start, end = (_value(data, contrast.column, v) for v in (contrast.start, contrast.end))
    if contrast.column in data.levels:
        return f"having {column} = {end} rather than {start}"
    if contrast.anywhere:
        return f"each {numbers.step_size(contrast.step)}-unit increase in {column}"
    return f"an increase in {column} from {start} to {end}"


def _value(data: Dataset, column: str, value: float) -> str:
    return _whole(data.table[column].label(value)) if column in data.levels else exact(value)


def _whole(name: str) -> str:
    """A sentence for a report must not abbreviate, unless a name is absurdly long."""
    return brief(name, 100)


def _in_brackets(details: list[str]) -> str:
    return f" ({'; '.join(details)})" if details else ""


def _fit_of(session: Session) -> Fit:
    if session.fit is None:
        raise Refusal("These weights are not the exact fit's. Run /fit first.")
    return session.fit


def _method(fit: Fit) -> str:
    if fit.method == "l2":
        return f"Fit with an L2 penalty of {exact(fit.l2)}"
    return "Firth’s penalised fit" if fit.method == "firth" else "Maximum-likelihood fit"


def _subject(data: Dataset) -> str:
    rows = count(len(data.train.rows), "training row" if data.test else "row")
    reference = brief(data.classes[0])
    if data.is_softmax:
        return f"on {rows}: each class against the reference class, {reference}."
    return f"on {rows}: the odds of {_outcome(data, data.classes[1])} against {reference}."


def _term_blocks(data: Dataset, terms: list[Estimate]) -> list[str]:
    blocks = []
    for outcome, group in groupby(terms, lambda term: term.outcome):
        first, *rest = (numbers.term_lines(data, term) for term in group)
        title = f"__{escape(f'{brief(outcome)} against {brief(data.classes[0])}')}__\n"
        blocks += [title + first if data.is_softmax else first, *rest]
    return blocks


def _length(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def _as_many_as_fit(lines: list[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    return kept
