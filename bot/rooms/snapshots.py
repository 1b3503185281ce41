"""A session as JSON. Stored databases depend on these fields: add with a default, never rename."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from engine.dataset import Dataset, Point
from engine.exact.result import Fit
from engine.learning import Learning
from engine.recipe import Recipe
from engine.session import Session
from engine.training import Checkpoint

FORMAT = 2
DIALS = ("learning_rate", "threshold", "surface", "query")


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
        learning = self.learning or Learning.assumed(data, weights, self.fit)
        return Session(data, weights, learning=learning, **_as_they_are(self))


def _as_they_are(source: Snapshot | Session) -> dict[str, Any]:
    return {name: getattr(source, name) for name in (*DIALS, "run", "fit")}


def encode(session: Session) -> str:
    recipe, weights, rest = (
        session.data.recipe,
        session.weights.ravel().tolist(),
        _as_they_are(session),
    )
    snapshot = Snapshot(recipe, weights, learning=session.learning, format=FORMAT, **rest)
    encoded = msgspec.json.encode(snapshot)
    decode(encoded)  # JSON writes NaN as null, and storing that would ruin the room for good
    return encoded.decode()


decode = msgspec.json.Decoder(Snapshot).decode
