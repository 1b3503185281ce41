from tests.support.walk import every_control


def test_no_two_handlers_share_a_control():
    names = every_control()
    assert {"act", "clarify"} <= set(names) and sorted(names) == sorted(set(names))
