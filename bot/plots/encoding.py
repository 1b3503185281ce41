"""From pixels to small PNG and GIF files."""

import io
import struct
from collections.abc import Iterable

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, PngImagePlugin

from engine.arrays import Mask

Pixels = NDArray[np.uint32]

FLAT_RUN, MOST_FLAT_COLOURS, PNG_BLENDS, HASH_BITS = 9, 128, 160, 16
CLEAR = np.zeros(1, np.uint32)  # no drawn pixel is 0, since every one is opaque
KEEP = 1  # GIF's code for leaving a frame in place under the next
FRAME_MS, FIRST_FRAME_MS, LAST_FRAME_MS = 160, 600, 1800


def png(pixels: Pixels) -> bytes:
    """Compress with ISA-L. Pillow's own writer would take longer than drawing the picture."""
    indices, palette = indexed(pixels, PNG_BLENDS)
    height, width = indices.shape
    rows = np.zeros((height, width + 1), np.uint8)  # each row starts with 0, for "no filter"
    rows[:, 1:] = indices
    file = io.BytesIO()
    file.write(b"\x89PNG\r\n\x1a\n")
    for kind, content in [
        (b"IHDR", struct.pack(">IIBB3x", width, height, 8, 3)),  # 8 bits, with a palette
        (b"PLTE", palette),
        (b"IDAT", isal_zlib.compress(rows.data, 2)),
        (b"IEND", b""),
    ]:
        PngImagePlugin.putchunk(file, kind, content)
    return file.getvalue()


def gif(frames: Iterable[Pixels], count: int, blends: int) -> bytes:
    """Loop the frames, pausing at both ends. Each stores only the pixels that it changes."""
    parts: list[bytes] = []
    shown: Pixels | None = None
    for index, pixels in enumerate(frames):
        pause = {0: FIRST_FRAME_MS, count - 1: LAST_FRAME_MS}.get(index, FRAME_MS)
        if shown is None:
            shown, image = pixels.copy(), _image(pixels, blends)
            parts += GifImagePlugin.getheader(image, info={"loop": 0, "optimize": False})[0]
            parts += GifImagePlugin.getdata(image, duration=pause, disposal=KEEP)
            continue
        changed = shown != pixels
        box = rows, columns = _box_round(changed)
        shown[box] = pixels[box]
        parts += GifImagePlugin.getdata(
            _image(pixels[box] * changed[box], blends),
            (columns.start, rows.start),
            duration=pause,
            disposal=KEEP,
            transparency=0,
            include_color_table=True,
        )
    return b"".join([*parts, b";"])


def _box_round(changed: Mask) -> tuple[slice, slice]:
    changed[0, 0] |= not changed.any()  # a frame cannot be empty
    rows, columns = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def _image(pixels: Pixels, blends: int) -> Image.Image:
    indices, palette = indexed(pixels, blends)
    image = Image.fromarray(indices)
    image.putpalette(palette)
    return image


def indexed(pixels: Pixels, blends: int) -> tuple[NDArray[np.uint8], bytes]:
    """Give a picture its own palette, in which every flat area keeps its exact colour.

    A chart is mostly runs of one colour, so the work is done once per run and not per pixel.
    Only the blended pixels along edges are rounded, to at most `blends` more colours.
    """
    line = pixels.ravel()
    starts = np.append(0, np.flatnonzero(line[1:] != line[:-1]) + 1)
    colours, lengths = line[starts], np.diff(starts, append=len(line))
    flat, counts = np.unique(colours[lengths >= FLAT_RUN], return_counts=True)
    commonest = flat[np.argsort(counts)[-MOST_FLAT_COLOURS:]]
    flat = np.append(CLEAR, commonest[commonest != CLEAR])  # so index 0 can be transparent

    table = np.zeros(1 << HASH_BITS, np.uint8)
    table[_hash(flat)] = np.arange(len(flat))
    table[_hash(CLEAR)] = 0
    indices = table.take(_hash(colours))
    edges = np.flatnonzero(flat.take(indices) != colours)
    palette = flat.view(np.uint8).reshape(-1, 4)[:, :3].tobytes()
    if len(edges):
        strip = Image.frombytes("RGB", (len(edges), 1), colours[edges].tobytes(), "raw", "RGBX")
        rounded = strip.quantize(min(blends, 256 - len(flat)), Image.Quantize.FASTOCTREE)
        indices[edges] = np.frombuffer(rounded.tobytes(), np.uint8) + len(flat)
        palette += bytes(rounded.getpalette() or ())
    return np.repeat(indices, lengths).reshape(pixels.shape), palette


def _hash(colours: Pixels) -> Pixels:
    """Knuth's multiplicative hash. A clash only means that a colour is rounded like an edge."""
    return (colours * np.uint32(2654435761)) >> np.uint32(32 - HASH_BITS)
