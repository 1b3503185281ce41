"""Guesses at what work on a model takes, from its size alone. They choose where the work waits."""

from typing import NamedTuple

from bot.workers.queue import Cost
from engine.dataset import MAX_DESIGN_CELLS
from engine.session import Session
from engine.terms import MAX_TERMS

CELL_S = 1e-9  # one multiplication in a pass over X
STEP_S = 1e-5  # Python's share of one step of descent
LOOKING_PASSES = 30  # to make X, judge the model and plan a picture
NEWTON_PASSES = 3  # for each weight
COPIES_OF_X = 3
REFITTING_GROWTH = 1.5  # the model's own X stays loaded beside that of each refit
ROW_BYTES = 200  # scores, labels, sort orders and the like


class Size(NamedTuple):
    rows: int
    weights: int
    table_bytes: int = 0

    @classmethod
    def of(cls, session: Session) -> "Size":
        return cls(session.data.table.rows, session.weights.size)

    def _cost(self, passes: float, steps: float = 0) -> Cost:
        cells = self.rows * self.weights
        design_bytes = 8 * min(cells, MAX_DESIGN_CELLS)
        return Cost(
            seconds=(LOOKING_PASSES + passes) * cells * CELL_S + steps * STEP_S,
            memory=self.table_bytes + COPIES_OF_X * design_bytes + ROW_BYTES * self.rows,
        )

    def to_look(self) -> Cost:
        return self._cost(0)

    def to_train(self, epochs: int, batch: int | None) -> Cost:
        return self._cost(3 * epochs, epochs * self.rows / min(batch or self.rows, self.rows))

    def to_fit(self) -> Cost:
        return self._cost(NEWTON_PASSES * self.weights + 100)

    def to_refit(self, times: float) -> Cost:
        """For a view that does the work of several fits, one after another."""
        once = self.to_fit()
        return Cost(times * once.seconds, REFITTING_GROWTH * once.memory)

    def to_export(self) -> Cost:
        return self._cost(NEWTON_PASSES * self.weights + 500)

    def at_most(self) -> "Size":
        """The largest model that other terms could make of the same rows."""
        return self._replace(weights=max(self.weights, MAX_TERMS))
