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
ADMISSIONS = "/dataset name:admissions"
ADELIE = [
    "/dataset name:penguins",
    "/target positive:Adelie",
    "/features terms:flipper_length_mm, sex",
    "/fit",
]
GALLERY = {
    "plane": ["/weights w1:2 w2:-1", "/train epochs:10"],
    "surface": ["/surface", "/probability x:0.5 y:0.5", "/weights w1:2 w2:-1"],
    "xor": ["/dataset name:xor", "/features terms:x*y", "/train epochs:200"],
    "s-curve": ["/dataset name:hours", "/fit"],
    "regions": ["/dataset name:penguins", "/fit"],
    "training": ["/dataset name:hours", "/train epochs:200 animate:true"],
    "loss": ["/dataset name:overlap holdout:0.3", "/train epochs:200", "/show view:loss"],
    "landscape": [
        "/dataset name:hours",
        "/lr value:1.5",
        "/train epochs:40",
        "/show view:landscape",
    ],
    "epochs": ["/dataset name:hours", "/train epochs:200", "/show view:epochs"],
    "sigmoid": ["/threshold value:0.8", "/show view:sigmoid"],
    "linear": ["/dataset name:tumours-outliers", "/train epochs:200", "/show view:linear"],
    "confusion": ["/dataset name:cancer", "/fit", "/show view:confusion"],
    "roc": ["/dataset name:hours", "/fit", "/show view:roc"],
    "precision-recall": ["/dataset name:imbalanced", "/fit", "/show view:precision-recall"],
    "calibration": ["/dataset name:overlap", "/fit", "/show view:calibration"],
    "odds-ratios": ["/dataset name:penguins", "/fit", "/show view:coefficients"],
    "summary": [ADMISSIONS, "/features terms:sex, department", "/show view:summary"],
    "effects": [*ADELIE, "/show view:effects"],
    "checks": [*ADELIE, "/show view:checks"],
    "digits": ["/dataset name:digits", "/train epochs:50", "/show view:coefficients"],
    "rings": ["/surface", "/dataset name:rings", "/features terms:x^2, y^2", "/train epochs:200"],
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
