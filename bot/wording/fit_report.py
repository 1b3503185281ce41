"""The report of /fit, in parts that are all made from one table of results."""

from dataclasses import dataclass
from functools import cached_property

from bot.wording import brief, count, escape, exact
from bot.wording import fit_numbers as numbers
from bot.wording.cautions import caution_lines
from bot.wording.fit_notes import fit_notes, reading_notes
from bot.wording.sentence import outcome_in_words, reference_hint, sentence
from engine.errors import Refusal
from engine.exact.contrast import Results
from engine.session import Session
from engine.terms import MAX_TERMS

LONGEST_SENTENCE = 1200  # characters
MOST_WARNING_CHARACTERS = 1500
MOST_TABLE_CHARACTERS = 1400
TABLE_FILE = "fit.txt"


@dataclass(frozen=True)
class FitReport:
    """The parts are plain text, except for `table`. `text` and `details` lay them out."""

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
        """The reply, in Discord Markdown: the sentence, and what must be known to trust it."""
        quoted = f"> {escape(_cut(self.sentence, LONGEST_SENTENCE))}\n"
        lead = ["**For your report**", quoted] if self.results.fit.converged else []
        return "\n".join([*lead, *_as_many_as_fit(self._warnings, MOST_WARNING_CHARACTERS)])

    @property
    def details(self) -> str:
        """The method, every weight and the figures of the whole model, in Discord Markdown."""
        return self._details[0]

    @property
    def attachment(self) -> tuple[str, bytes] | None:
        """The whole report, if the text cannot hold it."""
        if self._details[1]:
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
            method = f"Fit with an L2 penalty of {exact(fit.l2)} on z-scores,"
        rows = count(len(data.train.rows), "training row" if data.test else "row")
        reference = brief(data.classes[0])
        if data.is_softmax:
            return method, f"on {rows}: each class against the reference class, {reference}."
        outcome = outcome_in_words(data, data.classes[1])
        if data.recipe.upload is None:
            reference = outcome_in_words(data, data.classes[0])
        return method, f"on {rows}: the odds of {outcome} against {reference}."

    @property
    def _warnings(self) -> list[str]:
        """The gravest first."""
        notes = [escape(note) for note in [*self.notes, reference_hint(self.results)] if note]
        return [*notes[:1], *(f"⚠ {escape(line)}" for line in self.cautions), *notes[1:]]

    @cached_property
    def _details(self) -> tuple[str, bool]:
        """Return as much as a message has room for, and whether that is all that `text` lacks."""
        heading = f"**{self._title[0]}** {escape(self._title[1])}"
        figures = [escape(line) for line in self.statistics]
        table = [*self.table, *reading_notes(self.results)]
        is_told = (
            len(self.sentence) <= LONGEST_SENTENCE
            and self.notes == self._every_note
            and _length(self._warnings) <= MOST_WARNING_CHARACTERS
        )
        if is_told and _length(table) <= MOST_TABLE_CHARACTERS:
            return "\n".join([heading, *table, *figures]), True
        weights = count(len(self.results.weights), "estimate")
        pointer = f"The whole report, with all {weights}, is in {TABLE_FILE}."
        table = _as_many_as_fit(table, MOST_TABLE_CHARACTERS)
        return "\n".join([heading, *table, pointer, *figures]), False


def fit_report(session: Session, in_lesson: bool = False) -> FitReport:
    if session.fit is None:
        raise Refusal("These weights are not the exact fit's. Run /fit first.")
    return FitReport(Results(session, session.fit), in_lesson)


def _cut(text: str, room: int) -> str:
    """End between two words, so that no number loses digits, and say where the rest is."""
    ending = " … (continued in Details)"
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
