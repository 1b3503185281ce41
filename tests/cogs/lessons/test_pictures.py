"""A step's picture of the model has no band, wherever it is drawn. Other pictures keep theirs."""

from collections import Counter
from dataclasses import replace

import pytest

from bot.actions import play
from bot.cogs.lessons.messages import model_as_it_is
from bot.cogs.lessons.scenes import Player
from bot.cogs.quiz import messages
from bot.cogs.quiz.queries import Poll
from bot.cogs.quiz.writing import own_question
from bot.plots import theme
from bot.plots.chart import Areas
from tests.support.lessons import lesson_from

FITTED = 'setup = ["/dataset hours", "/fit"]\ndo = "/predict 2"\nthen = "There."\n'


def has_band(picture):
    is_drawn = any(isinstance(m, Areas) and m.wash == theme.BAND for m in picture.chart.marks)
    assert is_drawn == ("95% band" in [key.label for key in picture.chart.frame.legend])
    return is_drawn


@pytest.mark.parametrize(("view", "is_banded"), [("model", False), ("effects", True)])
def test_a_step_has_a_band_only_in_the_effects_view(view, is_banded):
    scene = Player().scene(lesson_from(FITTED + f'view = "{view}"'), 0)
    own = model_as_it_is(scene, play(scene.start, "/threshold 0.3"))
    assert has_band(scene.picture) == has_band(own) == is_banded
    assert not has_band(scene.outcome_picture)


@pytest.mark.parametrize(("heading", "is_banded"), [("### Part 1", False), ("", True)])
def test_a_vote_has_a_band_only_outside_a_lesson(heading, is_banded):
    scene = Player().scene(lesson_from(FITTED), 0)
    question = own_question("Where?", "up | down", "A", "/predict 2", scene.start)
    poll = Poll(1, replace(question, heading=heading), scene.start)
    asked, revealed = messages.class_question(poll), messages.reveal(poll, scene.after, [Counter()])
    assert has_band(asked.picture) == has_band(revealed.picture) == is_banded
