from datetime import datetime

import pytest

from bot.cogs.course.due import assumes_utc, read_due
from engine.errors import Refusal


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("2027-03-15", "2027-03-16 11:59:59"),
        (" 2027-3-5 ", "2027-03-06 11:59:59"),
        ("2027-03-15 +01:00", "2027-03-15 22:59:59"),
        ("2027-03-15 17:00", "2027-03-15 17:00"),
        ("2027-03-15T17:00:30Z", "2027-03-15 17:00:30"),
        ("2027-03-15 17:00+02:00", "2027-03-15 15:00"),
        ("2027-03-15 17:00 -0500", "2027-03-15 22:00"),
        ("2027-03-15 17:00 utc+5:30", "2027-03-15 11:30"),
        ("2027–03–15 5:00 PM UTC−8", "2027-03-16 01:00"),
        ("2027-03-15 12:15am Z", "2027-03-15 00:15"),
    ],
)
def test_a_due_date_is_read(typed, utc):
    assert read_due(typed) == datetime.fromisoformat(f"{utc}+00:00").timestamp()


@pytest.mark.parametrize(
    "typed",
    [
        *("03/04/2027", "Friday", "", "2027-02-30", "2027-03-15 25:00", "2027-03-15 17:00 EST"),
        *("2027-03-15 17:00 +30", "0001-01-01", "2027-03-15 17:00pm", "2027-03-151"),
    ],
)
def test_an_unclear_or_impossible_date_is_refused_with_an_example(typed):
    with pytest.raises(Refusal, match="such as 2027-03-15"):
        read_due(typed)


def test_only_a_time_without_an_offset_assumes_utc():
    typed = ["2027-03-15 17:00", "2027-03-15", "2027-03-15 17:00 UTC", "none"]
    assert [assumes_utc(text) for text in typed] == [True, False, False, False]
    assert read_due("None") is None
