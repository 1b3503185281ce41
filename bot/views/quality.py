"""How good the predictions are: the confusion matrix and calibration."""

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Chart, Dots, Frame, Key, Label, Line, Mark
from bot.plots.theme import Wash
from bot.views.picture import Picture, sentences
from bot.views.scales import category_axis, number_axis, share_axis
from bot.views.stage import boxes, pairs
from bot.views.thresholds import judged_on
from bot.wording import brief, count, exact, named, percent, plain, probability
from engine.arrays import Indices
from engine.session import Session

CELL_NAMES = ("true negatives", "false positives"), ("false negatives", "true positives")
RIGHT, WRONG = theme.GREEN, theme.RED
GROUP = theme.Marker("circle", 18, theme.VIOLET, theme.PAPER, 2)


def commonest_mistake(matrix: Indices) -> tuple[int, int]:
    """Return the true and the predicted class of the fullest cell off the diagonal."""
    return divmod(int((matrix - np.diag(matrix.diagonal())).argmax()), len(matrix))


def confusion_picture(session: Session) -> Picture:
    metrics, rows = judged_on(session)
    matrix, classes = metrics.matrix, session.data.classes
    names, size = [brief(name) for name in classes], len(classes)
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    digits = len(f"{matrix.max():,}")
    type_size = int(min(64, 270 / size, 800 / size / digits))
    marks: list[Mark] = []
    for (truth, guess), cases in np.ndenumerate(matrix):
        hue = RIGHT if truth == guess else WRONG
        strength = 0.1 + 0.45 * shares[truth, guess] ** 0.6
        colour = theme.mix(theme.PAPER, hue, strength) if cases else theme.FLOOR
        cell = boxes(guess - 0.485, truth - 0.485, guess + 0.485, truth + 0.485)
        marks.append(Areas(cell, Wash(colour)))
        if size == 2:
            share = f"{percent(shares[truth, guess])} of the row"
            marks.append(
                Label((guess, truth - 0.27), CELL_NAMES[truth][guess], size=26, halo=False)
            )
            marks.append(Label((guess, truth + 0.27), share, halo=False))
        if (cases or size <= 5) and type_size >= 10:
            marks.append(Label((guess, truth), f"{cases:,}", size=type_size, halo=False))
    x, y = category_axis("predicted class", names), category_axis("true class", names, True)
    right = metrics.rows - metrics.errors
    keys = (
        Key(text, Wash(theme.mix(theme.PAPER, hue, 0.4)))
        for text, hue, cases in [("right", RIGHT, right), ("wrong", WRONG, metrics.errors)]
        if cases
    )
    frame = Frame(f"Confusion matrix: {rows}", x, y, tuple(keys), grid=False)

    story, lesson = f"{right:,} of {metrics.rows:,} {rows} are right.", ""
    if size == 2:
        alarms = count(matrix[0, 1], "false positive is", "false positives are")
        misses = count(matrix[1, 0], "false negative is", "false negatives are")
        story = (
            f"At threshold {exact(session.threshold)}, {story} {alarms} really "
            f"“{named(classes[0])}”, and {misses} really “{named(classes[1])}”."
        )
        lesson = "Moving the threshold trades one kind of error for the other."
    elif metrics.errors:
        truth, guess = commonest_mistake(matrix)
        story += (
            f" The commonest mistake is to take “{named(classes[truth])}” "
            f"for “{named(classes[guess])}”: {count(matrix[truth, guess], 'row')}."
        )
    alt_text = f"A table of true against predicted classes. {plain(story)}"
    return Picture(Chart(frame, tuple(marks)), alt_text, sentences(story, lesson))


def calibration_picture(session: Session) -> Picture:
    metrics, rows = judged_on(session)
    predicted, observed, sizes = metrics.calibration()
    points, one = pairs(predicted, observed), session.data.classes[1]
    # A rare event's groups would all lie in one corner of axes that ran to 1.
    reach = max(1.2 * float(points.max()), 0.001)
    x, y = (
        share_axis(label, 0.05) if reach > 0.6 else number_axis(label, 0, reach)
        for label in (
            f"predicted probability of {brief(one)}",
            f"share that really is {brief(one)}",
        )
    )
    marks: list[Mark] = [
        Line(np.array([(0.0, 0), (1, 1)]), theme.GUIDE),
        Line(points, theme.Pen(theme.VIOLET, 3)),
    ]
    for point, share in zip(points, (sizes / sizes.max()).tolist(), strict=True):
        marks.append(Dots(point[None], GROUP._replace(size=round(10 + 14 * share**0.5))))
    keys = Key("a group of rows", GROUP), Key("perfect", theme.GUIDE)
    frame = Frame(f"Calibration: {rows}", x, y, keys, square=True)
    gap = np.average(abs(predicted - observed), weights=sizes)
    story = (
        f"The {rows} are sorted by p into {count(len(sizes), 'group')}. In the highest "
        f"({count(sizes[-1], 'row')}) p averages {probability(predicted[-1])}, and "
        f"{percent(observed[-1])} really are “{named(one)}”. "
        f"The average gap from the diagonal is {gap:.3f}."
    )
    chance = "Small groups stray by chance." if sizes.min() < 30 else ""
    alt_text = f"Observed shares against predicted probabilities. {plain(story)}"
    return Picture(Chart(frame, tuple(marks)), alt_text, sentences(story, chance))
