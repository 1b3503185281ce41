"""A teacher's data set and lesson, and students who do it."""

import csv
import io
import math
import random
from pathlib import Path

WEEK3 = Path(__file__).with_name("week3.toml").read_text()


def clinic(seed=1, rows=200):
    """Smokers are older, and `income` must stay private unless it is shared."""
    chance, lines = random.Random(seed), ["smoker,age,income,back"]
    for row in range(rows):
        smokes = chance.random() < 0.4
        age = round(chance.gauss(60 if smokes else 50, 10))
        back = chance.random() < 1 / (1 + math.exp(5 - 0.08 * age - 0.4 * smokes))
        cells = ["yes" if smokes else "no", age, f"band{row % 3}secret", "yes" if back else "no"]
        lines.append(",".join(map(str, cells)))
    return "clinic.csv", "\n".join(lines).encode()


def week3(old="", new="", name="week3.toml"):
    assert old in WEEK3
    return name, WEEK3.replace(old, new).encode()


async def share(teacher, columns="smoker, age", file=None):
    offer = await teacher("/course add", file=file or clinic(), target="back", columns=columns)
    return await teacher.press(offer, "Share")


async def set_homework(teacher, columns="smoker, age", **options):
    """Return the notice."""
    await share(teacher, columns)
    added = await teacher("/course add", file=week3())
    assert "is added" in added.text, added.text
    return await teacher("/course assign week3", **options)


async def go_through(student, notice, letter="B", number="99", words="Age.", steps=4):
    """Try the first steps of week3, and return the step after them."""
    step = await student.press(notice, "Start")
    for label, typed in [(letter, None), ("Answer", number), ("Check", None), ("Answer", words)][
        :steps
    ]:
        step = await student.press(step, label)
        if typed is not None:
            step = await student.fill(step, typed)
        step = await student.press(step, "Next")
    return step


def marks(report):
    rows = csv.DictReader(io.StringIO(report.files["marks.csv"].decode("utf-8-sig"), newline=""))
    return {(int(row["discord_id"]), row["lesson"]): row for row in rows}
