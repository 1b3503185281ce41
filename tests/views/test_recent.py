import contextvars
import gc
import weakref
from dataclasses import replace

from bot.actions import play
from bot.views.catalogue import VIEWS
from bot.workers.deadline import TIME_LIMIT_S, start_clock
from engine.session import PastFit
from tests.support.clinic import clinic


def test_a_slow_view_is_worked_out_again_only_when_something_has_changed():
    first = play(clinic("age"), "/fit")
    session = play(first, "/features age, stay", "/fit")
    draw = VIEWS["compare"].picture
    picture = draw(session)
    assert draw(replace(session, weights=session.weights.copy())) is picture
    with_a_past = replace(session, past_fits=(PastFit(first.data.recipe, first.fit),))
    assert draw(with_a_past).alt_text != picture.alt_text
    assert draw(play(session, "/fit l2:50")).alt_text != picture.alt_text


def test_a_view_that_was_short_of_time_is_not_kept():
    session, draw = play(clinic(), "/fit"), VIEWS["checks"].picture

    def hurried():
        start_clock(TIME_LIMIT_S / 3)
        return draw(session)

    assert contextvars.copy_context().run(hurried) is not draw(session)


def test_a_kept_picture_does_not_keep_its_data():
    session = play(clinic(), "/fit")
    for name in ("checks", "compare", "summary"):
        VIEWS[name].picture(session)
    data = weakref.ref(session.data)
    del session
    gc.collect()
    assert data() is None
