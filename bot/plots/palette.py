"""Gives a picture its own palette, in which every flat area keeps its exact colour."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices

Pixels = NDArray[np.uint32]
Bytes = NDArray[np.uint8]

FLAT_RUN, HASH_BITS, LENGTH_BITS, SAMPLE_EVERY = 9, 16, 31, 7
CLEAR = np.zeros(1, np.uint32)  # no drawn pixel is 0, since every one is opaque
# Blends are pooled by the level of their red, green and blue. Pictures are mostly pale, so the
# pale levels are the narrowest.
LEVEL_STARTS = (64, 120, 168, 208, 238)
LEVELS = len(LEVEL_STARTS) + 1
LEVEL_OF_BYTE = np.digitize(np.arange(256), LEVEL_STARTS).astype(np.uint8).tobytes()


def indexed(
    pixels: Pixels, blends: int = 255, flat_run: int = FLAT_RUN, places: range = range(256)
) -> tuple[Bytes, bytes]:
    """Return each pixel's place in the palette, and the palette. The first is transparent.

    A chart is mostly runs of one colour, so the work is done once per run and not per pixel.
    Only the blended pixels along edges are rounded, to at most `blends` of the `places`.
    """
    line, most = pixels.ravel(), len(places)
    is_bound = np.ones(len(line) + 1, bool)
    np.not_equal(line[1:], line[:-1], out=is_bound[1:-1])
    bounds = np.flatnonzero(is_bound)
    colours, lengths = line.take(bounds[:-1]), np.diff(bounds)
    long = np.flatnonzero(lengths >= flat_run)
    flat = _commonest(colours.take(long), lengths.take(long), min(most // 2, 3 * blends))
    flat = np.append(CLEAR, flat[flat != CLEAR])

    table = np.zeros(1 << HASH_BITS, np.uint8)
    table[_hash(flat)] = np.arange(len(flat))
    table[_hash(CLEAR)] = 0
    indices = table.take(_hash(colours))
    edges = np.flatnonzero(flat.take(indices) != colours)
    palette = _channels(flat)[:, :3].tobytes()
    if len(edges):
        pools, rounded = _pooled(colours.take(edges), min(blends, most - len(flat)))
        indices[edges] = pools + len(flat)
        palette += rounded.tobytes()
    return np.repeat(indices + np.uint8(places.start), lengths).reshape(pixels.shape), palette


def _commonest(colours: Pixels, lengths: Indices, most: int) -> Pixels:
    """Return the colours that cover the most pixels."""
    # Sorting each run as one number is several times as quick as an argsort.
    runs = np.sort(colours.astype(np.int64) << LENGTH_BITS | lengths)
    firsts = np.flatnonzero(np.diff(runs >> LENGTH_BITS, prepend=-1))
    areas = np.add.reduceat(runs & (2**LENGTH_BITS - 1), firsts)
    return (runs[firsts[np.argsort(areas)[-most:]]] >> LENGTH_BITS).astype(np.uint32)


def _pooled(colours: Pixels, most: int) -> tuple[Bytes, Bytes]:
    """Return each colour's pool, and each pool's mean. Past `most`, a pool joins the nearest."""
    levels = np.frombuffer(colours.tobytes().translate(LEVEL_OF_BYTE), np.uint8)
    pools = ((levels[::4] * LEVELS + levels[1::4]) * LEVELS + levels[2::4]).astype(np.intp)
    members = np.zeros(LEVELS**3, np.uint32)
    members[pools] = colours
    used = np.flatnonzero(members)
    # One member of each pool, and a sample of the rest, give its mean closely enough.
    sample = np.concatenate([members[used], colours[::SAMPLE_EVERY]])
    sampled = np.concatenate([used, pools[::SAMPLE_EVERY]])
    sizes = np.bincount(sampled)
    used = used[np.argsort(-sizes[used], kind="stable")]
    sums = np.column_stack([np.bincount(sampled, channel) for channel in _channels(sample).T[:3]])
    means = sums[used] / sizes[used, None]
    kept, others = means[:most], means[most:]
    places = np.zeros(len(sizes), np.uint8)
    places[used[:most]] = np.arange(len(kept))
    places[used[most:]] = np.square(others[:, None] - kept).sum(axis=2).argmin(axis=1)
    return places.take(pools), np.rint(kept).astype(np.uint8)


def _channels(colours: Pixels) -> Bytes:
    return colours.view(np.uint8).reshape(-1, 4)


def _hash(colours: Pixels) -> Pixels:
    """Knuth's multiplicative hash. A clash only means that a colour is rounded like an edge."""
    return (colours * np.uint32(2654435761)) >> np.uint32(32 - HASH_BITS)
