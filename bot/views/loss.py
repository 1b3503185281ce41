"""The log-loss: epoch by epoch, or before any training, row by row."""

import numpy as np

from bot.plots import theme
from bot.plots.chart import Chart, Dots, Frame, Key, Label, Line, Mark
from bot.views.picture import Picture, sentences
from bot.views.rows import rows_of
from bot.views.scales import number_axis, share_axis
from bot.views.stage import pairs
from bot.wording import count, loss
from engine.model import log_softmax
from engine.session import Session

GUESSING = Key("knowing only the class sizes", theme.GUIDE)
MOST_DOTTED = 30


def loss_picture(session: Session) -> Picture:
    if not session.run:
        return _row_by_row(session)
    epochs = np.array([point.epoch for point in session.run], float)
    train = np.array([point.loss for point in session.run])
    curves = [(Key("training rows", theme.CURVE._replace(width=4)), train)]
    if session.data.test:
        test = np.array([point.test_loss for point in session.run])
        curves.append((Key("test rows", theme.SECOND_CURVE._replace(width=4)), test))
    shares = np.bincount(session.data.train.labels) / session.metrics.rows
    guessing = float(-shares @ np.log(shares))

    x = number_axis("epoch", 0, session.epoch, padding=0.03, whole=True)
    y = number_axis("log-loss", 0, max(guessing, *(losses.max() for _, losses in curves)))
    marks: list[Mark] = [Line(pairs(np.array([x.low, x.high]), guessing), theme.GUIDE)]
    for key, losses in curves:
        assert isinstance(key.style, theme.Pen)
        points, colour = pairs(epochs, losses), key.style.colour
        dotted = points if len(points) <= MOST_DOTTED else points[-1:]
        marks += [
            Line(points, key.style),
            Dots(dotted, theme.Marker("circle", 14, colour, theme.PAPER)),
        ]
    keys = *(key for key, _ in curves), GUESSING
    story = (
        f"In {count(session.epoch, 'epoch')} the training log-loss went from {loss(train[0])} "
        f"to {loss(train[-1])}."
    )
    if session.data.test:
        lowest = int(test.argmin())
        story += f" The test loss is {loss(test[-1])}."
        if test[-1] > 1.02 * test[lowest] and train[-1] < train[lowest]:
            story += (
                f" It was lowest, {loss(test[lowest])}, near epoch {epochs[lowest]:,.0f}: "
                "since then the model has been overfitting."
            )
    if len(train) <= session.epoch and (np.diff(train[-10:]) > 1e-3).any():
        story += " It zigzags at every epoch; in the middle of a long run, only some are drawn."
    floor = f"Knowing only the class sizes scores {loss(guessing)}."
    chart = Chart(Frame("Log-loss by epoch", x, y, keys), tuple(marks))
    return Picture(
        chart, f"A line chart of log-loss against epoch. {story}", sentences(story, floor)
    )


def _row_by_row(session: Session) -> Picture:
    rows = rows_of(session.data)
    scores = (rows.design @ session.weights).reshape(len(rows.labels), -1)
    losses = -log_softmax(scores)[np.arange(len(scores)), rows.labels]
    mean = session.metrics.log_loss
    x = share_axis("probability given to the row's true class")
    y = number_axis("the row's loss, −ln p", 0, max(3, losses.max(), mean))
    curve = np.append(np.linspace(0, 7, 141), y.high + 7)
    marks = (
        Line(pairs(np.exp(-curve), curve), theme.CURVE._replace(width=3)),
        Line(pairs(np.array([x.low, x.high]), mean), theme.SECOND_CURVE._replace(width=3)),
        *rows.dots(pairs(np.exp(-losses), losses)),
        Label((x.high, mean + y.high / 50), f"mean {loss(mean)}", (1, 0), theme.ORANGE),
    )
    frame = Frame("What the log-loss is made of", x, y, tuple(rows.keys(session.data.classes)))
    story = (
        f"Each row costs −ln of the probability given to its true class. The mean is {loss(mean)}"
    )
    if session.test_metrics:
        story += f" on the training rows and {loss(session.test_metrics.log_loss)} on the test rows"
    reason = (
        "/fit takes no epochs." if session.fit else "`/train epochs:50` draws the loss by epoch."
    )
    return Picture(
        Chart(frame, marks),
        f"The curve −ln p, with each row on it. {story}.",
        sentences(f"{story}.", "A sure mistake costs the most.", reason, rows.note),
    )
