"""The last picture of each slow view, so that "Details" or a classmate does not repeat its fits."""

import time
from collections.abc import Callable
from dataclasses import fields
from weakref import WeakKeyDictionary

import msgspec

from bot.views.picture import Picture
from bot.workers.deadline import TIME_LIMIT_S, deadline
from engine.dataset import Dataset
from engine.session import Session

Draw = Callable[[Session], Picture]

_recent: WeakKeyDictionary[Dataset, dict[Draw, tuple[bytes, Picture]]] = WeakKeyDictionary()


def drawn_once(draw: Draw, session: Session) -> Picture:
    known, state = _recent.setdefault(session.data, {}), _all_but_the_data(session)
    if (last := known.get(draw)) and last[0] == state:
        return last[1]
    picture = draw(session)
    if deadline() - time.monotonic() > TIME_LIMIT_S / 2:  # a hurried view leaves things out
        known[draw] = state, picture
    return picture


def _all_but_the_data(session: Session) -> bytes:
    parts = [getattr(session, field.name) for field in fields(session) if field.name != "data"]
    return msgspec.msgpack.encode(parts, enc_hook=lambda array: array.tolist())
