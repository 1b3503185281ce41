"""Settings, from the environment or a .env file in the current folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values

MAX_WORKERS = 64
LEAST_MEMORY_MB = 1000


class StartupError(Exception):
    """A reason why the program cannot go on, in one line that names the fix."""


@dataclass(frozen=True)
class Settings:
    database: Path
    token: str = field(default="", repr=False)
    guild_id: int | None = None
    workers: int = 2
    memory_mb: int = 1500

    @classmethod
    def load(cls) -> "Settings":
        try:
            values = {**dotenv_values(".env", encoding="utf-8-sig"), **os.environ}
        except (OSError, UnicodeError) as error:
            raise StartupError(f"Cannot read .env: save it as UTF-8 text ({error}).") from None

        def text(name: str) -> str:
            return (values.get(name) or "").strip()

        def whole(name: str, most: int, meaning: str, least: int = 1) -> int | None:
            if not text(name):
                return None
            if not (text(name).isdecimal() and least <= int(text(name)) <= most):
                raise StartupError(f"{name} must be {meaning}. Correct it, or leave it empty.")
            return int(text(name))

        workers = whole("LOGITBOT_WORKERS", MAX_WORKERS, f"a number from 1 to {MAX_WORKERS}")
        megabytes = f"a number of megabytes, {LEAST_MEMORY_MB} or more"
        memory = whole("LOGITBOT_MEMORY", 10**9, megabytes, LEAST_MEMORY_MB)
        return cls(
            database=Path(text("LOGITBOT_DB") or "logitbot.db").expanduser(),
            token=text("DISCORD_TOKEN"),
            guild_id=whole("DISCORD_GUILD_ID", 2**63 - 1, "a server's numeric ID"),
            workers=workers or cls.workers,
            memory_mb=memory or cls.memory_mb,
        )
