"""Finds a font for a character: matplotlib's own DejaVu Sans, or else one of the system's."""

import re
import sys
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from matplotlib import font_manager, get_data_path
from matplotlib.ft2font import FT2Font
from numpy.typing import NDArray

REGULAR, BOLD = (f"{get_data_path()}/fonts/ttf/DejaVuSans{cut}.ttf" for cut in ("", "-Bold"))
# These have no outlines to draw, or only boxes.
UNSUITABLE = re.compile(r"(?i)color|colr|last.?resort")
STYLED = re.compile(r"(?i)bold|black|italic|oblique|light|thin|condensed|mono")


@lru_cache(maxsize=4096)
def font_for(char: str, first: str) -> str | None:
    if ord(char) in _characters(first):
        return first
    return next((path for path in _system_fonts() if ord(char) in _characters(path)), None)


@cache
def _system_fonts() -> list[str]:
    """List the fonts, plain sans-serif ones first.

    The folders are searched afresh, as matplotlib's cached list misses fonts installed since.
    """
    folders = [*font_manager.X11FontDirectories, *font_manager.OSXFontDirectories]
    paths = font_manager.findSystemFonts(None if sys.platform == "win32" else folders)
    ranked = sorted(
        (bool(STYLED.search(name)), "sans" not in name, name, path)
        for path in paths
        if not UNSUITABLE.search(name := Path(path).name.lower())
    )
    return [path for *_, path in ranked]


@cache
def _characters(path: str) -> NDArray[np.int32]:
    try:
        font = FT2Font(path)
        codes = list(font.get_charmap()) if font.scalable else []
    except (OSError, RuntimeError):  # a damaged font must not cost a picture
        codes = []
    return np.array(codes, np.int32)
