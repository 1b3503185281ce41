"""Redraw docs/pictures/ and write docs/gallery.md. Run it with `make docs`."""

from pathlib import Path

from bot.actions import parse_command, play
from bot.actions.action import Show
from bot.actions.training import Train
from bot.plots.chart import Animation
from bot.plots.render import render
from bot.views.animation import training_animation
from bot.views.catalogue import VIEWS
from bot.views.model import model_picture
from bot.views.picture import Picture
from engine.session import Session

DOCS = Path(__file__).parent
ACROSS = 3
GALLERY = {
    "plane": ["/weights 2 -1", "/train 10"],
    "surface": ["/surface", "/probability 0.5 0.5", "/weights 2 -1"],
    "xor": ["/dataset xor", "/features x*y", "/train 200"],
    "s-curve": ["/dataset hours", "/fit"],
    "regions": ["/dataset penguins", "/fit"],
    "training": ["/dataset hours", "/train 200 animate:true"],
    "loss": ["/dataset overlap holdout:0.3", "/train 200", "/show loss"],
    "landscape": ["/dataset hours", "/lr 1.5", "/train 40", "/show landscape"],
    "epochs": ["/dataset hours", "/train 200", "/show epochs"],
    "sigmoid": ["/threshold 0.8", "/show sigmoid"],
    "linear": ["/dataset tumours-outliers", "/train 200", "/show linear"],
    "confusion": ["/dataset cancer", "/fit", "/show confusion"],
    "roc": ["/dataset hours", "/fit", "/show roc"],
    "precision-recall": ["/dataset imbalanced", "/fit", "/show precision-recall"],
    "calibration": ["/dataset overlap", "/fit", "/show calibration"],
    "odds-ratios": ["/dataset penguins", "/fit", "/show coefficients"],
    "digits": ["/dataset digits", "/train 50", "/show coefficients"],
    "rings": ["/surface", "/dataset rings", "/features x^2, y^2", "/train 200"],
}
INTRODUCTION = """# Gallery

Each picture is what a new channel gets after the commands beneath it.
`make docs` redraws the pictures and this page.
"""


def picture_after(lines: list[str]) -> Picture:
    before, action = play(Session.new(), *lines[:-1]), parse_command(lines[-1])
    if isinstance(action, Show):
        return VIEWS[action.view].picture(before)
    if isinstance(action, Train) and action.animate:
        return training_animation(before, before.descent(action.epochs))
    return model_picture(action.apply(before), before)


def main() -> None:
    (DOCS / "pictures").mkdir(exist_ok=True)
    cells = []
    for name, lines in GALLERY.items():
        picture = picture_after(lines)
        file = f"pictures/{name}.{'gif' if isinstance(picture.chart, Animation) else 'png'}"
        (DOCS / file).write_bytes(render(picture.chart))
        commands = "<br>".join(f"`{line}`" for line in lines)
        cells.append(f"![{picture.alt_text.split('. ')[0]}]({file})<br>{commands}")
    rows = [[""] * ACROSS, ["---"] * ACROSS]
    rows += [cells[start : start + ACROSS] for start in range(0, len(cells), ACROSS)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    (DOCS / "gallery.md").write_text(f"{INTRODUCTION}\n{table}", encoding="utf-8")


if __name__ == "__main__":
    main()
