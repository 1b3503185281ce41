"""A class that starts one assignment at once, and the report on a large one."""

import asyncio
from statistics import median

from benchmarks.harness import header, milliseconds, row, running
from tests.support.homework import go_through, marks, set_homework
from tests.support.server import Server

CLASS_SIZE, ACKNOWLEDGED_S = 300, 1
LARGE_CLASS, REPORTED_S = 1000, 2
AT_A_TIME, REPORTS = 20, 5


async def start_together(server: Server) -> None:
    teacher = server.teacher()
    notice = await set_homework(teacher)
    await server.restart()  # so that no variant has been played yet
    calls = [await teacher.classmate().tap(notice, "Start") for _ in range(CLASS_SIZE)]
    assert all(answer.image for answer in await asyncio.gather(*calls))
    assert len(marks(await teacher("/course report"))) == CLASS_SIZE
    slowest = max(call.acknowledged_s for call in calls)
    what = f"{CLASS_SIZE} students press Start at once"
    row(f"{what}: slowest acknowledgement", f"{slowest:.2f}", ACKNOWLEDGED_S)
    row(f"{what}: last picture", f"{max(call.answered_s for call in calls):.2f}", "")


async def large_report(server: Server) -> None:
    """A fifth of the class stops at each step."""
    teacher = server.teacher()
    notice = await set_homework(teacher)
    for first in range(0, LARGE_CLASS, AT_A_TIME):
        await asyncio.gather(
            *(
                go_through(teacher.classmate(), notice, "ABC"[n % 3], str(n), "Age. " * 60, n % 5)
                for n in range(first, first + AT_A_TIME)
            )
        )
    times = [await milliseconds(teacher("/course report")) / 1000 for _ in range(REPORTS)]
    report = await teacher("/course report")
    assert report.image and len(marks(report)) == LARGE_CLASS
    what = f"A report on {LARGE_CLASS:,} students: median / worst of {REPORTS}"
    row(what, f"{median(times):.2f} / {max(times):.2f}", REPORTED_S)


async def main() -> None:
    header("Homework with 20 variants", "Seconds", "Target")
    for part in (start_together, large_report):
        async with running() as server:
            await part(server)


if __name__ == "__main__":
    asyncio.run(main())
