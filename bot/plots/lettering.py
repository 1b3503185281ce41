"""Text as outlines, which can be kept, measured and drawn like any other shape."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

CAP_HEIGHT = 0.73  # as a share of the type size


class Outline(NamedTuple):
    """A line of text at type size 1, starting from the origin on its baseline."""

    path: Path
    width: float


@lru_cache(maxsize=512)
def outline(text: str, bold: bool = False) -> Outline:
    font = FontProperties(family=["DejaVu Sans"], weight="bold" if bold else "normal")
    corners, codes = text_to_path.get_text_path(font, text, ismath=False)
    points = np.reshape(corners, (-1, 2)) / text_to_path.FONT_SCALE
    return Outline(Path(points, codes if len(points) else None), points[:, 0].max(initial=0))


def width(text: str, size: float, bold: bool = False) -> float:
    return outline(text, bold).width * size


def fitted(text: str, size: float, room: float, bold: bool = False) -> str:
    """Cut the middle out of text that is too wide: names often differ only at one end."""
    shown, kept = text, len(text)
    while kept > 1 and (needed := width(shown, size, bold)) > room:
        kept = max(1, min(kept - 1, int(kept * room / needed)))
        shown = f"{text[: kept - kept // 2].rstrip()}…{text[len(text) - kept // 2 :].lstrip()}"
    return shown
