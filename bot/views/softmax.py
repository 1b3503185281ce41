"""The model's picture with three or more classes: for two columns, for one, and for many."""

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Bands, Contour, Dots, Frame, Key, Line, Mark, Terrain
from bot.plots.theme import Pen, Wash
from bot.views.curve import Along
from bot.views.plane import Plane
from bot.views.rows import column_scale
from bot.views.scales import category_axis, scatter, share_axis
from bot.views.stage import WRONG, Stage, boxes, pairs, scores_on
from bot.wording import brief
from engine.arrays import Array
from engine.model import class_probabilities, log_softmax
from engine.session import Session

REGION_GRID = 81
# How far a class's ln p is ahead of the runner-up's, and the tints that show it.
LEADS, TINTS = np.array([0, 0.5, 1, 2, 4, 1e300]), (0.08, 0.14, 0.2, 0.26, 0.32)
BORDER_PENS = Pen(theme.CASING, 7), Pen(theme.YELLOW, 4)  # every casing first, so that borders join
ALL_EQUAL = "With zero weights, all classes are equally likely."


class Regions(Plane):
    """Each class has the region of the plane in which it is the likeliest."""

    trail_length = 3

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.frame = self.frame._replace(title="The likeliest class", bar=None)

    def leads(self, session: Session, once: bool = False) -> dict[int, Terrain]:
        """Return, for each class that wins somewhere, how far it is ahead of its best rival.

        Two classes share each border. With `once`, only the earlier of them has it.
        """
        xs, ys, scores = self.scores(session, REGION_GRID)
        logs = log_softmax(scores.reshape(len(xs) * len(ys), -1))
        winners, first = logs.argmax(axis=1), logs.max(axis=1)
        rest = np.where(winners[:, None] == np.arange(logs.shape[1]), -np.inf, logs)
        runners_up, second = rest.argmax(axis=1), rest.max(axis=1)
        leads = {}
        for index in np.flatnonzero(np.bincount(winners[first > second])).tolist():
            wins = winners == index
            lead = logs[:, index] - np.where(wins, second, first)
            if once:
                lead[np.where(wins, runners_up, winners) < index] = np.nan
            leads[index] = Terrain(xs, ys, lead.reshape(len(ys), len(xs)).astype(np.float32))
        return leads

    def trace(self, session: Session, pen: Pen) -> list[Mark]:
        fields = list(self.leads(session, once=True).values())
        return [Contour(field, 0, pen) for field in fields[:-1]]

    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        leads = self.leads(session)
        shading = [Bands(field, LEADS, _tints(index)) for index, field in leads.items()]
        borders = [Contour(field, 0, pen) for pen in BORDER_PENS for field in leads.values()]
        return [*shading, *others, *borders, *self.judged(session)]

    def remark(self) -> str:
        if not self.session.weights.any():
            return ALL_EQUAL
        if len(self.leads(self.session)) < 2:
            return "No boundary in sight: one class is the likeliest everywhere."
        return ""


def _tints(index: int) -> tuple[theme.Colour, ...]:
    return tuple(theme.mix(theme.PAPER, theme.CLASS_COLOURS[index], tint) for tint in TINTS)


class Curves(Along):
    """One column: a curve for each class, above a strip of its rows."""

    trail_length = 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        (self.column,) = self.data.columns
        self.use_scale(column_scale(self.data, self.column, session.query))
        classes, labels = self.data.classes, self.rows.labels
        strip = min(0.09, 0.8 / len(classes))
        heights = -0.05 - strip * (labels + 0.5 + 0.3 * scatter(len(labels), 1))
        values = self.data.table[self.column].values[self.rows.places]
        self.points = pairs(self.scale.spread(values), heights)
        y = share_axis("probability of each class")._replace(low=-0.08 - strip * len(classes))
        keys = *self.rows.keys(classes), WRONG
        self.frame = Frame("A curve for each class", self.scale.axis, y, keys)
        self.about = (
            f"The probability of each of {len(classes)} classes against "
            f"{self.data.table.short_name(self.column)}, "
            "above a strip of each class's rows."
        )

    def heights(self, session: Session) -> Array:
        return class_probabilities(scores_on(session, {self.column: self.values})).T

    def trace(self, session: Session, pen: Pen) -> list[Mark]:
        return [Line(self.line(p), pen._replace(width=2)) for p in self.heights(session)]

    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        low, high = self.frame.x.low, self.frame.x.high
        marks = [Areas(boxes(low, -9, high, -0.035), Wash(theme.FLOOR)), *others]
        badges = []
        for index, p in enumerate(self.heights(session)):
            marks.append(Line(self.line(p), Pen(theme.CLASS_COLOURS[index], 5)))
            # Name each curve by its marker, near its peak but clear of the edges.
            inner = slice(len(p) // 16, len(p) - len(p) // 16)
            peak = inner.start + p[inner].argmax()
            x = round(self.places[peak]) if self.column in self.data.levels else self.places[peak]
            badges.append(Dots(pairs(x, p[peak]), theme.class_marker(index, 22)))
        return [*marks, *badges, *self.judged(session)]

    def query(self) -> list[Mark]:
        x = float(self.scale.place(np.array(self.session.query[0][1])))
        best = class_probabilities(self.session.scores_at(self.session.query)).max()
        return [
            Line(pairs(x, np.array([-9, 9])), theme.QUERY_GUIDE._replace(colour=theme.MUTED)),
            Dots(pairs(x, best), theme.QUERY),
        ]

    def remark(self) -> str:
        return "" if self.session.weights.any() else ALL_EQUAL


class Strips(Stage):
    """Many columns: a strip for each class, with each row at the p that its own class gets."""

    trail_length = 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        classes = [brief(name) for name in self.data.classes]
        chance = Key("a blind guess", theme.GUIDE)
        self.frame = Frame(
            "How sure the model is of the truth",
            share_axis("probability given to the true class"),
            category_axis("true class", classes, downward=True),
            (WRONG, chance, *self.rows.keys()),
        )
        self.about = (
            f"A strip for each of {len(classes)} classes. Each row lies at the probability "
            "that the model gives to its true class."
        )

    def scene(self, session: Session, others: list[Mark]) -> list[Mark]:
        labels, classes = self.rows.labels, len(self.data.classes)
        p = class_probabilities(self.rows.design @ session.weights)[np.arange(len(labels)), labels]
        points = pairs(p, labels + 0.33 * scatter(len(labels)))
        chance = Line(pairs(1 / classes, np.array([-1, classes])), theme.GUIDE)
        return [chance, *self.rows.judged(points, session)]

    def query(self) -> list[Mark]:
        p = class_probabilities(self.session.scores_at(self.session.query))[0]
        return [Dots(pairs(p.max(), p.argmax()), theme.QUERY)]

    def remark(self) -> str:
        return "" if self.session.weights.any() else ALL_EQUAL
