"""From pixels to small PNG and GIF files."""

import io
import struct
from collections.abc import Iterable

import numpy as np
from PIL import GifImagePlugin, Image, PngImagePlugin
from zlib_ng import zlib_ng

from bot.plots.palette import Pixels, indexed
from engine.arrays import Mask

PNG_EFFORT = 5  # level 6 saves 4% of the bytes, and takes a quarter longer
KEEP = 1  # GIF's code for leaving a frame in place under the next
FRAME_MS, FIRST_FRAME_MS, LAST_FRAME_MS = 160, 600, 1800


def png(pixels: Pixels) -> bytes:
    """Compress in one call. Pillow's own writer takes twice as long, for a larger file."""
    indices, palette = indexed(pixels)
    height, width = indices.shape
    rows = np.zeros((height, width + 1), np.uint8)  # each row starts with 0, for "no filter"
    rows[:, 1:] = indices
    file = io.BytesIO()
    file.write(b"\x89PNG\r\n\x1a\n")
    for kind, content in [
        (b"IHDR", struct.pack(">IIBB3x", width, height, 8, 3)),  # 8 bits, with a palette
        (b"PLTE", palette),
        (b"IDAT", zlib_ng.compress(rows.data, PNG_EFFORT)),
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
    # What changes from frame to frame is a sliver of each shade, which must stay exact.
    indices, palette = indexed(pixels, blends, flat_run=1)
    image = Image.fromarray(indices)
    image.putpalette(palette)
    return image
