"""A class all at once, a large file beside a lesson, and a term's worth of commands in a row."""

import asyncio
import io
import random
from statistics import median

import psutil
import xlsxwriter

from benchmarks.harness import header, milliseconds, row, running
from bot.views.catalogue import VIEWS
from tests.support.customers import Customers
from tests.support.server import Server

CLASS_SIZE = 300
SOAK_COMMANDS = 5_000
CSV_ROWS, WORKBOOK_ROWS = 400_000, 360_000  # about 10 MB each


async def bursts(server: Server) -> None:
    header(
        "300 commands at once", "Slowest acknowledgement (s)", "Last picture (s)", "Bystander (s)"
    )
    for channels in (1, 30):
        rooms = [server.teacher() for _ in range(channels)]
        people = [rooms[n % channels].classmate() for n in range(CLASS_SIZE)]
        calls = [await person.send("/train 1") for person in people]
        bystander = await milliseconds(server.teacher()("/train 1")) / 1000
        for answer in await asyncio.gather(*calls):
            assert answer.image, answer.text
        slowest = max(call.acknowledged_s for call in calls)
        last = max(call.answered_s for call in calls)
        row(f"{channels} channel(s)", f"{slowest:.2f}", f"{last:.2f}", f"{bystander:.2f}")


def as_workbook(rows: int) -> tuple[str, bytes]:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_numbers": True}) as workbook:
        sheet = workbook.add_worksheet()
        for number, line in enumerate(Customers(rows).file()[1].decode().splitlines()):
            sheet.write_row(number, 0, line.split(","))
    return "customers.xlsx", file.getvalue()


async def large_files(server: Server) -> None:
    print()
    header("Upload, then /fit", "Both answered (s)", "Bystander (ms, median / worst)")
    for file in (Customers(CSV_ROWS).file(), as_workbook(WORKBOOK_ROWS)):
        await large_file(server, file)
        await server.restart()  # so that the next file also waits for the reader to start
    print()


async def large_file(server: Server, file: tuple[str, bytes]) -> None:
    student, bystander = server.teacher(), server.teacher()

    async def upload_and_fit() -> None:
        assert (await student("/upload target:bought", file=file)).image
        assert (await student("/fit")).image

    work = asyncio.create_task(milliseconds(upload_and_fit()))
    waits = []
    while not work.done():
        waits.append(await milliseconds(bystander("/train 1")))
        await asyncio.sleep(0.05)
    name = f"{file[0].split('.')[-1]}, {len(file[1]) / 1e6:.1f} MB"
    row(name, f"{work.result() / 1000:.1f}", f"{median(waits):.0f} / {max(waits):.0f}")


def any_command() -> str:
    return random.choice(
        [
            f"/weights {random.uniform(-5, 5)} {random.uniform(-5, 5)}",
            f"/train {random.randint(1, 200)}",
            f"/threshold {random.random()}",
            f"/noise {random.random()}",
            f"/seed {random.randint(1, 99)}",
            f"/show {random.choice(list(VIEWS))}",
            f"/dataset {random.choice(['overlap', 'xor', 'rings', 'imbalanced'])}",
            "/surface",
            "/undo",
        ]
    )


async def soak(server: Server) -> None:
    header("Commands so far", "Median reply (ms)", "Memory, all processes (MB)", "Database (MB)")
    teacher, bot = server.teacher(), psutil.Process(server.process.pid)
    for done in range(1000, SOAK_COMMANDS + 1, 1000):
        times = [await milliseconds(teacher.classmate()(any_command())) for _ in range(1000)]
        server.discord.forget_messages()
        if done in (1000, 2000, SOAK_COMMANDS):
            memory = sum(process.memory_info().rss for process in [bot, *bot.children()]) / 1e6
            size = server.database.stat().st_size / 1e6
            row(f"{done:,}", f"{median(times):.1f}", f"{memory:.0f}", f"{size:.1f}")


async def main() -> None:
    for part in (bursts, large_files, soak):
        async with running() as server:
            await part(server)


if __name__ == "__main__":
    asyncio.run(main())
