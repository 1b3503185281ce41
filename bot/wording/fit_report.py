"""The report of /fit, in parts that are all made from one table of results."""

from dataclasses import dataclass
from functools import cached_property

from bot.wording import brief, count, escape, exact
from bot.wording import fit_numbers as numbers
from bot.wording.cautions import caution_lines
from bot.wording.fit_notes import fit_notes, reading_notes
from bot.wording.sentence import outcome_in_words, sentence
from engine.errors import Refusal
from engine.exact.contrast import Results
from engine.session import Session
from engine.terms import MAX_TERMS

MOST_CHARACTERS = 1300
SHORTEST_SENTENCE = 400  # characters that warnings may not take from it
TABLE_FILE = "fit.txt"


@dataclass(frozen=True)
class FitReport:
    """The parts are plain text, except for `table`. `text` lays them out as one message."""

    results: Results
    in_lesson: bool = False  # a lesson has chosen its data on purpose, and needs no cautions

    @cached_property
    def sentence(self) -> str:
        return sentence(self.results)

    @cached_property
    def cautions(self) -> list[str]:
        return [] if self.in_lesson else caution_lines(self.results.session.data, self.results.fit)

    @cached_property
    def notes(self) -> list[str]:
        """What the fit had to do about awkward data."""
        return fit_notes(self.results.session.data, self.results.fit, most=2)

    @cached_property
    def table(self) -> list[str]:
        """A block of Markdown for each weight."""
        return numbers.term_lines(self.results)

    @cached_property
    def statistics(self) -> list[str]:
        return numbers.statistics(self.results.session.data, self.results.fit)

    @property
    def text(self) -> str:
        """Discord Markdown."""
        return self._message[0]

    @property
    def attachment(self) -> tuple[str, bytes] | None:
        """The whole report, if the text cannot hold it."""
        if self._message[1]:
            return None
        lines = [" ".join(self._title), "", self.sentence, "", *self._every_note, *self.cautions]
        lines += [*numbers.tables(self.results), "", *self.statistics, ""]
        return TABLE_FILE, "\n".join(lines).encode()

    @cached_property
    def _every_note(self) -> list[str]:
        return self.notes and fit_notes(self.results.session.data, self.results.fit, MAX_TERMS)

    @property
    def _title(self) -> tuple[str, str]:
        data, fit = self.results.session.data, self.results.fit
        method = "Firth’s penalised fit" if fit.method == "firth" else "Maximum-likelihood fit"
        if fit.method == "l2" and fit.standard_errors:
            method = "Maximum-likelihood fit, with some weights held finite,"
        elif fit.method == "l2":
            method = f"Fit with an L2 penalty of {exact(fit.l2)}"
        rows = count(len(data.train.rows), "training row" if data.test else "row")
        reference = brief(data.classes[0])
        if data.is_softmax:
            return method, f"on {rows}: each class against the reference class, {reference}."
        outcome = outcome_in_words(data, data.classes[1])
        return method, f"on {rows}: the odds of {outcome} against {reference}."

    @cached_property
    def _message(self) -> tuple[str, bool]:
        """Return as much as a message has room for, the gravest first, and whether that is all."""
        heading = f"**{self._title[0]}** {escape(self._title[1])}"
        quoted = [f"**For your report**\n> {escape(self.sentence)}"]
        if not self.results.fit.converged:
            quoted = []
        notes = [escape(note) for note in self.notes]
        warnings = [*notes[:1], *(f"⚠ {escape(line)}" for line in self.cautions), *notes[1:]]
        figures = [escape(line) for line in self.statistics]
        table = [*self.table, *reading_notes(self.results)]
        lines = [heading, *quoted, *warnings, *table, *figures]
        if self.notes == self._every_note and _length(lines) <= MOST_CHARACTERS:
            return "\n".join(lines), True

        weights = count(len(self.results.weights), "estimate")
        pointer = f"The whole report, with all {weights}, is in {TABLE_FILE}."
        room = MOST_CHARACTERS - _length([heading, pointer])
        warnings = _as_many_as_fit(warnings, room - min(_length(quoted), SHORTEST_SENTENCE))
        room -= _length(warnings)
        quoted = [_cut(line, room - 1) for line in quoted]
        figures = _as_many_as_fit(figures, room - _length(quoted))
        table = _as_many_as_fit(table, room - _length(quoted + figures))
        return "\n".join([heading, *quoted, *warnings, *table, pointer, *figures]), False


def fit_report(session: Session, in_lesson: bool = False) -> FitReport:
    if session.fit is None:
        raise Refusal("These weights are not the exact fit's. Run /fit first.")
    return FitReport(Results(session, session.fit), in_lesson)


def _cut(text: str, room: int) -> str:
    """End between two words, so that no number loses digits, and say where the rest is."""
    ending = f" … (continued in {TABLE_FILE})"
    return text if len(text) <= room else text[: room - len(ending)].rsplit(" ", 1)[0] + ending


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
