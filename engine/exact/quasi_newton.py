"""The walk down Firth's loss, whose curvature costs far more to work out than its gradient.

Each step shows how the gradient changes along it, and that corrects the curvature for the next
step (the BFGS update). So the curvature itself is needed only now and then.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.exact import newton
from engine.exact.penalties import Firth

NEARLY_THERE = 0.01  # a decrement
STEPS_PER_CURVATURE = 20
MOST_STEPS = 1000
LONGEST_STRETCH = 4.0
ROUNDING = 1e-12  # a determinant has more rounding error than a sum


@dataclass(frozen=True, eq=False)
class Place:
    """Some weights, and the bowl that fits the loss around them."""

    weights: Array
    loss: float
    gradient: Array
    inverse: Array  # of the curvature
    settled: bool = False  # whether a walk ended here because it had arrived


def place_at(firth: Firth, weights: Array) -> Place:
    gradient, curvature = firth.derivatives(weights)
    return Place(weights, firth.loss(weights), gradient, np.asarray(np.linalg.inv(curvature)))


def firth_fit(firth: Firth) -> tuple[Array, bool]:
    """Return Firth's weights, and whether they are at the bottom.

    Newton's steps come first, while the curvature changes quickly, and cheaper ones after.
    """
    reached = newton.approach(firth, NEARLY_THERE)
    with suppress(np.linalg.LinAlgError):
        _, place, mixing = focus(firth, reached.weights, newton.CONVERGED)
        if place.settled:
            return mixing @ place.weights, True
    return newton.minimise(firth, reached.weights)  # it copes better with few digits to spare


def focus(firth: Firth, weights: Array, close: float) -> tuple[Firth, Place, Array]:
    """Settle on new columns, X @ mixing. Return the loss on them, its lowest place, and `mixing`.

    Only the rows near the boundary count by now, and on those the old columns are so nearly
    collinear that rounding error would drown the last steps. The new ones are uncorrelated there.
    """
    root = np.linalg.cholesky(firth.likelihood.derivatives(weights)[1])
    mixing = np.asarray(np.linalg.inv(root).T)
    firth = Firth(replace(firth.likelihood, design=(mixing.T @ firth.likelihood.design.T).T))
    start = place_at(firth, root.T @ weights)
    return firth, settle(firth, start, np.empty((0, firth.size)), close), mixing


def settle(firth: Firth, start: Place, held: Array, close: float) -> Place:
    """Walk until the decrement is below `close`, with `held` @ weights staying as it is."""
    for place, decrement in walk(firth, start, held):
        if decrement < close:
            return replace(place, settled=True)
    return place


def walk(firth: Firth, place: Place, held: Array) -> Iterator[tuple[Place, float]]:
    """Yield each place on the way down, and its decrement: twice the fall that is left."""
    for count in range(1, MOST_STEPS):
        step = -place.inverse @ place.gradient
        step -= shift(place, held, held @ step)
        yield place, abs(float(step @ np.linalg.solve(place.inverse, step)))
        for share in newton.HALVINGS:
            trial = moved(firth, place, share * step)
            if trial.loss <= place.loss + ROUNDING * (1 + abs(place.loss)):
                break
        else:
            return
        place = trial if count % STEPS_PER_CURVATURE else place_at(firth, trial.weights)


def shift(place: Place, rows: Array, change: Array) -> Array:
    """Return the step that changes `rows` @ weights by `change` and climbs the bowl least."""
    ways = place.inverse @ rows.T
    return np.asarray(ways @ np.linalg.solve(rows @ ways, change))


def moved(firth: Firth, place: Place, step: Array) -> Place:
    """Take a step, and learn from it how the loss curves."""
    weights = place.weights + step
    if not np.isfinite(loss := firth.loss(weights)):
        return replace(place, weights=weights, loss=loss)
    gradient = firth.gradient(weights)
    change, inverse = gradient - place.gradient, place.inverse
    # Where the loss is flatter than thought, or curves downwards, believe only part of it
    # (Powell's damping), so that the bowl stays a bowl.
    expected = np.linalg.solve(inverse, step)
    seen, thought = float(step @ change), float(step @ expected)
    if not thought > 0:
        return Place(weights, loss, gradient, inverse)
    if seen < thought / LONGEST_STRETCH:
        share = (thought - thought / LONGEST_STRETCH) / (thought - seen)
        change, seen = share * change + (1 - share) * expected, thought / LONGEST_STRETCH
    turn = np.eye(len(step)) - np.outer(step, change) / seen
    inverse = turn @ inverse @ turn.T + np.outer(step, step) / seen
    return Place(weights, loss, gradient, inverse)
