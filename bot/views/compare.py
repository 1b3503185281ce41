"""The last few fits side by side: how well each predicts rows that it has not seen."""

import math
from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np

from bot.plots import theme
from bot.plots.chart import Axis, Chart, Dots, Frame, Key, Label, Line, Mark
from bot.views.picture import Picture
from bot.views.scales import number_axis
from bot.views.stage import pairs
from bot.wording import brief, count, escape, exact, lines, loss, three_places
from bot.wording.fit_numbers import SIGNIFICANT, chi_squared
from bot.workers.timed_fit import time_left
from engine.errors import listed
from engine.exact.rivals import Contest, Model, Nesting, Rival, compare
from engine.long_names import shortened
from engine.session import Session
from engine.terms import Term, term_name

LONGEST_TITLE, LONGEST_IN_FULL = 47, 250  # characters of terms
RIVAL = theme.Marker("circle", 24, theme.VIOLET, theme.PAPER, 2)
WINNER = theme.QUERY._replace(size=26)
NOISE = theme.Pen(theme.INK, 3.5)


def compare_picture(session: Session) -> Picture:
    story = _Story(session, compare(session, time_left()))
    figures = "; ".join(f"{story.title(r)}: {_figures(r)}" for r in story.contest.rivals)
    alt_text = f"A plot of each model’s cross-validated log-loss. {figures}."
    return Picture(_chart(story), alt_text, story.caption(), story.details())


class _Story:
    """Names the models A, B, C, … in the order in which they were fitted."""

    def __init__(self, session: Session, contest: Contest) -> None:
        self.data, self.contest, self.is_fitted = session.data, contest, bool(session.fit)
        self.nothing, *self.fits = contest.rivals
        self.names = {self.nothing: "no terms"} | dict(
            zip(self.fits, ascii_uppercase, strict=False)
        )
        self.folds = len(self.nothing.validation.losses)

    def terms(self, terms: Sequence[Term], room: int) -> str:
        names = [brief(shortened(term_name(term), self.data.table.names), 26) for term in terms]
        if short := _as_polynomial(terms):
            names = [brief(shortened(short, self.data.table.names), room)]
        for shown in range(len(names), 0, -1):
            text = ", ".join(names) if shown == len(names) else listed(names, shown)
            if len(text) <= room:
                break
        return text

    def title(self, rival: Rival, room: int = LONGEST_TITLE) -> str:
        if rival is self.nothing:
            return "No terms: one guess for every row"
        method = " (Firth)" if rival.fit.method == "firth" else ""
        if rival.fit.method == "l2":
            method = f" (L2 = {exact(rival.fit.l2)})"
        return f"{self.names[rival]}: {self._told_apart(rival, room - len(method))}{method}"

    def _told_apart(self, rival: Rival, room: int) -> str:
        """Long lists of terms start alike, so say how one differs from an earlier one."""
        terms = rival.model.terms
        whole = self.terms(terms, room)
        if whole == self.terms(terms, 10**6):
            return whole
        changes = []
        for other in self.fits[: self.fits.index(rival)]:
            added = [term for term in terms if term not in other.model.terms]
            gone = [term for term in other.model.terms if term not in terms]
            if not (added and gone):
                word = "plus" if added else "without"
                change = (
                    f"{word} {self.terms(added + gone, room - 10)}" if added or gone else "again"
                )
                changes.append((len(added + gone), f"{self.names[other]} {change}"))
        return min(changes)[1] if changes else whole

    def caption(self) -> str:
        now = self.fits[-1]
        nearest = sorted(
            (n for n in self.contest.nestings if now in (n.smaller, n.larger)),
            key=lambda n: (n.smaller is self.nothing, n.df),
        )
        among_fits = [n for n in nearest if n.smaller is not self.nothing]
        tests = [self._test(nesting) for nesting in among_fits[:2] or nearest[:1]]
        return lines(self._verdict(), *tests, self._no_test(bool(among_fits)), self._rows())

    def _verdict(self) -> str:
        best, simplest = self.contest.best, self.contest.simplest
        if simplest is self.nothing:
            return "**No model clearly beats guessing** on rows that it has not seen."
        figures = f"log-loss {loss(best.validation.log_loss)}"
        if len(self.fits) == 1:
            guess = loss(self.nothing.validation.log_loss)
            return f"**A beats guessing** on unseen rows: {figures} against {guess}."
        text = f"**{self.names[best]} predicts unseen rows best** ({figures})."
        if simplest is not best:
            text += f" {self.names[simplest]} is about as good and simpler, so prefer it."
        return text

    def _test(self, nesting: Nesting) -> str:
        smaller, larger = self.names[nesting.smaller], self.names[nesting.larger]
        figures = chi_squared(nesting.chi2, nesting.df, nesting.p_value)
        if nesting.p_value < SIGNIFICANT:
            return f"{larger} fits better than {smaller}: {figures}."
        return f"{larger} does not clearly fit better than {smaller}: {figures}."

    def _no_test(self, has_test: bool) -> str:
        if all(set(self.data.recipe.terms) != set(rival.model.terms) for rival in self.fits):
            return "Your present terms are not among these. `/fit` adds them."
        if len(self.fits) == 1:
            return "For a rival, change the terms with `/features`, `/fit` again and come back."
        if has_test:
            return ""
        if self.fits[-1].aic is None or all(rival.aic is None for rival in self.fits[:-1]):
            return "A penalised fit has no AIC or χ² test, so go by the log-loss."
        now = self.names[self.fits[-1]]
        return f"A χ² test needs one model inside another, and {now} has no such partner."

    def _rows(self) -> str:
        rows, lost = self.contest.rows, len(self.data.train.rows) - self.contest.rows
        used = count(rows, "training row" if self.data.test else "row")
        latest = "model now" if self.is_fitted else "latest fit"
        text = f"-# {self.names[self.fits[-1]]} is your {latest}. All use the same {used}"
        text += f"; {lost:,} with gaps are left out." if lost else "."
        if skipped := len(self.contest.skipped):
            text += f" {count(skipped, 'earlier fit')} cannot be made on these rows."
        return text

    def details(self) -> str:
        score = "right" if self.data.is_softmax else "AUC"
        meaning = "the share predicted right" if self.data.is_softmax else "AUC"
        table = [["", "wts", "AIC", "loss", score]]
        for rival in self.contest.rivals:
            scores = rival.validation
            table.append(
                [
                    "none" if rival is self.nothing else self.names[rival],
                    str(rival.weights),
                    "–" if rival.aic is None else f"{rival.aic:.1f}",
                    loss(scores.log_loss),
                    f"{scores.accuracy:.1%}" if scores.auc is None else three_places(scores.auc),
                ]
            )
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        return lines(
            *(escape(self.title(rival, LONGEST_IN_FULL)) for rival in self.fits),
            "```",
            *(" ".join(map(str.rjust, row, widths)) for row in table),
            "```",
            f"Log-loss and {meaning} are means over {self.folds} folds, each predicted by a fit "
            "that never saw it. AIC charges 2 for each weight (wts). "
            f"Lower is better, except for {meaning}.",
            self._give_or_take(),
            "A penalised fit has no AIC." if any(r.aic is None for r in self.fits) else "",
            "Likelihood-ratio tests of nested pairs:" if self.contest.nestings else "",
            *(
                f"- {self.names[n.larger]} against {self.names[n.smaller]}: "
                f"{chi_squared(n.chi2, n.df, n.p_value)}"
                for n in self.contest.nestings
            ),
            *(f"Left out: {escape(self._skipped(model))}" for model in self.contest.skipped),
        )

    def _give_or_take(self) -> str:
        best = self.contest.best
        errors = ", ".join(
            f"{name} {loss(rival.validation.error_against(best.validation))}"
            for rival, name in self.names.items()
            if rival is not best
        )
        return f"Give or take, in log-loss against {self.names[best]}: {errors}."

    def _skipped(self, model: Model) -> str:
        return f"{self.terms(model.terms, LONGEST_TITLE)}, which these rows cannot fit."


def _as_polynomial(terms: Sequence[Term]) -> str:
    """Write the terms as poly(…), if they are all the products up to some degree of 3 or more."""
    bases = list(dict.fromkeys(factor.base for term in terms for factor in term))
    degree = max(sum(factor.power for factor in term) for term in terms)
    if degree < 3 or len(terms) != math.comb(len(bases) + degree, degree) - 1:
        return ""
    return f"poly({', '.join(map(str, bases))}, {degree})"


def _figures(rival: Rival) -> str:
    scores = rival.validation
    parts = [f"log-loss {loss(scores.log_loss)}"]
    if scores.auc is None:
        parts.append(f"{scores.accuracy:.1%} right")
    else:
        parts.append(f"AUC {three_places(scores.auc)}")
    if rival.aic is not None:
        parts.append(f"AIC {rival.aic:,.1f}")
    return " · ".join(parts)


def _chart(story: _Story) -> Chart:
    """Give each model a slot: its terms, its figures, and its place on the axis."""
    rivals, best = story.contest.rivals, story.contest.best
    losses = np.array([rival.validation.log_loss for rival in rivals])
    errors = np.array([rival.validation.error_against(best.validation) for rival in rivals])
    low, high = max(float((losses - errors).min()), 0), float((losses + errors).max())
    x = number_axis(f"log-loss on unseen rows ({story.folds} folds): lower is better", low, high)
    y = Axis("", len(rivals), 0)
    keys = Key("best", WINNER), Key("give or take, against the best", NOISE)
    frame = Frame("Which model predicts best?", x, y, keys, grid=False)
    pixel, left = len(rivals) / 630, x.low + (x.high - x.low) / 60
    marks: list[Mark] = []
    for slot, rival in enumerate(rivals):
        middle, at = slot + 0.5, losses[slot]
        line = middle + 38 * pixel
        if slot:
            marks.append(Line(pairs(np.array([x.low, x.high]), slot), theme.HAIRLINE))
        marks += [
            Line(pairs(np.array([x.low, x.high]), line), theme.Pen(theme.GRID, 2)),
            Line(pairs(losses.min(), line + pixel * np.array([-18, 18])), theme.QUERY_GUIDE),
            Line(pairs(at + errors[slot] * np.array([-1, 1]), line), NOISE),
            Dots(pairs(at, line), WINNER if rival is best else RIVAL),
            Label((left, middle - 36 * pixel), story.title(rival), (0, 0.5), size=27, halo=False),
            Label((left, middle - 2 * pixel), _figures(rival), (0, 0.5), theme.MUTED, 25, False),
        ]
    return Chart(frame, tuple(marks))
