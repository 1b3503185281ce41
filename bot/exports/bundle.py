"""Everything that /export attaches, within Discord's limits."""

import io
import math
import zipfile
from collections.abc import Sequence

from bot.exports.model_json import model_json
from bot.exports.report import Report
from bot.exports.scripts import reproduce_scripts
from bot.exports.sheets import coefficients_csv, data_csv
from bot.workers.timed_fit import completed_in_time
from engine.errors import Refusal
from engine.session import Session

File = tuple[str, bytes]

MOST_FILES = 10
MOST_BYTES = (25 << 20) - 100_000  # a request's limit, less the message that carries the files


def export_files(
    session: Session,
    revision: int,
    size_limit: int,
    report: Report | None = None,
    images: Sequence[bytes | None] = (),
) -> list[File]:
    """Return the files. The data is zipped if all would pass `size_limit`, and split if need be.

    `report` is the session's, and `images` are its pictures.
    """
    session = report.session if report else completed_in_time(session)
    model = ("model.json", model_json(session, revision, report.crude if report else ()))
    header, pieces = data_csv(session)
    fitted = [("coefficients.csv", coefficients_csv(session))] if session.fit else []
    if report:
        from bot.exports.word import word_file  # slow to import, and only this needs it

        fitted.insert(0, ("report.docx", word_file(report.blocks, images)))
    rest = [*fitted, *reproduce_scripts(session, ["data.csv"])]
    others = sum(len(content) for _, content in [model, *rest])
    if others + len(header) + sum(map(len, pieces)) <= size_limit:
        return [model, ("data.csv", b"".join([header, *pieces])), *rest]
    archives = _archives(
        header, pieces, size_limit, MOST_FILES - 1 - len(rest), MOST_BYTES - others
    )
    return [model, *archives, *fitted, *reproduce_scripts(session, [name for name, _ in archives])]


def _archives(
    header: bytes, pieces: list[bytes], size_limit: int, most: int, room: int
) -> list[File]:
    """Deal the rows into as few zip files as will do. Each holds a CSV file with the header."""
    parts = 1
    while True:
        archives = []
        for part in range(parts):
            share = pieces[len(pieces) * part // parts : len(pieces) * (part + 1) // parts]
            archives.append(_zipped("data" if parts == 1 else f"data-{part + 1}", [header, *share]))
        largest = max(len(content) for _, content in archives)
        fits_message = sum(len(content) for _, content in archives) <= room
        if largest <= size_limit and fits_message:
            return archives
        if parts == most or not fits_message:
            raise Refusal(
                "Even compressed, the data is more than Discord takes in one message. "
                "Choose fewer columns with /features, and export again."
            )
        parts = min(most, math.ceil(parts * largest / size_limit))


def _zipped(stem: str, pieces: list[bytes]) -> File:
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(f"{stem}.csv", "w") as file,
    ):
        for piece in pieces:
            file.write(piece)
    return f"{stem}.zip", buffer.getvalue()
