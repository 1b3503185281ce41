"""Plays every step, and checks what its words claim. Live numbers need no claim; typed ones do."""

import math
import re
import subprocess
import sys

import msgspec
import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from bot.actions import play
from bot.actions.action import Show
from bot.cogs.lessons.lesson import LESSONS, LessonText, build_lesson
from bot.views.catalogue import VIEWS
from engine.exact.inference import estimates
from engine.model import least_squares
from engine.session import Session

STEPS = {(name, step.title): step for name, lesson in LESSONS.items() for step in lesson.steps}
PLAYGROUND = "weights bias threshold train lr probability surface dataset noise seed reset"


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


# For each step, what must hold of the model before (a) and after (b) its command.
CLAIMS = {
    "tour": {
        "Two clouds and a line": lambda a, b: [a.metrics.confusion.fp == a.metrics.errors > 30],
        "Weights turn the slope": lambda a, b: [
            p(b, x=2, y=-2) > max(p(b, x=2, y=2), p(b, x=-2, y=2), p(b, x=-2, y=-2)),
            b.metrics.errors > 50,
        ],
        "The bias slides it": lambda a, b: [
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
    },
    "why-sigmoid": {
        "A line can classify": lambda a, b: [a.metrics.errors == 0, line_misses(a) == []],
        "Two easy cases": lambda a, b: [
            b.metrics.errors == 0,
            (a.weights == b.weights).all(),
            p(b, size=10) > 0.999,
        ],
        "The line is dragged": lambda a, b: [
            a.metrics.errors == 0,
            line_misses(a) == [3],
            np.polyval(np.polyfit(range(6), [0, 0, 0, 1, 1, 1], 1), 10) > 2,
        ],
        "A probability above 1": lambda a, b: [
            len(line_misses(a)) <= a.metrics.errors,
            line(a).max() == approx(1.4043, abs=1e-4),
        ],
        "Squash it afterwards?": lambda a, b: [
            0.4 < expit(line(a).min()) < 0.5,
            line(a).argmin() == a.metrics.scores.argmin(),
        ],
    },
    "log-odds": {
        "Probability has walls": lambda a, b: [
            round(p(b, hours=3), 3) == 0.607,
            round(p(b, hours=3) - p(b), 2) == 0.35,
        ],
        "Odds remove the ceiling": lambda a, b: [round(math.exp(z(b))) == 31],
        "The logarithm removes the floor": lambda a, b: [z(b) == z(b, hours=1) < 0],
        "The model is a line in log-odds": lambda a, b: [
            round(z(a, hours=1), 2) == -2.57,
            z(b) == approx(z(a, hours=1) + 2 * a.weights[1]),
        ],
        "Solve for p": lambda a, b: [
            math.log(p(a, hours=4) / (1 - p(a, hours=4))) == approx(z(a, hours=4))
        ],
        "Run it backwards": lambda a, b: [p(b) == approx(0.9), z(b) == approx(math.log(9))],
    },
    "descent": {
        "The data as arrays": lambda a, b: [not a.weights.any(), p(b) == 0.5],
        "One number for “how wrong”": lambda a, b: [loss(b) > loss(a), b.metrics.predictions.all()],
        "One step, by hand": lambda a, b: [
            not a.weights.any(),
            b.weights[0] == 0 < b.weights[1],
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
        "Too small a step": lambda a, b: [
            50 * a.learning_rate == Session.new().learning_rate,
            (changes(b) < 0).all(),
            loss(b) - 0.401 > loss(a) - loss(b),
        ],
        "Too large a step": lambda a, b: [not a.weights.any(), loss(b) > loss(a)],
        "It never settles": lambda a, b: [
            (changes(a) > 0).sum() > 10,
            (changes(a.trained(2000))[-20:] > 0.1).any(),
        ],
    },
    "thresholds": {
        "Two ways to be wrong": lambda a, b: [
            a.metrics.accuracy > 0.9,
            a.metrics.confusion.recall < 0.6,
        ],
        "The accuracy trap": lambda a, b: [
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
        "Too much of a good thing": lambda a, b: [
            np.abs(expit(b.metrics.scores) - 0.5).max() < 0.15,
            min(loss(b), held_out_loss(b)) > 0.6,
        ],
    },
    "odds-ratios": {
        "Fit it exactly": lambda a, b: [ratio(b) == approx(4.50, abs=0.005)],
        "It multiplies the odds": lambda a, b: [math.exp(z(b) - z(a)) == approx(ratio(a))],
        "Not “times as likely”": lambda a, b: [
            round(p(b) / p(a), 1) == 1.1,
            math.exp(z(b) - z(a)) == approx(ratio(a)),
        ],
        "Per what?": lambda a, b: [estimates(b)[1].step == 0.5, ratio(a) == ratio(b)],
        "How sure are we?": lambda a, b: [
            estimates(a)[1].step == 1,
            np.exp([estimates(a)[1].low, estimates(a)[1].high]) == approx([1.31, 15.44], abs=0.005),
        ],
        "Holding other things fixed": lambda a, b: [
            ratio(b) < 1 < ratio(a),
            ratio(a) == approx(ratio(play(a, "/features mean radius", "/fit"))),
        ],
    },
}


def words(text):
    return len(re.findall(r"[A-Za-z]{2,}|\d[\d.,]*", re.sub(r"```.*?```", "", text, flags=re.S)))


def test_the_lessons_are_in_teaching_order_and_each_ends_with_a_recap():
    assert list(LESSONS) == list(CLAIMS)
    for name, lesson in LESSONS.items():
        assert [step.title for step in lesson.steps[:-1]] == list(CLAIMS[name])
        assert lesson.steps[-1].action is None


def test_the_tour_runs_every_playground_command():
    steps = LESSONS["tour"].steps
    assert 8 <= len(steps) <= 20
    assert {step.action.command for step in steps[:-1]} >= set(PLAYGROUND.split())


@pytest.mark.parametrize("key", STEPS, ids="/".join)
def test_a_step_is_short_true_and_can_be_drawn(key):
    step = STEPS[key]
    start, texts = step.start(), [step.introduction()]
    assert VIEWS[step.view].picture(start).alt_text
    if step.action:
        after = play(start, str(step.action))
        texts.append(step.outcome(after))
        claims = CLAIMS[key[0]][key[1]](start, after)
        assert all(claims), claims
        if isinstance(step.action, Show):
            assert VIEWS[step.action.view].picture(after).alt_text
    for text in texts:
        assert 10 <= words(text) <= 65
        assert "converge" not in text
        assert all(len(row) <= 34 for block in text.split("```")[1::2] for row in block.split("\n"))
        assert set(re.findall(r"`/lesson ([\w-]+)", text)) <= set(LESSONS)


@pytest.mark.parametrize(
    ("lesson", "title", "quotes"),
    [
        ("why-sigmoid", "A line can classify", ["**2.50**", "6 of 6"]),
        ("why-sigmoid", "The line is dragged", ["**3.14**", "7 of 8"]),
        ("why-sigmoid", "A probability above 1", ["**1.40**", "414 right", "412"]),
        ("log-odds", "Run it backwards", ["**2.71 hours**", "hours = 4.17", "1.50·hours − 4.08"]),
        ("descent", "The data as arrays", ["(20, 2)", "(2,)", "(20,)", "0.75 ]  0"]),
        ("descent", "One step, by hand", ["0 − 0.5 × (−0.506) = 0.253"]),
        ("odds-ratios", "How sure are we?", ["4.50 per hour", "1.31 to 15.4", "0.017"]),
        ("odds-ratios", "The sentence for your report", ["4.50", "odds", "associated"]),
    ],
)
def test_live_numbers_are_the_published_ones(lesson, title, quotes):
    step = STEPS[lesson, title]
    text = step.introduction() + (
        step.outcome(play(step.start(), str(step.action))) if step.action else ""
    )
    assert [quote for quote in quotes if quote not in text] == []


def lesson_from(*steps):
    text = 'title = "T"\nabout = "A"\n' + "".join(f'[[step]]\ntitle = "S"\n{s}\n' for s in steps)
    return build_lesson("mine", msgspec.toml.decode(text, type=LessonText))


def test_a_step_carries_on_from_the_changes_before_it_until_a_reset():
    lesson = lesson_from(
        'say = ""\nsetup = ["/lr 1"]\ndo = "/train 2"\nthen = "{before.epoch} to {epoch}"',
        'say = ""\ndo = "/show loss"\nthen = "."',
        'say = ""\nsetup = ["/bias 1"]',
        'say = ""\nsetup = ["/reset", "/seed 2"]',
    )
    first = lesson.steps[0]
    assert first.outcome(first.action.apply(first.start())) == "0 to 2"
    assert [step.script for step in lesson.steps[2:]] == [
        ("/lr 1", "/train 2", "/bias 1"),
        ("/seed 2",),
    ]


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ('sya = ""', "unknown field `sya`"),
        ('say = ""\ndo = "/train 1"', "go together"),
        ('say = ""\ndo = "/train 1"\nthen = "."', "recap"),
    ],
)
def test_a_faulty_lesson_file_names_its_fault(last, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        lesson_from('say = ""', last)


def test_loading_the_content_imports_nothing_heavy():
    code = (
        "import sys, bot.cogs.lessons.lesson, bot.cogs.quiz.writing, bot.cogs.help.glossary;"
        "print(*{'matplotlib', 'pandas', 'scipy', 'discord'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
