"""A session as JSON. Stored databases depend on these fields: add with a default, never rename."""

from dataclasses import replace

import msgspec
import numpy as np

from engine.dataset import Dataset, Point
from engine.exact.result import Fit
from engine.learning import Learning
from engine.recipe import Recipe
from engine.session import Session
from engine.training import Checkpoint

FORMAT = 2


class Snapshot(msgspec.Struct):
    recipe: Recipe
    weights: list[float]  # row by row, under softmax
    learning_rate: float
    threshold: float
    surface: bool
    query: Point
    run: tuple[Checkpoint, ...]
    fit: Fit | None
    learning: Learning | None = None  # absent in format 1
    format: int = 1

    def __post_init__(self) -> None:
        """Format 1 coded interactions and drew test rows otherwise, and its weights rely on it."""
        if self.format == 1 and self.recipe.holdout:
            self.recipe = replace(self.recipe, undrawn=self.recipe.exclude)
        if self.format == 1 and any(len(term) > 1 for term in self.recipe.terms):
            self.recipe = replace(self.recipe, omit_every_reference=True)

    def session(self, data: Dataset) -> Session:
        weights = np.reshape(self.weights, data.zero_weights().shape)
        return Session(
            data,
            weights,
            learning_rate=self.learning_rate,
            threshold=self.threshold,
            surface=self.surface,
            query=self.query,
            run=self.run,
            fit=self.fit,
            learning=self.learning or Learning.assumed(data, weights, self.fit),
        )


def encode(session: Session) -> str:
    snapshot = Snapshot(
        recipe=session.data.recipe,
        weights=session.weights.ravel().tolist(),
        learning_rate=session.learning_rate,
        threshold=session.threshold,
        surface=session.surface,
        query=session.query,
        run=session.run,
        fit=session.fit,
        learning=session.learning,
        format=FORMAT,
    )
    encoded = msgspec.json.encode(snapshot)
    decode(encoded)  # JSON writes NaN as null, and storing that would ruin the room for good
    return encoded.decode()


decode = msgspec.json.Decoder(Snapshot).decode
