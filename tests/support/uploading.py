"""Reads a file and answers its questions as /upload does, without Discord."""

import csv
import io
import math

import pytest

from bot.tables.choosing import choose
from bot.tables.packing import unpack
from bot.tables.questions import Hints, Unclear
from bot.tables.reader import read_packed
from engine.recipe import Recipe


def csv_of(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    return file.getvalue()


def read(content, hints=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return unpack(read_packed(content, "data.csv", hints or Hints(**options)))


def upload(content, target, features=None, hints=None, **options):
    table = read(content, (hints or Hints(**options)).for_target(target))
    return choose(table, Recipe(upload=1), target, features, None)


def question(content, target, features):
    with pytest.raises(Unclear) as raised:
        upload(content, target, features)
    return raised.value.question


def answered(content, target, features, label):
    """Press the first button whose label starts so. No second question may follow."""
    answers = question(content, target, features).answers
    pressed = [answer for answer in answers if answer.label.startswith(label)]
    assert pressed, answers
    return upload(content, target, features, pressed[0].hints)


def cells(column):
    """Return a column's labels or numbers, with None for a gap."""
    return [
        None if math.isnan(value) else column.label(value) if column.is_text else value
        for value in column.values.tolist()
    ]
