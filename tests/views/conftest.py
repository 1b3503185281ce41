import numpy as np
import pytest

from bot.actions import play
from engine.dataset import prepare
from engine.recipe import Recipe
from engine.session import Session
from engine.table import Column, Table
from engine.terms import plain_terms

NAMES = [
    "$x$ **cost** @everyone",
    "Возраст Ηλικία",
    "العمر",
    "年齢 나이",
    "🍕 per 🧬",
    "long " * 30,
]


def upload(columns, outcome, classes=()):
    table = Table((*columns, Column("outcome", outcome.astype(float), classes)))
    terms = plain_terms(*(column.name for column in columns))
    recipe = Recipe("file.csv", upload=1, target="outcome", terms=terms, standardize=True)
    data = prepare(table, recipe)
    return Session(data, data.zero_weights())


def awkward(kind):
    """Make an upload whose outcome depends on its first column."""
    random = np.random.default_rng(1)
    rows = {"large": 200_000, "large-1": 200_000, "43 terms": 900, "20 classes": 1500}.get(
        kind, 150
    )
    a, b = random.normal(size=(2, rows))
    outcome = random.logistic(size=rows) < 2 * a
    columns = {
        "large": {"a": a, "b": b},
        "large-1": {"a": a},
        "timestamps": {"when": 1.7e9 + 3000 * a},
        "tiny": {"mass": 1e-9 * a, "when": 1.7e9 + 4e7 * b},
        "outlier": {"income": np.append(50 + 10 * a[:-1], 1e7)},
        "outlier-2": {"a": np.append(a[:-1], -5000), "b": b},
        "constant": {"a": np.full(rows, 3.0)},
        "43 terms": {f"measurement {n}": a * (n < 3) + random.normal(size=rows) for n in range(43)},
        "names": {name: a + random.normal(size=rows) for name in NAMES},
        "names-2": {NAMES[0]: a, NAMES[3]: b},
    }.get(kind, {"a": a, "b": b})
    made = [Column(name, values) for name, values in columns.items()]
    if kind == "20 classes":
        sector = (np.arctan2(a, b) / np.pi + 1) * 10 // 1
        return upload(made, sector, tuple(f"species number {n}" for n in range(20)))
    if kind == "levels":
        levels = tuple(f"district number {n}" for n in range(30))
        made = [Column("district", np.arange(rows) % 30.0, levels)]
    return upload(made, outcome, ("_нет_ $", "**是** 🎉") if "names" in kind else ())


@pytest.fixture
def session_of():
    """Play commands on a new channel, or on one of the awkward uploads."""

    def make(*lines):
        if lines and not lines[0].startswith("/"):
            return play(awkward(lines[0]), *lines[1:])
        return play(Session.new(), *lines)

    return make
