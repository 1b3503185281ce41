"""`logitbot backup`: a consistent copy of the database, which the bot may be using."""

import contextlib
import sqlite3
from pathlib import Path

from bot.config import StartupError


def back_up(database: Path, copy: Path) -> None:
    if not database.is_file():
        raise StartupError(f"There is no database at {database}. Set LOGITBOT_DB to the bot's.")
    try:
        copy.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        raise StartupError(f"{copy} exists already. Give the copy a new name.") from None
    except OSError as error:
        raise StartupError(f"Cannot write {copy} ({error}). Choose another folder.") from None
    try:
        with contextlib.closing(sqlite3.connect(database)) as connection:
            connection.execute("VACUUM INTO ?", [str(copy.resolve())])
    except sqlite3.Error as error:
        copy.unlink()  # half a backup is worse than none
        raise StartupError(f"Cannot copy {database} to {copy} ({error}).") from None
