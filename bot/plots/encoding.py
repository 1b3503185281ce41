"""From pixels to small PNG and GIF files."""

import io
import struct
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from PIL import GifImagePlugin, Image, PngImagePlugin
from zlib_ng import zlib_ng

from bot.plots.palette import Bytes, Pixels, indexed
from engine.arrays import Mask

PNG_EFFORT = 4  # level 5 saves 7% of the bytes, and takes a quarter longer
MARGIN_EFFORT, MARGIN_COLOURS = 6, 64
ZLIB_HEADER, WINDOW = b"\x78\x9c", 1 << 15
KEEP = 1  # GIF's code for leaving a frame in place under the next
FRAME_MS, FIRST_FRAME_MS, LAST_FRAME_MS = 160, 600, 1800

Buffer = bytes | memoryview
_second_core = ThreadPoolExecutor(1)


class Margins(NamedTuple):
    """The rows above and below a chart's box. All charts in one frame share them, compressed."""

    above: bytes
    below: bytes
    packed_above: bytes
    packed_below: bytes
    palette: bytes


def margins_of(above: Pixels, below: Pixels) -> Margins:
    indices, palette = indexed(np.vstack([above, below]), places=range(MARGIN_COLOURS))
    top, bottom = _scanlines(indices[: len(above)]), _scanlines(indices[len(above) :])
    packed = _deflated(top, MARGIN_EFFORT), _deflated(bottom, MARGIN_EFFORT, is_last=True)
    return Margins(bytes(top), bytes(bottom), *packed, palette)


def png(middle: Pixels, margins: Margins) -> bytes:
    """Put a PNG together from bands. Pillow's own writer takes twice as long, for a larger file."""
    indices, palette = indexed(middle, places=range(len(margins.palette) // 3, 256))
    rows = _scanlines(indices)
    cut = len(rows) * 3 // 5  # the second core starts later, and most charts are busier below
    lower = _second_core.submit(_deflated, rows[cut:], PNG_EFFORT, rows[:cut][-WINDOW:])
    upper, checksum = _deflated(rows[:cut], PNG_EFFORT), 1
    for band in (margins.above, rows, margins.below):
        checksum = zlib_ng.adler32(band, checksum)
    bands = margins.packed_above, upper, lower.result(), margins.packed_below
    width = middle.shape[1]
    height = (len(margins.above) + len(rows) + len(margins.below)) // (width + 1)
    file = io.BytesIO()
    file.write(b"\x89PNG\r\n\x1a\n")
    for kind, content in [
        (b"IHDR", struct.pack(">IIBB3x", width, height, 8, 3)),  # 8 bits, with a palette
        (b"PLTE", margins.palette + palette),
        (b"IDAT", b"".join([ZLIB_HEADER, *bands, struct.pack(">I", checksum)])),
        (b"IEND", b""),
    ]:
        PngImagePlugin.putchunk(file, kind, content)
    return file.getvalue()


def _scanlines(indices: Bytes) -> memoryview:
    rows = np.zeros((len(indices), indices.shape[1] + 1), np.uint8)  # 0 first, for "no filter"
    rows[:, 1:] = indices
    return rows.ravel().data


def _deflated(band: Buffer, effort: int, before: Buffer = b"", is_last: bool = False) -> bytes:
    """Compress a band so that it can be joined to the others. It may refer to what came before."""
    stream = zlib_ng.compressobj(effort, wbits=-zlib_ng.MAX_WBITS, zdict=before)
    return stream.compress(band) + stream.flush(
        zlib_ng.Z_FINISH if is_last else zlib_ng.Z_SYNC_FLUSH
    )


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
