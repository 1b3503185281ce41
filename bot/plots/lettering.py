"""Text as outlines, which can be kept, measured and drawn like any other shape."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from bot.plots.fonts import BOLD, REGULAR, font_for

CAP_HEIGHT = 0.73  # as a share of the type size
RIGHT_TO_LEFT = {"R", "AL", "AN"}  # Unicode's classes of letters that reorder a line


class Outline(NamedTuple):
    """A line of text at type size 1, starting from the origin on its baseline."""

    path: Path
    width: float  # up to where the next character would start


@lru_cache(maxsize=512)
def outline(text: str, bold: bool = False) -> Outline:
    """Numbers change with every picture, so they are put together from digits that are kept."""
    pieces = re.findall(r"[0-9]|[^0-9]+", text)
    if len(pieces) < 2 or RIGHT_TO_LEFT & set(map(unicodedata.bidirectional, text)):
        return _shaped(text, bold)
    paths, widths = zip(*(outline(piece, bold) for piece in pieces), strict=True)
    starts = np.cumsum([0, *widths])
    moved = [path.vertices + np.array([x, 0]) for path, x in zip(paths, starts, strict=False)]
    codes = np.concatenate([path.codes for path in paths])
    return Outline(Path(np.concatenate(moved), codes), float(starts[-1]))


def _shaped(text: str, bold: bool) -> Outline:
    """A character that no font has is written as its code, such as [U+1F9EC], not as a box."""
    first = BOLD if bold else REGULAR
    owners = {char: font_for(char, first) for char in text}
    text = "".join(char if owners[char] else _stand_in(char) for char in text)
    font = font_manager.get_font(list(dict.fromkeys([first, *filter(None, owners.values())])))
    font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    # The blank at the end shows where the text stops. The mark keeps it there after Arabic.
    placed, glyphs, _ = text_to_path.get_glyphs_with_font(font, f"\u200e{text}\u200e ")
    points = np.concatenate([glyphs[name][0] + (x, y) for name, x, y, _ in placed])
    codes = np.concatenate([glyphs[name][1] for name, *_ in placed])
    points /= text_to_path.FONT_SCALE
    return Outline(Path(points, codes), placed[-1][1] / text_to_path.FONT_SCALE)


def width(text: str, size: float, bold: bool = False) -> float:
    return outline(text, bold).width * size


def fitted(text: str, size: float, room: float, bold: bool = False) -> str:
    """Cut the middle out of text that is too wide: names often differ only at one end."""
    shown, kept = text, len(text)
    while kept > 1 and (needed := width(shown, size, bold)) > room:
        kept = max(1, min(kept - 1, int(kept * room / needed)))
        shown = f"{text[: kept - kept // 2].rstrip()}…{text[len(text) - kept // 2 :].lstrip()}"
    return shown


def _stand_in(char: str) -> str:
    invisible = unicodedata.category(char) in ("Cc", "Cf", "Mn")
    return "" if invisible else f"[U+{ord(char):04X}]"
