"""Intervals and tests for Firth's fit (Heinze and Schemper, 2002).

Wald's interval assumes that the loss is an even bowl, and on separated data it is far from one.
So hold a weight at some value, refit the others, and see how much the loss has risen. The 95%
interval is every value at which it rises by less than 1.92, half of χ²'s 95% point.
"""

import math

import numpy as np

from engine.arrays import Array
from engine.exact.inference import chi_squared_tail
from engine.exact.penalties import Firth
from engine.exact.quasi_newton import Place, moved, place_at, settle, shift, walk
from engine.exact.result import Profile
from engine.metrics import Z_95

RISE_95 = Z_95**2 / 2
CLOSE = 1e-9  # in the loss
ROUGHLY = 0.01  # while far from the answer, a refit may stop this share of the way short
MOST_TRIES = 200
STEEPEST_START = 10.0  # a guess that raises the loss by more is no place to start a refit


def profile(firth: Firth, best: Place, row: Array, rugged: bool) -> Profile | None:
    """Return the 95% interval of `row` @ weights, and the test of whether it is 0."""
    null = held_at_zero(firth, best, row[None], rugged)
    if null is None:
        return None
    ends = []
    for way in (-row, row):
        end = _upper_end(firth, best, way, best)
        if end is not None and end < 0 and null.loss < best.loss + RISE_95:
            end = _upper_end(firth, best, way, null)  # another valley reaches past 0
        if end is None:
            return None
        ends.append(end)
    return Profile(-ends[0], ends[1], chi_squared_tail(2 * (null.loss - best.loss), 1))


def held_at_zero(firth: Firth, best: Place, rows: Array, rugged: bool) -> Place | None:
    """Return the place of least loss at which `rows` @ weights is 0.

    A `rugged` loss has valleys side by side, and so may any loss far from its best weights.
    Then the refit sets out from zero weights too.
    """
    near = moved(firth, best, shift(best, rows, -rows @ best.weights))
    starts = [near] if np.isfinite(near.loss) else []
    if rugged or not near.loss < best.loss + STEEPEST_START:
        starts.append(place_at(firth, np.zeros(firth.size)))
    ends = [settle(firth, start, rows, CLOSE) for start in starts]
    return min((end for end in ends if end.settled), key=lambda end: end.loss, default=None)


def _upper_end(firth: Firth, best: Place, row: Array, place: Place) -> float | None:
    """Raise `row` @ weights from a place inside the interval, refitting, up to the edge."""
    held, middle = row[None], float(row @ best.weights)
    reached = nearest = float(row @ place.weights) - middle  # a distance, like those below
    inside, outside = nearest, math.inf
    wanted = nearest or math.sqrt(2 * RISE_95 * float(row @ best.inverse @ row))
    for _ in range(MOST_TRIES):
        start = moved(firth, place, shift(place, held, np.array([wanted - reached])))
        if not start.loss < place.loss + STEEPEST_START:
            wanted = (reached + wanted) / 2
            continue
        for place, decrement in walk(firth, start, held):
            rise = place.loss - decrement / 2 - best.loss
            if decrement < max(CLOSE, ROUGHLY * min(abs(rise - RISE_95), 1.0) ** 2):
                break
        else:
            return None
        reached = wanted
        steepness = float(row @ place.inverse @ place.gradient / (row @ place.inverse @ row))
        if rise < RISE_95:
            inside = reached
        else:
            outside = reached
        if rise > 0 and steepness > 0:
            # Newton's step on √rise, which is nearly a straight line.
            wanted += 2 * (math.sqrt(rise * RISE_95) - rise) / steepness
            if abs(rise - RISE_95) < math.sqrt(CLOSE):
                return middle + wanted
        if outside - inside < CLOSE * inside:  # the refits fell into another valley here
            inside, outside = (reached, math.inf) if rise < RISE_95 else (nearest, reached)
        if not inside < wanted < min(outside, 3 * reached):
            wanted = min((inside + outside) / 2, 3 * reached)
    return None
