"""When homework is due."""

import re
from datetime import UTC, datetime, timedelta, timezone

from engine.errors import Refusal

LAST_ZONE = timezone(timedelta(hours=-12))  # where each day ends last
NO_DUE = "none"

_DUE = re.compile(
    r"""(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)
    (?:[\sT,]+ (?P<hour>\d\d?):(?P<minute>\d\d) (?::(?P<second>\d\d))? \s* (?P<half>[ap]m)?)?
    \s* (?P<zone> Z|UTC|GMT)?
    \s* (?:(?P<sign>[-+]) (?P<hours>\d\d?) (?::?(?P<minutes>[0-5]\d))?)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_HOW = (
    "Write year-month-day, such as 2027-03-15, "
    "or add a time and its UTC offset: 2027-03-15 17:00 +01:00."
)


def read_due(text: str) -> float | None:
    """Return the last moment that is on time, in Unix time.

    A bare date ends when it has ended everywhere. A time without an offset is in UTC.
    """
    if text.strip().casefold() == NO_DUE:
        return None
    if (match := _parsed(text)) is None:
        raise Refusal(f"“{text.strip()[:60]}” is not a date that the bot can be sure of. {_HOW}")
    try:
        return _moment(match).timestamp()
    except ValueError:
        raise Refusal(f"There is no such date or time as “{text.strip()}”. {_HOW}") from None


def assumes_utc(text: str) -> bool:
    match = _parsed(text)
    return bool(match and match["hour"] and _zone(match) is None)


def timestamp(moment: float) -> str:
    """Discord shows this in each reader's own time zone."""
    return f"<t:{moment:.0f}:f> (<t:{moment:.0f}:R>)"


def _parsed(text: str) -> re.Match[str] | None:
    return _DUE.fullmatch(re.sub("[−–‑]", "-", " ".join(text.split())))


def _moment(match: re.Match[str]) -> datetime:
    year, month, day = (int(match[part]) for part in ("year", "month", "day"))
    if not 2000 <= year < 3000:
        raise ValueError(year)
    if match["hour"] is None:
        return datetime(year, month, day, 23, 59, 59, tzinfo=_zone(match) or LAST_ZONE)
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    if half := match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if half.casefold() == "pm" else 0)
    return datetime(year, month, day, hour, minute, second, tzinfo=_zone(match) or UTC)


def _zone(match: re.Match[str]) -> timezone | None:
    if match["sign"] is None:
        return UTC if match["zone"] else None
    offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    if offset > timedelta(hours=14):
        raise ValueError(offset)
    return timezone(-offset if match["sign"] == "-" else offset)
