"""The weights of a model of the digits, which are best seen as images."""

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Axis, Chart, ColourBar, Frame, Label, Mark
from bot.plots.theme import Wash
from bot.views.picture import Picture, sentences
from bot.views.stage import boxes
from bot.wording import count
from engine.catalogue import PIXELS
from engine.session import Session


def digits_picture(session: Session) -> Picture:
    """Draw each class's weights as an 8×8 image."""
    weights, names = session.weights[1:].reshape(len(PIXELS), -1), session.data.classes
    if session.data.is_softmax:
        # Adding the same to every class changes no p, so the reference can have an image too.
        weights = np.column_stack([np.zeros(len(PIXELS)), weights])
        weights -= weights.mean(axis=1, keepdims=True)
    else:
        names = names[1:]
    across, down = (4, 3) if len(names) > 1 else (1, 1)
    reach = float(np.quantile(abs(weights), 0.99))
    middle = len(theme.WEIGHT_SHADES) // 2
    shades = np.rint(middle * (1 + np.clip(weights / (reach or 1), -1, 1))).T
    row, column = np.divmod(np.arange(len(PIXELS)), 8)
    tile_row, tile_column = np.divmod(np.arange(len(names)), across)
    pitch = 12 if across > 1 else 9
    left, top = 9 * tile_column[:, None] + column, pitch * tile_row[:, None] + row
    cells = boxes(left.ravel(), top.ravel(), left.ravel() + 1, top.ravel() + 1)
    marks: list[Mark] = [
        Areas(cells[shades.ravel() == index], Wash(colour))
        for index, colour in enumerate(theme.WEIGHT_SHADES)
    ]
    for name, x, y in zip(names, left[:, 0].tolist(), top[:, 0].tolist(), strict=True):
        marks.append(Label((x + 4, y), name, (0.5, -0.4), size=32, halo=False))
    wide = 9 * across - 1
    high = pitch * (down - 1) + 8.0
    bar = ColourBar("ink here counts against or for", theme.WEIGHT_SHADES, ((0, "−"), (1, "+")))
    frame = Frame(
        "The weights as images", Axis("", 0, wide), Axis("", high, high - 1.09 * wide), bar=bar
    )
    story = "Ink on a pink pixel counts for that digit, and ink on a blue pixel counts against it."
    blank = "" if weights.any() else "Every weight is still 0: try `/train epochs:50` or `/fit`."
    relative = "Each image is relative to the average digit." if across > 1 else ""
    return Picture(
        Chart(frame, tuple(marks)),
        f"{count(len(names), 'image')} of 8 by 8 weights, one for each digit modelled. {story}",
        sentences(story, relative, blank),
    )
