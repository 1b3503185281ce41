"""Time and peak memory of reading an upload, and of refusing one at each limit.

Run `python -m benchmarks.reading`. Each case runs in a new process, so imports are counted.
"""

import io
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import xlsxwriter

from bot.tables.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES

READ_AND_PREPARE = """
import re, sys
from pathlib import Path
from bot.tables import choosing, packing, questions, reader
from engine.errors import Refusal
from engine.recipe import Recipe
try:
    blob = reader.read_packed(Path(sys.argv[1]).read_bytes(), "upload", questions.Hints())
    table = packing.unpack(blob)
    choosing.choose(table, Recipe(upload=1, standardize=True), "y", sys.argv[2], None)
    print(f"{table.rows:,} rows, stored in {len(blob) / 1e6:.1f} MB")
except Refusal as refusal:
    print(str(refusal).split(". ")[0])
print(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
"""


def survey(rows: int) -> Iterator[list[str | float]]:
    """Yield a header, then rows of eight measurements, a category and an outcome."""
    random = np.random.default_rng(1)
    yield [*"abcdefgh", "group", "y"]
    for row in random.normal(50, 15, (rows, 8)).round(4).tolist():
        yield [*row, ("art", "biology", "coding")[int(row[0]) % 3], int(row[1] * 100) % 2]


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def as_workbook(rows: Iterable[list[str | float]], stray_cell: str = "") -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
        if stray_cell:
            sheet.write(stray_cell, 1)
    return file.getvalue()


def swollen_workbook() -> bytes:
    file = io.BytesIO(as_workbook(survey(9)))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 2 * MAX_UNPACKED_BYTES)
    return file.getvalue()


def levels(rows: int, each: int, classes: int = 2) -> bytes:
    return as_csv([("g", "y"), *((f"g{n % each}", n // each % classes) for n in range(rows))])


CASES: list[tuple[str, Callable[[], bytes], str]] = [
    ("CSV, 1 MB", lambda: as_csv(survey(14_000)), ""),
    ("CSV, 10 MB", lambda: as_csv(survey(140_000)), ""),
    ("xlsx, 1 MB", lambda: as_workbook(survey(14_800)), ""),
    ("xlsx, 10 MB", lambda: as_workbook(survey(148_000)), ""),
    ("File size", lambda: b"1" * (MAX_FILE_BYTES + 1), ""),
    ("Rows", lambda: b"x,y\n" + b"1,0\n2,1\n" * 1_300_000, ""),
    ("Columns", lambda: as_csv([range(1, 502)] * 5_000), ""),
    ("Terms", lambda: levels(500_000, 200), "g"),
    ("Design cells", lambda: levels(500_000, 90), "g"),
    ("Classes", lambda: levels(500_000, 3, classes=21), "g"),
    ("Unpacked size", swollen_workbook, ""),
    ("Far column", lambda: as_workbook(survey(9), "XFD1048576"), ""),
    ("Far cell", lambda: as_workbook(survey(9), "SF900000"), ""),
]


def main() -> None:
    print("| Case | File (MB) | Time (s) | Peak memory (MB) | Result |\n|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        for name, make, features in CASES:
            size = path.write_bytes(make())
            command = [sys.executable, "-c", READ_AND_PREPARE, str(path), features]
            start = time.perf_counter()
            result, peak = subprocess.check_output(command, text=True).splitlines()
            seconds = time.perf_counter() - start
            print(f"| {name} | {size / 1e6:.2f} | {seconds:.2f} | {int(peak) // 1024} | {result} |")


if __name__ == "__main__":
    main()
