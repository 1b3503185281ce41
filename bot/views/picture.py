"""What every view returns."""

from dataclasses import dataclass

from bot.plots.chart import Animation, Chart
from bot.wording import shorten

LONGEST_ALT_TEXT = 1024


@dataclass(frozen=True)
class Picture:
    """The alt text is plain. The caption is Discord Markdown, and says what to notice."""

    chart: Chart | Animation
    alt_text: str
    caption: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "alt_text", shorten(self.alt_text, LONGEST_ALT_TEXT))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
