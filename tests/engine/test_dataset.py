from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from engine.catalogue import CATALOGUE, load, starting_recipe
from engine.dataset import prepare
from engine.errors import Refusal
from engine.recipe import Recipe, parse_spans
from engine.table import Column, Table
from engine.terms import parse_terms


def built_in(name, seed=1, **changes):
    return load(replace(starting_recipe(name, 0.3, seed), **changes))


def column(name, values, *levels, doubt=""):
    return Column(name, np.array(values, dtype=float), levels, doubt)


TABLE = Table(
    (
        column("won", [0, 1, 0, 1, 1, 0], "no", "yes"),
        column("a", [1, 2, 3, 4, 5, 6]),
        column("gappy", [1, np.nan, 3, 4, np.nan, 6]),
        column("empty", [np.nan] * 6),
        column("team", [0, 1, 2, 0, 1, 2], "blue", "green", "red"),
        column("same", [0.1] * 6),
        column("height", [1.5, 1.6, 1.7, 1.8, 1.9, 2]),
        column("huge", [1e60, 2, 3, 4, 5, 6]),
        column("odd", [0, 1, 0, 1, 0, 1], "2", "3+", doubt="Is odd a number?"),
    )
)


def made(terms, table=TABLE, target="won", **changes):
    recipe = Recipe("file.csv", 1, target=target, terms=parse_terms(terms, table.names), **changes)
    return prepare(table, recipe)


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_built_in_loads_finite_and_read_only(name):
    data = built_in(name)
    assert np.isfinite(data.train.design).all()
    assert not data.train.design.flags.writeable
    assert set(data.train.labels) == set(range(len(data.classes)))


def test_hours_holds_the_published_rows():
    train = built_in("hours").train
    quarters = [2, 3, 4, 5, 6, 7, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 18, 19, 20, 22]
    assert (4 * train.design[:, 1]).tolist() == quarters
    assert "".join(map(str, train.labels)) == "00000010101010111111"


@pytest.mark.parametrize(
    ("name", "loader", "label"),
    [
        ("cancer", datasets.load_breast_cancer, lambda y: 1 - y),
        ("digits", datasets.load_digits, int),
    ],
)
def test_rows_are_scikit_learns(name, loader, label):
    *columns, target = built_in(name).table.columns
    values, labels = loader(return_X_y=True)
    np.testing.assert_array_equal(np.column_stack([c.values for c in columns]), values)
    assert target.values.tolist() == [label(y) for y in labels]


@pytest.mark.parametrize("holdout", [0.1, 0.2, 0.33, 0.5])
@pytest.mark.parametrize(("name", "rows", "seed"), [("cancer", 569, 42), ("overlap", 200, 7)])
def test_the_holdout_is_scikit_learns_split(name, rows, seed, holdout):
    data = built_in(name, seed, holdout=holdout)
    train, test = train_test_split(np.arange(rows), test_size=holdout, random_state=seed)
    assert (data.train.rows.tolist(), data.test.rows.tolist()) == (sorted(train), sorted(test))


def test_z_scores_come_from_the_training_rows_alone():
    data = built_in("cancer", holdout=0.2)
    raw = data.table["worst concave points"].values[:, None]
    scaler = StandardScaler().fit(raw[data.train.rows])
    for part in (data.train, data.test):
        np.testing.assert_allclose(part.design[:, 1:], scaler.transform(raw[part.rows]))


def test_a_constant_column_has_z_scores_of_zero():
    assert made("same", standardize=True).train.design.tolist() == [[1, 0]] * 6


def test_powers_and_products():
    data = made("a*height, a^2")
    assert data.names == ["Intercept", "a", "height", "a:height", "a^2"]
    assert data.train.design[2] == pytest.approx([1, 3, 1.7, 5.1, 9])


def test_categories_become_dummies_against_the_reference():
    assert made("team").names[1:] == ["team[green]", "team[red]"]
    data = made("team", references=(("team", "RED"),))
    assert data.names[1:] == ["team[blue]", "team[green]"]
    assert data.train.design[:3, 1:].tolist() == [[1, 0], [0, 1], [0, 0]]
    assert made("C(odd)").names[1:] == ["odd[3+]"]


def test_rows_are_dropped_only_for_columns_in_use():
    assert len(made("a").train.rows) == 6
    assert made("gappy").train.rows.tolist() == [0, 2, 3, 5]


def test_excluded_rows_count_from_one():
    assert made("a", exclude=parse_spans("1, 3-4")).train.rows.tolist() == [1, 4, 5]


def test_the_positive_class_is_the_last_unless_chosen():
    assert made("a").classes == ("no", "yes")
    flipped = made("a", positive="No")
    assert (flipped.classes, flipped.train.labels.tolist()) == (("yes", "no"), [1, 0, 1, 0, 0, 1])
    assert made("a", target="team", positive="red").classes == ("not red", "red")
    assert made("a", target="team").zero_weights().shape == (2, 2)


@pytest.mark.parametrize(
    ("terms", "changes", "cause"),
    [
        ("won", {}, "cannot also be a term"),
        ("odd", {}, "Is odd a number"),
        ("empty", {}, "those that miss empty"),
        ("huge^2", {}, "too large"),
        ("team^2", {}, "no powers"),
        ("team", {"references": (("team", "rde"),)}, "Did you mean “red”"),
        ("a", {"positive": "maybe"}, "no outcome of won"),
        ("a", {"target": "height"}, "continuous"),
        ("a", {"target": "same"}, "Only one class"),
        ("a", {"exclude": ((7, 7),)}, "no row 7"),
        ("a", {"exclude": ((1, 6),)}, "every row"),
        ("a", {"exclude": ((2, 2), (4, 5))}, "Only one class"),
        ("a", {"exclude": ((3, 3), (6, 6)), "target": "team"}, "no row with team = red"),
        ("a", {"holdout": 0.1}, "leaves the test rows"),
        ("height", {"holdout": 0.5, "target": "a"}, "leaves the training rows"),
    ],
)
def test_refusals_name_the_cause(terms, changes, cause):
    with pytest.raises(Refusal, match=cause):
        made(terms, **changes)


@pytest.mark.parametrize(
    ("terms", "target", "cause"),
    [
        ("won", "many", "limit of 20 classes"),
        ("C(many)", "won", "200 levels"),
        ("C(some)*won", "other", "at most 100 terms"),
        ("C(some)", "won", "20 million design cells"),
    ],
)
def test_limits(terms, target, cause):
    numbers = np.arange(300_000)
    sizes = {"won": 2, "other": 3, "many": 200, "some": 91}
    table = Table(tuple(column(name, numbers % size) for name, size in sizes.items()))
    with pytest.raises(Refusal, match=cause):
        made(terms, table, target)


@pytest.mark.parametrize("text", ["0", "5-3", "-1", "two", "1.5", "9" * 12])
def test_bad_row_numbers_are_refused(text):
    with pytest.raises(Refusal, match="3, 7-9"):
        parse_spans(text)
