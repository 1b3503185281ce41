"""Every command, view, button, menu and form through the real bot, on small and large data.

Each column starts a new bot, so a cell's first figure is that step's first call in its life.
A step that is refused stops the benchmark, and so does a command or control that none reaches.
"""

import asyncio
from statistics import median

from benchmarks.harness import header, row, running
from tests.support.customers import Customers
from tests.support.line import Line
from tests.support.routes import IN_CLASS, ON_A_TABLE
from tests.support.server import Server
from tests.support.walk import Walk

ROUNDS = 3
TABLES = [Customers(500), Customers(2_000, columns=40), Customers(200_000)]
OVER_THE_LINE = "Over a school's line"


async def go(server: Server, table: Customers | None, rounds: int) -> Walk:
    walk = Walk()
    for _ in range(rounds):
        if table is None:
            for route in IN_CLASS:
                await route(walk, server.teacher())
        else:
            teacher = server.teacher()
            for table_route in ON_A_TABLE:
                await table_route(walk, teacher, table)
    return walk


def cell(seconds: list[float]) -> str:
    if not seconds:
        return "–"
    first, *later = (1000 * time for time in seconds)
    return f"{first:,.0f} / {median(later):,.0f}" if later else f"{first:,.0f}"


def report(columns: dict[str, Walk]) -> None:
    print()
    header("Step", *columns)
    for name in dict.fromkeys(name for walk in columns.values() for name in walk.seconds):
        row(name, *(cell(walk.seconds.get(name, [])) for walk in columns.values()))


async def main() -> None:
    print("Milliseconds, as first call / median of later calls.")
    whole = Walk()
    for tables in ([None], TABLES):
        columns = {}
        for table in tables:
            title = f"{table.rows:,} rows, {table.columns} columns" if table else "Over loopback"
            async with running() as server:
                columns[title] = await go(server, table, ROUNDS)
                whole.visited |= columns[title].visited
                if table is tables[0]:
                    server.discord.line = Line()
                    over_the_line = await go(server, table, rounds=1)
        report(
            columns
            | {OVER_THE_LINE + (f", {tables[0].rows} rows" if tables[0] else ""): over_the_line}
        )
    assert not (missed := whole.unvisited(server.discord)), f"No step reaches {missed}"


if __name__ == "__main__":
    asyncio.run(main())
