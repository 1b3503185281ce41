"""Facts about the data and the settings."""

import numpy as np

from bot.actions.facts.fact import Fact, cloud, require, two_classes
from bot.wording import brief, count, exact, named, number, percent, shorten, term_label, whole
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


def _two_by_two(session: Session) -> str:
    """Count the rows by outcome and by the first term, if that has two values, as a code block."""
    data = session.data
    values, groups = np.unique(data.train.design[:, 1], return_inverse=True)
    require(len(values) == 2)
    levels = list(data.levels.get(data.columns[0], ()))
    labels = ["no", "yes"]
    if len(levels) == 2:
        labels = sorted(levels, key=lambda level: data.names[1].endswith(f"[{level}]"))
    counts = np.bincount(2 * groups + data.train.labels, minlength=4).reshape(2, 2)
    rows = [["", *data.classes[::-1]]]
    rows += [
        [label, whole(ones), whole(zeros)]
        for label, (zeros, ones) in zip(labels, counts, strict=True)
    ]
    cells = [[shorten(brief(cell), 9).replace("`", "'") for cell in row] for row in rows]
    return "\n".join(["```", *(f"{a:<9}{b:>10}{c:>10}" for a, b, c in cells), "```"])


def _z_score(session: Session) -> str:
    data = session.data
    centre, spread = data.z_scores.centre[1], data.z_scores.spread[1]
    require(np.ptp(data.train.design[:, 1]) > 0)
    return (
        f"{_term(session, data.names[1])} has mean {number(centre)} and standard deviation "
        f"{number(spread)}, so a value of {number(centre + 2 * spread)} has a z-score of 2"
    )


def _term_range(session: Session) -> str:
    cells, scaling = session.data.train.design[:, 1], session.data.scaling
    ends = np.array([cells.min(), cells.max()]) * scaling.spread[1] + scaling.centre[1]
    return " to ".join(map(number, ends))


def _category(session: Session) -> list[str]:
    """Return the first category's name, and then its levels."""
    column, levels = next(iter(session.data.levels.items()), ("", ()))
    require(len(levels) > 1)
    return [column, *levels]


def _product(session: Session) -> str | None:
    return next((_term(session, f.name) for f in session.data.features if len(f.parts) > 1), None)


FACTS = {
    "dataset": Fact(lambda s: s.data.recipe.source, named),
    "target": Fact(lambda s: s.data.recipe.target, named),
    "rows": Fact(lambda s: s.metrics.rows, whole),
    "classes": Fact(lambda s: len(s.data.classes)),
    "class_counts": Fact(_class_counts),
    "negative": Fact(lambda s: s.data.classes[0], named),
    "class_1": Fact(lambda s: s.data.classes[1], named),
    "term": Fact(lambda s: term_label(s.data, s.data.names[1]), named),
    "terms": Fact(_terms),
    "other_terms": Fact(lambda s: _terms(s, first=2), needs=lambda s: len(s.data.features) > 1),
    "xor_terms": Fact(_terms, needs=lambda s: cloud(s) and s.data.recipe.source == "xor"),
    "term_count": Fact(lambda s: len(s.data.features), lambda terms: count(terms, "term")),
    "term_range": Fact(_term_range),
    "product": Fact(_product),
    "weight_count": Fact(lambda s: s.weights.size, whole),
    "shape_X": Fact(lambda s: str(s.data.train.design.shape)),
    "shape_w": Fact(lambda s: str(s.weights.shape)),
    "shape_z": Fact(lambda s: str(s.metrics.scores.shape)),
    "first_rows": Fact(_first_rows),
    "z_score": Fact(_z_score),
    "trains_on": Fact(
        lambda s: "z-scores" if s.data.recipe.standardize else "the data's own units"
    ),
    "seed": Fact(lambda s: s.data.recipe.seed),
    "lr": Fact(lambda s: s.learning_rate, exact),
    "epoch": Fact(lambda s: s.epoch, whole),
    "noise": Fact(lambda s: s.data.recipe.noise, exact, cloud),
    "category": Fact(lambda s: _category(s)[0], named),
    "reference": Fact(lambda s: _category(s)[1], named),
    "level": Fact(lambda s: _category(s)[2], named),
    "positive": Fact(lambda s: s.data.classes[1], named, two_classes),
    "positives": Fact(lambda s: s.data.train.labels.sum(), whole, two_classes),
    "negatives": Fact(lambda s: (s.data.train.labels == 0).sum(), whole, two_classes),
    "positive_share": Fact(lambda s: s.data.train.labels.mean(), percent, two_classes),
    "two_by_two": Fact(_two_by_two, needs=two_classes),
    "threshold": Fact(lambda s: s.threshold, exact, two_classes),
    "boundary_z": Fact(lambda s: logit(s.threshold), number, two_classes),
}
