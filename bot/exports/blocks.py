"""What a document is made of. Every string is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.views.picture import Picture


@dataclass(frozen=True)
class Heading:
    text: str
    is_title: bool = False


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class TableLine:
    """One row of a table. An indented one belongs to the last one above it that is not."""

    cells: Sequence[str]
    is_indented: bool = False


@dataclass(frozen=True)
class NumberedTable:
    caption: str
    header: Sequence[str]
    lines: Sequence[TableLine]
    note: str = ""
    labels: int = 1  # how many columns hold words, before those that hold figures

    def without(self, *titles: str) -> "NumberedTable":
        """Leave out the columns that have these headers."""
        kept = [at for at, title in enumerate(self.header) if title not in titles]
        lines = [replace(line, cells=[line.cells[at] for at in kept]) for line in self.lines]
        return replace(self, header=[self.header[at] for at in kept], lines=lines)


@dataclass(frozen=True)
class Figure:
    """A numbered picture."""

    caption: str
    picture: Picture


Block = Heading | Prose | NumberedTable | Figure
