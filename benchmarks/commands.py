"""Every command, view and button through the real bot, on small and large data.

Each column starts a new bot, so a cell's first figure is that command's first call in its life.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable
from statistics import median

import numpy as np

from benchmarks.harness import header, milliseconds, row, running
from bot.views.catalogue import VIEWS
from tests.support.loopback import Message
from tests.support.people import Person
from tests.support.server import Server

ROUNDS = 6
DATA = ["clouds", "cancer", "digits", 1000, 200_000]
POINTS = {"clouds": "x=0.5, y=0.5", "cancer": "0.1"}
PIXELS = ", ".join(f"pixel_{r}_{c}=8" for r in range(8) for c in range(8))


def fresh_file(rows: int) -> tuple[str, bytes]:
    random = np.random.default_rng()  # unseeded, so that nothing is tuned to these rows
    age, income = random.normal(40, 12, rows), random.lognormal(10, 0.5, rows)
    group = random.choice(["north", "south", "east", "west"], rows)
    bought = random.logistic(size=rows) < (age - 40) / 15 + (group == "east") - income / 50_000
    records = zip(age, income, group, bought, strict=True)
    lines = (f"{a:.1f},{i:.2f},{g},{'yes' if y else 'no'}" for a, i, g, y in records)
    return "customers.csv", "\n".join(["age,income,region,bought", *lines]).encode()


class Stopwatch:
    """Times each step that is answered, and marks those that do not suit the data."""

    def __init__(self, teacher: Person) -> None:
        self.teacher = teacher
        self.times: dict[str, list[float]] = defaultdict(list)

    async def time(self, name: str, work: Awaitable[Message], pictured: bool = True) -> Message:
        task = asyncio.ensure_future(work)
        elapsed = await milliseconds(task)
        answer = task.result()
        assert "went wrong" not in answer.text and "Still fitting" not in answer.text, name
        self.times[name] += [elapsed] if answer.image or not pictured else []
        return answer

    async def command(self, line: str, name: str = "", pictured: bool = True) -> Message:
        return await self.time(name or line.split()[0], self.teacher(line), pictured)

    async def button(
        self, on: Message, label: str, who: Person | None = None, pictured: bool = True
    ) -> Message:
        return await self.time(f"“{label}”", (who or self.teacher).press(on, label), pictured)


async def load(watch: Stopwatch, data: str | int) -> None:
    teacher = watch.teacher
    if isinstance(data, str):
        await watch.command(f"/dataset {data.replace('clouds', 'overlap')} holdout:0.2")
        return
    await teacher("/forget true")  # keeps the uploads within the quota
    file = fresh_file(data)
    menu = await watch.time("/upload, no target", teacher("/upload", file=file), pictured=False)
    await watch.button(await watch.time("target menu", teacher.choose(menu, "bought")), "Fit")
    asked = await watch.time("/upload", teacher("/upload target:bought share:true", file=file))
    await watch.button(asked, "Share with the class")
    await watch.command("/dataset current holdout:0.2")


async def model_commands(watch: Stopwatch, data: str | int, turn: int) -> None:
    value = 0.3 + turn / 20
    point = PIXELS if data == "digits" else POINTS.get(data, "age=30, income=20000, region=east")
    for command in ("weights", "bias", "threshold", "lr", "noise"):
        await watch.command(f"/{command} {value}")
    for line in [f"/seed {turn + 2}", f"/probability {value} 1", f"/predict {point}"]:
        await watch.command(line)
    for line in ["/train 200 animate:true", "/train 1", "/train 200", "/train 5 batch:32"]:
        await watch.command(line, line)
    await watch.command("/surface true")
    await watch.teacher("/surface false")
    await watch.command("/fit")
    for view in VIEWS:
        await watch.command(f"/show {view}", f"/show {view}", view not in ("data", "history"))
    for line in ["/export", "/help log-loss", "/class open", "/forget"]:
        await watch.command(line, pictured=False)
    terms = {"clouds": "x*y", "cancer": "mean area, worst texture", "digits": "pixel_3_3*pixel_4_4"}
    for line in [f"/features {terms.get(data, 'age*income')}", "/target positive:1"]:
        line = line.replace(":1", ":no") if isinstance(data, int) else line
        if (await watch.command(line)).image:
            await watch.command("/undo")


async def buttons(watch: Stopwatch) -> None:
    teacher, student = watch.teacher, watch.teacher.classmate()
    shown = await teacher("/show data")
    await watch.button(shown, "More rows", pictured=False)
    await watch.time("view menu", teacher.choose(shown, "confusion"))
    own = await watch.button(shown, "Try it myself", student)
    for label in ("Train 1", "Train 10", "Undo"):
        await watch.button(shown, label)
    await watch.button(await student("/show"), "Copy class model", student)
    await watch.button(own, "Rejoin class", student, pictured=False)
    await watch.time("/sandbox", student("/sandbox"))


async def teaching(watch: Stopwatch) -> None:
    student = watch.teacher.classmate()
    question = await watch.command("/quiz")
    await watch.button(question, "A", student, pictured=False)
    await watch.button(question, "Revote", pictured=False)
    await watch.button(question, "Reveal")
    practice = await watch.time("practice answer", student.press(await student("/quiz"), "A"))
    await watch.button(practice, "Another question", student)
    step = await watch.time("/lesson", student("/lesson tour"))
    for label in ("A", "Next", "Back"):
        await watch.button(step, label, student)
    await watch.button(await student("/show"), "Continue lesson", student)
    await watch.button(step, "Leave", student, pictured=False)
    opening = await watch.command("/class challenge", "challenge start")
    if opening.image:
        await watch.button(await watch.button(opening, "Start", student), "Submit", student, False)
        results = await watch.command("/class open", "challenge results")
        await watch.button(results, "My rank", student, pictured=False)
    await watch.command("/reset")


async def column(server: Server, data: str | int) -> dict[str, list[float]]:
    watch = Stopwatch(server.teacher())
    for turn in range(ROUNDS):
        await load(watch, data)
        await model_commands(watch, data, turn)
        await buttons(watch)
        await teaching(watch)
    return watch.times


async def main() -> None:
    columns = []
    for data in DATA:
        async with running() as server:
            columns.append(await column(server, data))
    print("Milliseconds, as first call / median of later calls. A dash: does not suit the data.\n")
    header("Step", *(data if isinstance(data, str) else f"{data:,} rows" for data in DATA))
    for name in dict.fromkeys(name for times in columns for name in times):
        cells = (times.get(name, []) for times in columns)
        row(name, *(f"{t[0]:,.0f} / {median(t[1:]):,.0f}" if t[1:] else "–" for t in cells))


if __name__ == "__main__":
    asyncio.run(main())
