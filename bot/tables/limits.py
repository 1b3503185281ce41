"""How large an upload may be. The limits on terms and classes are the engine's."""

from engine.errors import Refusal

MIB = 2**20
MAX_FILE_BYTES = 10 * MIB
MAX_UNPACKED_BYTES = 100 * MIB
MAX_STORED_BYTES = 50 * MIB  # per member
MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
MAX_SHEET_CELLS = 5_000_000  # a workbook's empty cells take memory too
MAX_CELLS = 10_000_000  # of a table that is larger than its file: compressed, or counted
MAX_MARGIN_ROWS = 50  # titles above a table, or notes below it


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(
            f"The file is over the limit of {MAX_FILE_BYTES // MIB} MiB. "
            "Delete the columns that you do not need, or keep a sample of the rows."
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Refusal(
            f"The file is over the limit of {MAX_UNPACKED_BYTES // MIB} MiB once unpacked. "
            "Save just the table that you need as CSV, and upload that."
        )


def check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(f"The table is over the limit of {MAX_ROWS:,} rows. Upload a sample of them.")


def check_columns(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(
            f"The table has {columns:,} columns, over the limit of {MAX_COLUMNS}. "
            "Delete those that you do not need."
        )


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Refusal(
            f"The table has {cells:,} cells, over the limit of {MAX_CELLS:,}. "
            "Delete the columns that you do not need."
        )
