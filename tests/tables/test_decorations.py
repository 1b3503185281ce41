"""However an export decorates a table, the model is that of the clean table."""

import itertools
import os
import random
from collections import Counter

import numpy as np
import pytest

from bot.tables.questions import Hints, Unclear
from tests.support.uploading import csv_of, upload

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))
HEADER = ["name", "group", "score", "trust", "passed"]
FEATURES = "group, score, trust"
TRUE_ANSWERS = ("Yes", "It means")


def clean_rows(rng):
    groups = rng.choice([["art", "law", "maths"], ["day", "night"], ["Average", "Good", "Poor"]])
    rows = [
        [
            f"P{n}",
            rng.choice(groups),
            rng.randint(0, 20),
            n % 5 + 1,
            int(n % 2 or rng.random() < 0.2),
        ]
        for n in range(rng.randint(24, 90))
    ]
    rng.shuffle(rows)
    return rows


# Each of these takes the cases, and returns them written another way, or with rows to be dropped.


def namesakes(rows, rng):
    for row, name in zip(rng.sample([*rows[:2], *rows[-2:]], 2), ["Min", "Max"], strict=True):
        row[0] = name


def scores_out_of(rows, rng):
    for row in rows:
        row[2] = f"{row[2]} / 20"


def single_quotes(rows, rng):
    for row in rows:
        row[1] = f"'{row[1]}'"


def shouting(rows, rng):
    row = rng.choice(rows)
    row[1] = row[1].upper()


def outcome_in_words(rows, rng):
    words = rng.choice([("", "x"), ("no", "yes"), ("'-1'", "'1'"), ("", "1")])
    for row in rows:
        row[4] = words[row[4]]
    if "yes" in words and rng.random() < 0.5:
        next(row for row in rows if row[4] == "yes")[4] = "yess"


def gaps(rows, rng):
    gap = rng.choice(["NULL", ".", "-", "", "NA"])
    for n in range(rng.randint(1, 4)):
        row = [f"G{n}", *rng.choice(rows)[1:]]
        row[rng.randint(1, 3)] = gap
        rows.insert(rng.randint(0, len(rows)), row)


def codes(rows, rng):
    code = rng.choice([9, 99, -77, 999])
    for n in range(rng.randint(2, 5)):
        row = [f"C{n}", *rng.choice(rows)[1:]]
        row[3] = code
        rows.insert(rng.randint(0, len(rows)), row)


# Each of these takes the header and the cases, and adds lines that are no cases.


def second_header(lines, rng):
    words = [["", "Response", "Response", "Response", "Response"]]
    questions = [[f"What is your {name}?" for name in HEADER], [f'{{"Id":"{n}"}}' for n in HEADER]]
    lines[1:1] = rng.choice([words, questions, [["Points Possible", "", 20, 5, 1]]])


def subtotals(lines, rng):
    lines.insert(len(lines) // 2, ["", "First half Total", 214, 61, 11])
    lines.append(["", "Grand Total", 430, 125, 23])


def average(lines, rng):
    lines.append(["Overall average", "", 10.42, 2.97, 0.61])


def unused_columns(lines, rng):
    lines[0] += ["note", "note"]
    for line in rng.sample(lines[4:-3], 4):
        line += ["late", "ill"][: rng.randint(1, 2)]


def title(lines, rng):
    lines[:0] = [["Results of the spring survey"], []]


def settled(text, features):
    hints = Hints()
    for _ in range(4):
        try:
            return upload(text, "passed", features, hints).data
        except Unclear as unclear:
            answers = [a for a in unclear.question.answers if a.label.startswith(TRUE_ANSWERS)]
            assert answers, unclear.question
            hints = hints.merged(answers[0].hints)
    pytest.fail("the questions do not end")


def cases(data):
    return Counter(map(tuple, np.column_stack([data.train.design, data.train.labels]).tolist()))


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_decorated_table_gives_the_cases_of_the_clean_one(seed):
    rng = random.Random(seed)
    rows = clean_rows(rng)
    clean = upload(csv_of([HEADER, *rows]), "passed", FEATURES).data  # and it draws no question
    for decorate in (
        namesakes,
        scores_out_of,
        single_quotes,
        shouting,
        gaps,
        codes,
        outcome_in_words,
    ):
        if rng.random() < 0.35:
            decorate(rows, rng)
    lines = [list(HEADER), *rows]
    for decorate in (second_header, subtotals, average, unused_columns, title):
        if rng.random() < 0.35:
            decorate(lines, rng)
    assert cases(settled(csv_of(lines, rng.choice(",;\t")), FEATURES)) == cases(clean)


@pytest.mark.parametrize("seed", range(ROUNDS // 5))
def test_counts_and_trials_give_the_cases_that_they_stand_for(seed):
    rng = random.Random(seed)
    kinds = list(itertools.product(["day", "night"], rng.sample(range(1, 7), rng.randint(2, 4))))
    sizes = {(*kind, passed): rng.randint(1, 30) for kind in kinds for passed in (0, 1)}
    header = ["group", "trust", "passed"]
    clean = upload(csv_of([header, *Counter(sizes).elements()]), "passed").data
    counts = csv_of([[*header, "people"], *([*kind, n] for kind, n in sizes.items())])
    assert cases(settled(counts, "group, trust")) == cases(clean)
    groups = [[*kind, sizes[*kind, 1], sizes[*kind, 0] + sizes[*kind, 1]] for kind in kinds]
    trials = upload(csv_of([[*header, "sat"], *groups]), "passed", trials="sat").data
    assert cases(trials) == cases(clean)
