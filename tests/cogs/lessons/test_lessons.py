"""Plays the built-in lessons on every variant, and checks their words and their tasks."""

import math
import re
import subprocess
import sys
from functools import cache
from itertools import combinations, takewhile

import pytest

from bot.cogs.lessons.checker import rehearse
from bot.cogs.lessons.lesson import LESSONS
from bot.cogs.lessons.scenes import Player
from bot.cogs.lessons.spoilers import gives_away
from tests.cogs.lessons.claims import CLAIMS

STEPS = {(name, step.title): step for name, lesson in LESSONS.items() for step in lesson.steps}
NUMBER_TASKS = [key for key, step in STEPS.items() if step.kind == "number"]
PLAYGROUND = "weights bias threshold train lr probability surface dataset noise seed reset"
NUMBER = r"−?\d+(?:,\d{3})*(?:\.\d+)?%?"
PLAYER = Player()


@cache
def scenes(name, title):
    """The step as the class sees it, and then each variant of it."""
    lesson, step = LESSONS[name], STEPS[name, title]
    variants = range(lesson.variants + 1 if step.varies else 1)
    return [PLAYER.scene(lesson, step.index, variant) for variant in variants]


def said(scene):
    return "\n".join([scene.say, *scene.choices, scene.then])


def pictured(scene):
    """The titles, axes and legends of a step's pictures."""
    frames = [picture.chart.frame for picture in (scene.picture, scene.outcome_picture)]
    labels = [part.label for frame in frames for part in (frame.x, frame.y, *frame.legend)]
    return "\n".join([*labels, *(frame.title for frame in frames)])


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_passes_the_checker_with_no_advice(name):
    assert rehearse(LESSONS[name]) == []


def test_the_lessons_are_in_teaching_order_and_each_leads_to_the_next():
    assert list(LESSONS) == list(CLAIMS)
    for name, following in zip(LESSONS, list(LESSONS)[1:], strict=False):
        assert f"`/lesson name:{following}`" in LESSONS[name].steps[-1].text.say


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_asks_for_guesses_and_ends_in_varied_tasks_and_a_recap(name):
    lesson = LESSONS[name]
    assert 2 <= len(lesson.tasks) <= 3 and lesson.variants == 20
    assert [step.title for step in lesson.steps if step.action or step.is_task] == list(
        CLAIMS[name]
    )
    *ending, recap = [step for step in lesson.steps if step.varies]
    assert [step for step in ending if not step.text.written] == lesson.tasks
    assert not recap.action and not recap.takes_answers
    assert sum(step.kind == "guess" for step in lesson.steps) >= 3


def test_the_tour_runs_every_playground_command():
    steps = LESSONS["tour"].steps
    assert {step.action.command for step in steps if step.action} >= set(PLAYGROUND.split())


@pytest.mark.parametrize("key", [(n, title) for n in CLAIMS for title in CLAIMS[n]], ids="/".join)
def test_what_a_step_claims_is_true_on_every_variant(key):
    for variant, scene in enumerate(scenes(*key)):
        claims = CLAIMS[key[0]][key[1]](scene.start, scene.after)
        assert all(claims), (variant, claims)


def test_tables_and_sums_fit_across_a_phone():
    for key in STEPS:
        blocks = said(scenes(*key)[0]).split("```")[1::2]
        assert all(len(row) <= 34 for block in blocks for row in block.split("\n")), key


TAUGHT_IN = {
    "log-loss": ("tour", "How big a step?"),
    "learning rate": ("tour", "How big a step?"),
    "epoch": ("tour", "Let it learn"),
    "threshold": ("tour", "From probability to verdict"),
    "accuracy": ("tour", "Another sample"),
    r"\bterms?\b": ("tour", "The cure: a new term"),
    "midpoint": ("why-sigmoid", "Try a straight line"),
    "least squares": ("why-sigmoid", "Try a straight line"),
    r"\bodds": ("log-odds", "Odds remove the ceiling"),
    "log-odds|logit": ("log-odds", "The logarithm removes the floor"),
    "odds ratio": ("odds-ratios", "The odds ratio"),
    "/fit": ("odds-ratios", "From a table to a model"),
    "interval": ("odds-ratios", "The odds ratio"),
    "reference|category": ("confounding", "Compared with whom?"),
    "adjust|crude": ("confounding", "Compare like with like"),
    "gradient": ("descent", "One step, by hand"),
    "false positive|false negative": ("thresholds", "Two ways to be wrong"),
    "recall": ("thresholds", "Catch more"),
    "precision": ("thresholds", "Can you trust an alarm?"),
    r"\bROC\b|\bAUC\b": ("thresholds", "Every threshold at once"),
    "holdout|test set": ("overfitting", "Hide some rows"),
    "overfit": ("overfitting", "A better fit"),
    "penalty": ("overfitting", "Make large weights cost"),
    "p-value|deviance|likelihood|converge|revision|z-score|band": None,
}


@pytest.mark.parametrize("term", TAUGHT_IN)
def test_no_step_says_or_pictures_a_term_before_the_one_that_teaches_it(term):
    texts = {key: re.sub(r"`/lesson .*?`", "", said(scenes(*key)[0])) for key in STEPS}
    first = next((key for key, text in texts.items() if re.search(term, text, re.I)), None)
    assert first == TAUGHT_IN[term]
    for key in takewhile(lambda key: key != first, STEPS):
        assert not re.search(term, pictured(scenes(*key)[0]), re.I), key


@pytest.mark.parametrize("key", NUMBER_TASKS, ids="/".join)
def test_neither_a_neighbours_answer_nor_an_earlier_figure_is_a_good_bet(key):
    dealt = scenes(*key)[1:]
    shared = [b.key.judge(a.figure).is_right for a, b in combinations(dealt, 2)]
    assert sum(shared) < 0.3 * len(shared)
    earlier = [said(scenes(*other)[0]) for other, step in STEPS.items() if not step.varies]
    for figure in set(re.findall(NUMBER, " ".join(earlier))):
        assert sum(scene.key.judge(figure).is_right for scene in dealt) < len(dealt) / 2, figure


@pytest.mark.parametrize("name", LESSONS)
def test_no_step_shows_the_answer_to_another_steps_task(name):
    lesson = LESSONS[name]
    for task in lesson.tasks:
        for other in lesson.steps:
            if other.varies and other is not task and (other.index > task.index or not task.goal):
                pairs = zip(scenes(name, task.title), scenes(name, other.title), strict=True)
                shown = [gives_away(asked, seen.say, seen.start) for asked, seen in pairs]
                assert not any(shown), (task.title, other.title)


# From the numbers in a task's own words, rounded as it asks.
BY_HAND = {
    "Use the sigmoid": lambda _, z, *rest: f"{1 / (1 + math.exp(-z)):.3f}",
    "From p to the odds": lambda _, hours, p: f"{p / (1 - p):.2f}",
    "From hours to log-odds": lambda w, b, hours: f"{w * hours - b:.2f}",
    "From p back to hours": lambda _, w, b, *rest: f"{(math.log(1 / 9) + b) / w:.2f}",
    "From a table": lambda _, a, b, c, d: f"{c / d / (a / b):.2f}",
    "From a weight": lambda _, w: f"{math.exp(2 * w):.1f}",
    "What does one row cost?": lambda _, hours, p: f"{-math.log(p):.2f}",
    "Take one step": lambda w, slope, rate: f"{w - rate * slope:.3f}",
    "Work out the precision": lambda _, t, tp, fn, fp, tn: f"{tp / (tp + fp):.1%}",
    "A point on the ROC curve": lambda t, tp, fn, fp, tn: f"{100 * fp / (fp + tn):.1f}",
}


@pytest.mark.parametrize("title", BY_HAND)
def test_a_sum_done_from_the_printed_numbers_is_marked_right(title):
    (key,) = [key for key in NUMBER_TASKS if key[1] == title]
    for scene in scenes(*key):
        printed = [re.sub("[,%]", "", n).replace("−", "-") for n in re.findall(NUMBER, scene.say)]
        assert scene.key.judge(BY_HAND[title](*map(float, printed))).is_right, scene.say


@pytest.mark.parametrize(
    ("lesson", "title", "quotes"),
    [
        ("why-sigmoid", "Try a straight line", ["**2.50**", "6 of 6"]),
        ("why-sigmoid", "Refit them both", ["**3.14**", "7 of 8"]),
        ("why-sigmoid", "How likely is it?", ["569 breast tumours"]),
        ("log-odds", "Run it backwards", ["**2.71 hours**", "hours = 4.17", "1.50·hours − 4.08"]),
        ("odds-ratios", "Two groups, two outcomes", ["admitted rejected", "female 557 1,278"]),
        ("odds-ratios", "How sure are we?", ["4.50 per hour", "1.31 to 15.4"]),
        ("confounding", "Compare like with like", ["**0.905**", "0.772 to 1.06"]),
        ("descent", "The data as arrays", ["(20, 2)", "(2,)", "(20,)", "0.75 ] 0"]),
        ("descent", "One step, by hand", ["0 − 0.5 × (−0.506) = 0.253"]),
    ],
)
def test_live_numbers_are_the_published_ones(lesson, title, quotes):
    text = " ".join(said(scenes(lesson, title)[0]).split())
    assert [quote for quote in quotes if quote not in text] == []


def test_loading_the_content_imports_nothing_heavy():
    code = (
        "import sys, bot.cogs.lessons.lesson, bot.cogs.quiz.writing, bot.cogs.help.glossary;"
        "print(*{'matplotlib', 'pandas', 'scipy', 'discord'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
