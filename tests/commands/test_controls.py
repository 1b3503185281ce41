from bot.app import TOPICS


def test_no_two_handlers_share_a_control():
    names = [m.control for topic in TOPICS for m in vars(topic).values() if hasattr(m, "control")]
    assert sorted(names) == sorted(set(names))
