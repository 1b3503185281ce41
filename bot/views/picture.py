"""What every view returns."""

from dataclasses import dataclass

from bot.plots.chart import Animation, Chart
from bot.wording import shorten

LONGEST_ALT_TEXT = 1024


@dataclass(frozen=True)
class Picture:
    """The alt text is plain, and the rest is Discord Markdown."""

    chart: Chart | Animation
    alt_text: str
    caption: str = ""  # a few lines under the picture, on what to notice
    details: str = ""  # for "Details": the figures that otherwise only the picture shows

    def __post_init__(self) -> None:
        object.__setattr__(self, "alt_text", shorten(self.alt_text, LONGEST_ALT_TEXT))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
