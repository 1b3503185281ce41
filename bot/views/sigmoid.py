"""The sigmoid by itself: from a score to odds and a probability."""

import math

import numpy as np

from bot.plots import theme
from bot.plots.chart import Chart, Dots, Frame, Key, Label, Line, Mark
from bot.views.picture import Picture
from bot.views.scales import number_axis, share_axis
from bot.views.stage import QUERY, pairs
from bot.wording import equals_probability, exact, number, odds, probability
from engine.model import logit, sigmoid
from engine.session import Session

TABLE_SCORES, NAMED_SCORES = (-10, -2, -1, 0, 1, 2, 10), (-2, -1, 0, 1, 2)
REACH = 6.0


def sigmoid_picture(session: Session) -> Picture:
    two_classes = not session.data.is_softmax
    cut = logit(session.threshold) if two_classes else math.inf
    asked = session.scores_at(session.query).tolist() if session.query and two_classes else []
    reach = max([REACH, *(abs(z) for z in [cut, *asked] if math.isfinite(z))])
    x = number_axis("score z, the log-odds", -reach, reach)
    scores = np.union1d(np.linspace(x.low, x.high, 41), np.linspace(-REACH, REACH, 161))
    named = np.array(NAMED_SCORES, float)

    marks: list[Mark] = []
    keys = [Key("p = 1 / (1 + e⁻ᶻ)", theme.CURVE)]
    story = "Each step of 1 in z multiplies the odds by e, about 2.72."
    if math.isfinite(cut):
        corner = [(x.low, session.threshold), (cut, session.threshold), (cut, -1)]
        marks.append(Line(np.array(corner), theme.BOUNDARY))
        keys.append(Key(f"threshold {exact(session.threshold)}", theme.BOUNDARY))
        story += (
            f" The threshold {exact(session.threshold)} puts the boundary at z = {number(cut)}."
        )
    marks += [
        Line(pairs(scores, sigmoid(scores)), theme.CURVE),
        Dots(pairs(named, sigmoid(named)), theme.START),
    ]
    for z in NAMED_SCORES:
        side = 1 if z >= 0 else -1
        at = z + side * reach / 25, float(sigmoid(z)) - side * 0.012
        marks.append(Label(at, f"odds {odds(z)}", (z < 0, 0.5)))
    for z in asked:
        marks.append(Dots(pairs(z, sigmoid(z)), theme.QUERY))
        keys.append(QUERY)
        story += f" The query has z = {number(z)}, so p {equals_probability(float(sigmoid(z)))}."

    table = [("z", "odds", "p")]
    table += [(exact(z), odds(z), probability(float(sigmoid(z)))) for z in TABLE_SCORES]
    lines = "\n".join(f"{z:>3} {ratio:>10} {p:>9}" for z, ratio, p in table)
    return Picture(
        Chart(Frame("The sigmoid", x, share_axis("probability p"), tuple(keys)), tuple(marks)),
        f"The sigmoid: an S-curve that rises from 0 to 1 and passes p = 0.5 at z = 0. {story}",
        story,
        f"```\n{lines}\n```",
    )
