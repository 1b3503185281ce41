"""A session as JSON. Stored databases depend on these fields: add with a default, never rename."""

import msgspec
import numpy as np

from engine.dataset import Dataset, Point
from engine.exact.result import Fit
from engine.recipe import Recipe
from engine.session import Session
from engine.training import Checkpoint


class Snapshot(msgspec.Struct):
    recipe: Recipe
    weights: list[float]  # row by row, under softmax
    learning_rate: float
    threshold: float
    surface: bool
    query: Point
    run: tuple[Checkpoint, ...]
    fit: Fit | None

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
    )
    encoded = msgspec.json.encode(snapshot)
    decode(encoded)  # JSON writes NaN as null, and storing that would ruin the room for good
    return encoded.decode()


decode = msgspec.json.Decoder(Snapshot).decode
