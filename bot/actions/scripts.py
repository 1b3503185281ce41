"""Reads the content files, and sets up the models that they talk about."""

from functools import cache
from importlib.resources import files
from typing import TypeVar

import msgspec

from bot.actions import play
from engine.session import Session

Content = TypeVar("Content")


def folder_files(package: str, folder: str) -> dict[str, bytes]:
    """Return each file of a package's folder by name. A prefix such as "1-" only sets the order."""
    return {
        path.name.removesuffix(".toml").lstrip("0123456789").removeprefix("-"): path.read_bytes()
        for path in sorted((files(package) / folder).iterdir(), key=str)
        if path.name.endswith(".toml")
    }


def read_folder(package: str, folder: str, shape: type[Content]) -> dict[str, Content]:
    found = {}
    for name, content in folder_files(package, folder).items():
        try:
            found[name] = msgspec.toml.decode(content, type=shape)
        except msgspec.DecodeError as error:
            raise ValueError(f"{folder}/{name}: {error}") from None
    return found


@cache
def staged(*lines: str) -> Session:
    """Return a new channel's model after these commands. Scripts that start alike share work."""
    return play(staged(*lines[:-1]), lines[-1]) if lines else Session.new()
