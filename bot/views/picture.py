"""What every view returns."""

from dataclasses import dataclass

from bot.plots.chart import Animation, Chart
from bot.wording import escape, shorten

LONGEST_ALT_TEXT, LONGEST_NAME = 1024, 40


@dataclass(frozen=True)
class Picture:
    """The alt text is plain. The caption is Discord Markdown, and says what to notice."""

    chart: Chart | Animation
    alt_text: str
    caption: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "alt_text", shorten(self.alt_text, LONGEST_ALT_TEXT))


def plain(name: str) -> str:
    """Make a name from the data fit into a label or alt text."""
    return shorten(" ".join(name.split()), LONGEST_NAME)


def quoted(name: str) -> str:
    """Make a name from the data fit into a caption."""
    return escape(plain(name))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
