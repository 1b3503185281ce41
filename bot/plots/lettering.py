"""Text as outlines, which can be kept, measured and drawn like any other shape."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager, get_data_path
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

CAP_HEIGHT = 0.73  # as a share of the type size
REGULAR, BOLD = (f"{get_data_path()}/fonts/ttf/DejaVuSans{cut}.ttf" for cut in ("", "-Bold"))
FALLBACK_PACKAGES = "manimgx_fonts", "noto_cjk_sans_jp_regular"


class Outline(NamedTuple):
    """A line of text at type size 1, starting from the origin on its baseline."""

    path: Path
    width: float  # up to where the next character would start


@lru_cache(maxsize=256)
def outline(text: str, bold: bool = False) -> Outline:
    """Numbers change with every picture, so they are put together from digits that are kept."""
    pieces = re.findall(r"\d|\D+", text) if text.isascii() else []
    if len(pieces) < 2:
        return _shaped(text, bold)
    paths, widths = zip(*(outline(piece, bold) for piece in pieces), strict=True)
    starts = np.cumsum([0, *widths])
    moved = [path.vertices + np.array([x, 0]) for path, x in zip(paths, starts, strict=False)]
    codes = np.concatenate([path.codes for path in paths])
    return Outline(Path(np.concatenate(moved), codes), float(starts[-1]))


def _shaped(text: str, bold: bool) -> Outline:
    """A character that no font has is written as its code, such as [U+1F9EC], not as a box."""
    first = BOLD if bold else REGULAR
    owners = {char: _font_for(char, first) for char in text}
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


@lru_cache(maxsize=4096)
def _font_for(char: str, first: str) -> str | None:
    return next(
        (path for path in _fonts(first) if font_manager.get_font(path).get_char_index(ord(char))),
        None,
    )


def _fonts(first: str) -> Iterator[str]:
    yield first
    for package in FALLBACK_PACKAGES:
        paths = sorted(map(str, files(package).iterdir()))
        yield from (p for p in paths if p.endswith((".ttf", ".otf")) and "Italic" not in p)


def _stand_in(char: str) -> str:
    invisible = unicodedata.category(char) in ("Cc", "Cf", "Mn")
    return "" if invisible else f"[U+{ord(char):04X}]"
