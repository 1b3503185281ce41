"""What the built-in lessons' words claim. Live numbers need no claim; typed ones do."""

import math

import numpy as np
from pytest import approx
from scipy.special import expit

from bot.actions import play
from engine.exact.inference import estimates
from engine.model import least_squares
from engine.session import Session


def loss(s):
    return s.metrics.log_loss


def held_out_loss(s):
    return s.test_metrics.log_loss


def z(s, **point):
    return s.scores_at(tuple(point.items()) or s.query)[0]


def p(s, **point):
    return expit(z(s, **point))


def line(s):
    """The least-squares output for each row."""
    return s.data.train.design @ least_squares(s.data.train.design, s.data.train.labels)


def line_misses(s):
    return np.flatnonzero((line(s) >= 0.5) != s.data.train.labels).tolist()


def changes(s):
    return np.diff([point.loss for point in s.run])


def cost(s):
    return 9 * s.metrics.confusion.fn + s.metrics.confusion.fp


def ratio(s):
    return math.exp(s.coefficients[1])


def interval(s):
    return np.exp([estimates(s)[1].low, estimates(s)[1].high])


def cells(s):
    """A 2×2 table's counts: the first group's failures and events, then the second's."""
    train = s.data.train
    return np.bincount(2 * (train.design[:, 1] > train.design[:, 1].min()) + train.labels).tolist()


def applicants(s, outcome=None, departments="ABCDEF", sex=None):
    table = s.data.table
    chosen = np.isin(table["department"].values, ["ABCDEF".index(d) for d in departments])
    if sex:
        chosen &= table["sex"].values == table["sex"].levels.index(sex)
    return (table["admitted"].values[chosen] if outcome else chosen[chosen]).sum()


def admitted(s, departments, sex=None):
    return round(100 * applicants(s, 1, departments, sex) / applicants(s, None, departments, sex))


def chose_easy(s, sex):
    return round(100 * applicants(s, None, "AB", sex) / applicants(s, sex=sex))


# For each step, what must hold of the model before (a) and after (b) its command or solution.
CLAIMS = {
    "tour": {
        "Two clouds and a line": lambda a, b: [a.metrics.confusion.fp == a.metrics.errors > 30],
        "Weights turn the slope": lambda a, b: [
            p(b, x=2, y=-2) > max(p(b, x=2, y=2), p(b, x=-2, y=2), p(b, x=-2, y=-2)),
            b.metrics.errors > 50,
        ],
        "The bias": lambda a, b: [
            a.weights[0] > 0 and not a.surface,
            b.metrics.predictions.sum() < a.metrics.predictions.sum(),
        ],
        "How big a step?": lambda a, b: [
            b.learning_rate == 2 * a.learning_rate,
            loss(a) == loss(b),
        ],
        "Let it learn": lambda a, b: [b.epoch == 50, b.metrics.separates, loss(b) < loss(a)],
        "From probability to verdict": lambda a, b: [loss(a) == loss(b), b.threshold == 0.8],
        "Ask about one point": lambda a, b: [0.5 < p(b) < b.threshold, p(b) == p(b, x=0.1, y=0.1)],
        "Messier data": lambda a, b: [
            a.metrics.errors == 0,
            loss(b) > loss(a),
            play(b, "/fit").fit.separation == "none",
        ],
        "Another sample": lambda a, b: [0 < abs(a.metrics.accuracy - b.metrics.accuracy) < 0.05],
        "A harder pattern": lambda a, b: [
            b.metrics.accuracy < 0.55,
            loss(b) > 10 * loss(a),
            p(b, x=-0.9, y=-0.9) < 0.02,
        ],
        "The XOR trap": lambda a, b: [
            b.metrics.accuracy == approx(0.5, abs=0.03),
            np.abs(b.weights).max() < 0.15,
            play(b, "/weights 2 2", "/bias -2").metrics.accuracy == approx(0.75, abs=0.02),
            loss(play(b, "/weights 2 2", "/bias -2")) > loss(b),
        ],
        "The cure: a new term": lambda a, b: [b.weights[-1] == 0, loss(a) == approx(loss(b))],
        "Train again": lambda a, b: [
            b.metrics.accuracy > 0.95,
            b.weights[-1] > 10 * np.abs(b.weights[:-1]).max(),
        ],
        "Start afresh": lambda a, b: [b.metrics.errors == Session.new().metrics.errors],
        "Mend it by hand": lambda a, b: [
            a.metrics.errors > 50,
            b.metrics.errors <= 2,
            (play(a, "/fit l2:1").weights[1:] > 0).all(),
        ],
        "Mend it by training": lambda a, b: [
            a.metrics.accuracy < 0.3,
            (b.weights[1:] > 0).all(),
            play(b, "/fit").fit.separation == "none",
        ],
        "Beat XOR": lambda a, b: [a.trained(200).metrics.accuracy < 0.7, b.weights[3] > 0],
    },
    "why-sigmoid": {
        "Try a straight line": lambda a, b: [a.metrics.errors == 0, line_misses(a) == []],
        "Two easy cases": lambda a, b: [
            b.metrics.errors == 0,
            (a.weights == b.weights).all(),
            p(b, size=10) > 0.999,
        ],
        "Refit them both": lambda a, b: [
            a.metrics.errors == 0,
            line_misses(a) == [3],
            np.polyval(np.polyfit(range(6), [0, 0, 0, 1, 1, 1], 1), 10) > 2,
        ],
        "How likely is it?": lambda a, b: [
            abs(len(line_misses(a)) - a.metrics.errors) <= 5,
            line(a).max() > 1.3,
        ],
        "Squash it afterwards?": lambda a, b: [
            0.4 < expit(line(a).min()) < 0.5,
            line(a).argmin() == a.metrics.scores.argmin()
            and z(b) == approx(a.metrics.scores.min()),
        ],
        "How far does the line stray?": lambda a, b: [line(a).max() > 1.005],
        "Use the sigmoid": lambda a, b: [z(a) == z(a, hours=2) < 0],
    },
    "log-odds": {
        "Probability has walls": lambda a, b: [
            round(p(b, hours=3), 3) == 0.607,
            round(p(b, hours=3) - p(b), 2) == 0.35,
        ],
        "Odds remove the ceiling": lambda a, b: [
            round(math.exp(z(b))) == 31,
            round(p(b), 2) == 0.97,
        ],
        "The logarithm removes the floor": lambda a, b: [z(b) == z(b, hours=1) < 0],
        "The model is a line in log-odds": lambda a, b: [
            round(z(a, hours=1), 2) == -2.57,
            round(z(b), 1) == 0.4,
            z(b) == approx(z(a, hours=1) + 2 * a.weights[1]),
        ],
        "Solve for p": lambda a, b: [
            math.log(p(a, hours=4) / (1 - p(a, hours=4))) == approx(z(a, hours=4))
        ],
        "Run it backwards": lambda a, b: [
            p(b) == approx(0.9),
            z(b) == approx(math.log(9)),
            round(b.query[0][1]) == 4,
        ],
        "From p to the odds": lambda a, b: [z(a) == z(a, hours=3.5)],
        "From hours to log-odds": lambda a, b: [z(a) == z(a, hours=1.5) < 0],
        "From p back to hours": lambda a, b: [b.threshold == 0.1, (a.weights == b.weights).all()],
    },
    "odds-ratios": {
        "Two groups, two outcomes": lambda a, b: [
            cells(a) == [1278, 557, 1493, 1198],
            math.exp(a.weights[0]) == approx(557 / 1278) == approx(0.436, abs=5e-4),
            math.exp(z(b)) == approx(1198 / 1493) == approx(0.802, abs=5e-4),
        ],
        "The odds ratio": lambda a, b: [ratio(a) == approx(0.802 / 0.436, abs=0.005)],
        "From a table to a model": lambda a, b: [round(ratio(b), 2) == 1.84],
        "One more hour": lambda a, b: [math.exp(z(b) - z(a)) == approx(ratio(a))],
        "Times as likely?": lambda a, b: [
            round(p(b) / p(a), 1) == 1.1,
            math.exp(z(b) - z(a)) == approx(ratio(a)),
        ],
        "Per what?": lambda a, b: [estimates(b)[1].step == 0.5, ratio(a) == ratio(b)],
        "How sure are we?": lambda a, b: [
            estimates(a)[1].step == 1,
            np.exp([estimates(a)[1].low, estimates(a)[1].high]) == approx([1.31, 15.44], abs=0.005),
        ],
        "From a table": lambda a, b: [min(cells(a)) > 20],
        "From a weight": lambda a, b: [estimates(b)[1].step == 2],
        "From a fit": lambda a, b: [estimates(b)[1].step == 10, not a.fit],
    },
    "confounding": {
        "Compared with whom?": lambda a, b: [
            (a.data.names[1], b.data.names[1]) == ("sex[male]", "sex[female]"),
            ratio(a) * ratio(b) == approx(1),
            a.metrics.scores == approx(b.metrics.scores),
        ],
        "Six levels": lambda a, b: [
            len(b.weights) - 1 == 5,
            abs(b.weights[1]) < 0.1 and (b.weights[2:] < -1).all(),
            (admitted(a, "AB"), admitted(a, "CDEF")) == (64, 26),
        ],
        "Who applied where?": lambda a, b: [
            (chose_easy(a, "male"), chose_easy(a, "female")) == (51, 7),
            all(admitted(a, department) < 50 for department in "CDEF"),
        ],
        "Compare like with like": lambda a, b: [
            round(ratio(play(a, "/features sex", "/fit")), 2) == 1.84,
            interval(b)[0] < ratio(b) < 1 < interval(b)[1],
        ],
        "What does that prove?": lambda a, b: [
            (admitted(a, "A", "female"), admitted(a, "A", "male")) == (82, 62)
        ],
        "Change the reference": lambda a, b: [
            b.data.names[1] == "department[A]" and "department[F]" not in b.data.names,
            (b.weights[1:] > 0).all(),
        ],
        "Adjust it yourself": lambda a, b: [
            a.data.classes[1] == "male" and a.data.names[1] == b.data.names[1] == "bill_depth_mm",
            1 < 2 * ratio(a) < ratio(b),
        ],
    },
    "descent": {
        "The data as arrays": lambda a, b: [not a.weights.any(), p(b) == 0.5],
        "One number for “how wrong”": lambda a, b: [loss(b) > loss(a), b.metrics.predictions.all()],
        "One step, by hand": lambda a, b: [
            not a.weights.any(),
            b.weights[0] == 0 and round(b.weights[1], 3) == 0.253,
            loss(b) < loss(a),
        ],
        "Again and again": lambda a, b: [
            round(loss(play(a, "/fit")), 3) == 0.401,
            round(loss(b), 3) == 0.404 and b.epoch == 200,
            (np.diff(np.linalg.norm(np.diff(a.descent(199), axis=0), axis=1)) < 0).all(),
        ],
        "The landscape": lambda a, b: [
            (changes(a) < 0).all(),
            changes(a)[0] < 100 * changes(a)[-1],
        ],
        "Short steps": lambda a, b: [
            50 * a.learning_rate == Session.new().learning_rate,
            (changes(b) < 0).all(),
            loss(b) - 0.401 > loss(a) - loss(b) and round(loss(b), 1) == 0.6,
        ],
        "Long steps": lambda a, b: [not a.weights.any(), loss(b) > loss(a)],
        "Thirty long steps": lambda a, b: [
            (changes(a) > 0).sum() > 10,
            (changes(a.trained(2000))[-20:] > 0.1).any(),
        ],
        "What does one row cost?": lambda a, b: [p(a) == p(a, hours=2) < 0.5],
        "Take one step": lambda a, b: [0.05 < a.trained(1).weights[1] < a.weights[1]],
        "Tame the bouncing": lambda a, b: [(changes(a) > 0.01).sum() >= 2, loss(a) > 1],
    },
    "thresholds": {
        "Two ways to be wrong": lambda a, b: [
            a.metrics.accuracy > 0.9,
            0.4 <= a.metrics.confusion.recall < 0.6,
        ],
        "A useless test": lambda a, b: [
            not b.metrics.predictions.any(),
            a.metrics.accuracy - 0.05 < b.metrics.accuracy == b.metrics.baseline,
        ],
        "Catch more": lambda a, b: [
            b.metrics.confusion.fn < a.metrics.confusion.fn,
            b.metrics.accuracy < a.metrics.accuracy,
            cost(b) < cost(a),
            loss(a) == loss(b),
        ],
        "Can you trust an alarm?": lambda a, b: [
            b.metrics.confusion.precision > a.metrics.confusion.precision,
            b.metrics.confusion.precision > play(a, "/threshold 0.5").metrics.confusion.precision,
            play(a, "/threshold 0.7").metrics.confusion.precision  # "it can dip on the way"
            < play(a, "/threshold 0.5").metrics.confusion.precision,
            b.metrics.confusion.recall < 0.5 < a.metrics.confusion.recall,
        ],
        "Every threshold at once": lambda a, b: [
            play(a, "/threshold 0.9").metrics.auc == a.metrics.auc
        ],
        "Work out the precision": lambda a, b: [a.metrics.confusion.fp > 0],
        "A point on the ROC curve": lambda a, b: [a.metrics.confusion.fp > 0],
        "Design a screening test": lambda a, b: [b.metrics.confusion.fp > a.metrics.confusion.fp],
    },
    "overfitting": {
        "Hide some rows": lambda a, b: [a.data.test is None, b.test_metrics.rows == b.metrics.rows],
        "A simple model": lambda a, b: [abs(loss(b) - held_out_loss(b)) < 0.05],
        "Many more terms": lambda a, b: [
            len(a.data.features) == 2,
            len(b.data.features) == 4 * 4 - 1 and "x^3:y^3" in b.data.names,
            loss(a) == approx(loss(b)),
        ],
        "A better fit": lambda a, b: [
            b.fit.method == "maximum-likelihood",
            loss(b) < loss(a),
            held_out_loss(a) < math.log(2) < held_out_loss(b),
        ],
        "Make large weights cost": lambda a, b: [
            np.abs(a.weights).max() > 100 * np.abs(b.weights).max(),
            loss(b) > loss(a),
            held_out_loss(b) == approx(held_out_loss(play(a, "/features x, y", "/fit")), abs=0.03),
        ],
        "A larger penalty": lambda a, b: [
            np.abs(expit(b.metrics.scores) - 0.5).max() < 0.15,
            min(loss(b), held_out_loss(b)) > 0.6,
        ],
        "Read the right score": lambda a, b: [abs(held_out_loss(b) / loss(b) - 1) > 0.01],
        "Find a good penalty": lambda a, b: [
            min(loss(a), held_out_loss(a)) > 0.6,
            all(held_out_loss(play(a, f"/fit l2:{l2}")) < 0.6 for l2 in (5, 20)),
        ],
    },
}
