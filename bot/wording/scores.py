"""How well a model does, and what a change did to that."""

from collections.abc import Callable, Collection
from typing import Literal, get_args

from bot.wording import count, exact, lines, loss, percent, three_places, whole
from engine.metrics import Metrics
from engine.session import Session

Figure = Literal["log-loss", "accuracy", "errors", "equation"]
FIGURES: tuple[Figure, ...] = get_args(Figure)

_WRITERS: dict[Figure, Callable[[Metrics], str]] = {
    "log-loss": lambda metrics: loss(metrics.log_loss),
    "accuracy": lambda metrics: percent(metrics.accuracy),
    "errors": lambda metrics: whole(metrics.errors),
}


def _change(figure: Figure, before: Metrics | None, after: Metrics) -> str:
    new = _WRITERS[figure](after)
    old = _WRITERS[figure](before) if before else new
    return f"{figure} **{new}**" if old == new else f"{figure} {old} → **{new}**"


def _line(*parts: str) -> str:
    text = " · ".join(parts)
    return text[:1].upper() + text[1:]


def _is_blank(session: Session) -> bool:
    """Whether this is an upload with no weights yet: every row is a tie, so accuracy is luck."""
    return session.data.recipe.upload is not None and not session.weights.any()


def score_lines(
    before: Session | None, after: Session, figures: Collection[Figure] = FIGURES
) -> str:
    """Give the figures as before → after, each on a line that a phone does not wrap."""
    if before and not before.data.predicts_the_same(after.data):
        before = None  # figures for another file or outcome would only mislead
    if before and after.fit and _is_blank(before):
        before = None  # the student never had that model, so the fit improves on nothing
    if _is_blank(after):
        figures = [f for f in figures if f == "log-loss"]
    has_verdicts = before is not None and not _is_blank(before)

    def changes(old: Metrics | None, new: Metrics, *wanted: Figure) -> list[str]:
        return [
            _change(figure, old if has_verdicts or figure == "log-loss" else None, new)
            for figure in wanted
            if figure in figures
        ]

    old = before.metrics if before else None
    first = changes(old, after.metrics, "log-loss")
    if first and after.epoch:
        first.append(f"epoch {after.epoch:,}")
    text = lines(_line(*first), *map(_line, changes(old, after.metrics, "accuracy", "errors")))
    if test := after.test_metrics:
        tested = changes(before.test_metrics if before else None, test, "log-loss", "accuracy")
        text = lines(text, *(f"Test {figure}" for figure in tested))
    return text


def every_score(session: Session) -> str:
    """Give the figures in full, with the kinds of error and the baseline to beat."""

    def scores(label: str, metrics: Metrics) -> str:
        figures = [_change(figure, None, metrics) for figure in _WRITERS]
        kinds = ""
        if not session.data.is_softmax:
            found = metrics.confusion
            kinds = (
                f"{count(found.fp, 'false positive')}, {count(found.fn, 'false negative')}, "
                f"{count(found.tp, 'true positive')}, {count(found.tn, 'true negative')}"
            )
            figures.append(f"AUC {three_places(metrics.auc)}")
        baseline = f"Always guessing the commonest class gets {percent(metrics.baseline)}."
        return lines(f"**{count(metrics.rows, f'{label} row')}**", _line(*figures), kinds, baseline)

    test = session.test_metrics
    return lines(scores("training", session.metrics), scores("test", test) if test else "")


def settings(session: Session) -> str:
    data, recipe = session.data, session.data.recipe
    parts = ["fitted exactly" if session.fit else f"trained for {count(session.epoch, 'epoch')}"]
    parts = parts if session.fit or session.epoch else []
    parts.append(f"learning rate {exact(session.learning_rate)}")
    if data.is_cloud:
        parts.append(f"noise {exact(recipe.noise)}")
    if data.is_cloud or data.test:
        parts.append(f"seed {recipe.seed}")
    return _line(*parts)
