import numpy as np
import pytest

from bot.actions import play
from engine.dataset import prepare
from engine.recipe import Recipe
from engine.session import Session
from engine.table import Column, Table
from engine.terms import plain_terms

SCRIPTS = {
    "new": [],
    "trained": ["/train 200", "/surface", "/probability 1 -1"],
    "past the limits": ["/lr 3", *["/train 200"] * 5],
    "zero weights": ["/weights 0 0", "/bias 0"],
    "threshold 0": ["/dataset overlap", "/threshold 0", "/lr 0.01"],
    "threshold 1": ["/dataset imbalanced", "/threshold 1", "/lr 1"],
    "no noise": ["/noise 0", "/weights -5 -5"],
    "noisy xor": ["/dataset xor", "/noise 1", "/seed 8"],
    "solved xor": ["/dataset xor holdout:0.3", "/seed 3", "/features x*y", "/train 200"],
    "rings": ["/dataset rings", "/features x^2, y^2", "/train 60", "/threshold 0.3"],
    "hours": ["/dataset hours", "/weights 1.5", "/bias -4"],
    "falling curve": ["/dataset hours", "/weights -1", "/bias 2"],
    "bouncing": ["/dataset hours", "/lr 2"],
    "firth": ["/dataset tumours", "/fit"],
    "cancer": ["/dataset cancer holdout:0.2", "/fit"],
    "penalised": ["/dataset cancer", "/features mean radius*mean texture", "/fit l2:5"],
    "dummies": ["/dataset penguins", "/target positive:Adelie", "/features sex, island", "/fit"],
    "softmax": ["/dataset penguins", "/features year, C(year)", "/fit", "/predict year=2008"],
    "digits": ["/dataset digits", "/train 3"],
}


def upload(rows, *names):
    """A file whose name, columns and labels would all format or ping if left as they are."""
    random = np.random.default_rng(0)
    columns = [Column(name, random.normal(5000, 700, rows)) for name in names]
    outcome = columns[0].values + random.normal(0, 700, rows) > 5000
    target = Column("__won__", outcome.astype(float), ("@everyone", "||{yes}||" + "_" * 200))
    terms = plain_terms(*names)
    recipe = Recipe("@here.csv", upload=1, target=target.name, terms=terms, standardize=True)
    data = prepare(Table((*columns, target)), recipe)
    return Session(data, data.zero_weights()).trained(3)


@pytest.fixture(scope="session")
def states():
    """Every sort of model that a question or a glossary entry may be asked about."""
    found = {name: play(Session.new(), *lines) for name, lines in SCRIPTS.items()}
    found["awkward upload"] = upload(80, "@everyone ||a||", "{loss} `b`")
    found["wide upload"] = upload(80, *(f"{n}@here" + "*" * 200 for n in range(8)))
    found["huge upload"] = upload(100_000, "a")
    return found


@pytest.fixture(scope="session")
def is_inert():
    def check(text):
        return not any(live in text for live in ("@everyone", "@here", "||", "__", "`b`"))

    return check
