from unittest.mock import Mock

from bot.actions.dials import Bias
from bot.replies.model_reply import NO_PICTURE, describe, picture_of
from engine.session import Session


def test_a_picture_that_cannot_be_planned_is_tried_once_and_the_numbers_still_go(monkeypatch):
    monkeypatch.setattr(Bias, "picture", plan := Mock(side_effect=ValueError))
    action, before = Bias(2), Session.new()
    after = action.apply(before)
    reply = describe(action, before, after, picture=picture_of(action, before, after))
    assert plan.call_count == 1 and NO_PICTURE in reply.text and "Log-loss" in reply.text
