"""How well a model does, and what a change did to that."""

from collections.abc import Callable

from bot.wording import count, escape, exact, loss, percent, shorten
from engine.metrics import Metrics
from engine.session import Session


def _changes(before: Metrics | None, after: Metrics) -> str:
    if before and (before.log_loss, before.errors) == (after.log_loss, after.errors):
        return f"{_changes(None, after)} (unchanged)"

    def figure(label: str, write: Callable[[Metrics], str]) -> str:
        old = f"{write(before)} → " if before else ""
        return f"{label} {old}**{write(after)}**"

    return " · ".join(
        [
            figure("log-loss", lambda m: loss(m.log_loss)),
            figure("accuracy", lambda m: percent(m.accuracy)),
            figure("errors", lambda m: f"{m.errors:,}"),
        ]
    )


def score_lines(before: Session | None, after: Session) -> str:
    """Give the figures for the training and the test rows, as before → after."""
    if before and not before.data.predicts_the_same(after.data):
        before = None  # figures for another file or outcome would only mislead
    text = f"Training: {_changes(before.metrics if before else None, after.metrics)}"
    if test := after.test_metrics:
        text += f"\nTest: {_changes(before.test_metrics if before else None, test)}"
    return text


def small_print(session: Session) -> str:
    """Give the kinds of error, the baseline to beat and the settings."""
    data, recipe = session.data, session.data.recipe

    def errors(label: str, metrics: Metrics) -> str:
        text = f"-# {count(metrics.rows, f'{label} row')}: "
        if not data.is_softmax:
            confusion = metrics.confusion
            text += f"{count(confusion.fp, 'false positive')}, "
            text += f"{count(confusion.fn, 'false negative')} · "
        return f"{text}always guessing their commonest class gets {percent(metrics.baseline)}"

    settings = [escape(shorten(recipe.source, 40))]
    if data.is_cloud:
        settings.append(f"noise {exact(recipe.noise)}")
    if data.is_cloud or data.test:
        settings.append(f"seed {recipe.seed}")
    settings.append(f"epoch {session.epoch:,}" + (" (exact fit)" if session.fit else ""))
    settings.append(f"learning rate {exact(session.learning_rate)}")
    rows = [errors("training", session.metrics)]
    if session.test_metrics:
        rows.append(errors("test", session.test_metrics))
    return "\n".join([*rows, f"-# {' · '.join(settings)}"])
