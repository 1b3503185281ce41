"""Facts about the data and the settings."""

import numpy as np

from bot.actions.facts.fact import Fact, only_if, require, two_classes
from bot.wording import count, exact, named, number, percent, term_label
from engine.errors import listed
from engine.model import logit
from engine.session import Session


def _class_counts(session: Session) -> str:
    sizes = np.bincount(session.data.train.labels).tolist()
    pairs = zip(sizes, session.data.classes, strict=True)
    return listed([f"{size:,} “{named(label)}”" for size, label in pairs], most=4)


def _term(session: Session, name: str) -> str:
    return named(term_label(session.data, name))


def _terms(session: Session, first: int = 1) -> str:
    return listed([_term(session, name) for name in session.data.names[first:]], most=4)


def _first_rows(session: Session) -> str:
    """Write the top of X and y as a code block."""
    train = session.data.train
    rows = [
        f"[{' '.join(f'{cell:5.2f}' for cell in cells[:3])} ]  {label}"
        for cells, label in zip(train.design[:3], train.labels, strict=False)
    ]
    return "\n".join(["```", f"{'X':^{len(rows[0]) - 3}}  y", *rows, "  …", "```"])


def _z_score(session: Session) -> str:
    data = session.data
    centre, spread = data.z_scores.centre[1], data.z_scores.spread[1]
    require(np.ptp(data.train.design[:, 1]) > 0)
    return (
        f"{_term(session, data.names[1])} has mean {number(centre)} and standard deviation "
        f"{number(spread)}, so a value of {number(centre + 2 * spread)} has a z-score of 2"
    )


def _levels(session: Session) -> tuple[str, list[str]]:
    column, levels = next(iter(session.data.levels.items()))
    require(len(levels) > 1)
    return named(column), [named(level) for level in list(levels)[:2]]


def _product(session: Session) -> str:
    products = [feature.name for feature in session.data.features if len(feature.parts) > 1]
    require(products)
    return _term(session, products[0])


FACTS: dict[str, Fact] = {
    "dataset": lambda s: named(s.data.recipe.source),
    "target": lambda s: named(s.data.recipe.target),
    "rows": lambda s: f"{s.metrics.rows:,}",
    "classes": lambda s: str(len(s.data.classes)),
    "class_counts": _class_counts,
    "negative": lambda s: named(s.data.classes[0]),
    "class_1": lambda s: named(s.data.classes[1]),
    "term": lambda s: _term(s, s.data.names[1]),
    "terms": _terms,
    "term_count": lambda s: count(len(s.data.features), "term"),
    "term_range": lambda s: " to ".join(
        number(end * s.data.scaling.spread[1] + s.data.scaling.centre[1])
        for end in (s.data.train.design[:, 1].min(), s.data.train.design[:, 1].max())
    ),
    "product": _product,
    "weight_count": lambda s: f"{s.weights.size:,}",
    "shape_X": lambda s: str(s.data.train.design.shape),
    "shape_w": lambda s: str(s.weights.shape),
    "shape_z": lambda s: str(s.metrics.scores.shape),
    "first_rows": _first_rows,
    "z_score": _z_score,
    "trains_on": lambda s: "z-scores" if s.data.recipe.standardize else "the data's own units",
    "seed": lambda s: str(s.data.recipe.seed),
    "lr": lambda s: exact(s.learning_rate),
    "epoch": lambda s: f"{s.epoch:,}",
    **only_if(lambda s: len(s.data.features) > 1, {"other_terms": lambda s: _terms(s, first=2)}),
    **only_if(lambda s: s.data.is_cloud and s.data.recipe.source == "xor", {"xor_terms": _terms}),
    **only_if(lambda s: s.data.is_cloud, {"noise": lambda s: exact(s.data.recipe.noise)}),
    **only_if(
        lambda s: s.data.levels,
        {
            "category": lambda s: _levels(s)[0],
            "reference": lambda s: _levels(s)[1][0],
            "level": lambda s: _levels(s)[1][1],
        },
    ),
    **only_if(
        two_classes,
        {
            "positive": lambda s: named(s.data.classes[1]),
            "positives": lambda s: f"{s.data.train.labels.sum():,}",
            "negatives": lambda s: f"{(s.data.train.labels == 0).sum():,}",
            "positive_share": lambda s: percent(s.data.train.labels.mean()),
            "threshold": lambda s: exact(s.threshold),
            "boundary_z": lambda s: number(logit(s.threshold)),
        },
    ),
}
