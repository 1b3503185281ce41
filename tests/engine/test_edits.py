from dataclasses import replace

import numpy as np
import pytest

from bot.actions import play
from engine import edits
from engine.dataset import prepare
from engine.errors import Refusal
from engine.recipe import Recipe, exclusion_command
from engine.session import Session
from engine.table import Column, Table
from engine.terms import plain_terms


def after(*lines):
    return play(Session.new(), *lines)


@pytest.fixture
def upload():
    """A file whose columns have the same names as the clouds', and two more."""
    numbers = np.arange(12.0)
    columns = [Column("x", numbers), Column("y", numbers % 3), Column("class", numbers % 2)]
    columns += [Column("id", numbers, tuple("abcdefghijkl")), Column("late", numbers // 6)]
    recipe = Recipe("own.csv", upload=1, terms=plain_terms("x", "y"), standardize=True)
    return Session(prepare(Table(tuple(columns)), recipe), np.array([0.5, 1, 2]))


@pytest.mark.parametrize("line", ["/dataset xor", "/noise 0.8", "/seed 12"])
def test_other_points_keep_the_weights_and_restart_the_epochs(line):
    before = after("/features x*y", "/train 5", "/probability 1 1")
    changed = play(before, line)
    assert (changed.weights.tolist(), changed.epoch) == (before.weights.tolist(), 0)
    assert changed.query == before.query
    assert not np.array_equal(changed.data.train.design, before.data.train.design)


def test_other_columns_start_from_zero_and_keep_the_settings():
    session = after("/lr 2", "/threshold 0.7", "/seed 9", "/probability 1 1", "/dataset hours")
    assert (session.weights.tolist(), session.query) == ([0, 0], ())
    assert (session.learning_rate, session.threshold, session.data.recipe.seed) == (2, 0.5, 9)


def test_a_holdout_lasts_until_the_next_dataset():
    assert after("/dataset overlap holdout:0.2", "/seed 3", "/features x").data.test
    assert after("/dataset overlap holdout:0.2", "/dataset overlap").data.test is None


def test_the_seed_restarts_fixed_rows_only_if_it_redraws_a_holdout():
    assert after("/dataset cancer", "/train 3", "/seed 5").epoch == 3
    assert after("/dataset cancer holdout:0.2", "/train 3", "/seed 5").epoch == 0


def test_weights_follow_their_terms_and_new_terms_start_at_zero():
    assert after("/features y, x^2, x").weights.tolist() == [0.9, 1.5, 0, -0.5]
    assert after("/features x^2").weights.tolist() == [0, 0]


@pytest.mark.parametrize(("data", "scale"), [("overlap", True), ("penguins", False)])
def test_changing_the_scale_keeps_the_model(data, scale):
    before = after(f"/dataset {data}", "/train 5")
    rescaled = edits.with_terms(before, ", ".join(before.data.columns), None, scale)
    assert not np.allclose(rescaled.weights, before.weights)
    np.testing.assert_allclose(rescaled.metrics.scores, before.metrics.scores)


def test_a_reference_level_stays_while_its_column_does():
    session = after("/dataset penguins", "/features island reference:island=Dream")
    assert play(session, "/features island, sex").data.names[1] == "island[Biscoe]"
    assert play(session, "/features sex", "/features island").data.names[1] == "island[Dream]"


def test_one_class_against_the_rest_starts_from_zero():
    session = after("/dataset penguins", "/train 5", "/target positive:gentoo")
    assert (session.data.classes, session.weights.tolist()) == (("not Gentoo", "Gentoo"), [0, 0, 0])
    assert play(session, "/dataset penguins").data.is_softmax


def test_an_upload_can_be_split_without_losing_its_weights(upload):
    for name in ("current", "OWN.csv"):
        split = play(upload, f"/dataset {name} holdout:0.5")
        assert (split.data.table, len(split.data.test.rows)) == (upload.data.table, 6)
        np.testing.assert_allclose(split.coefficients, upload.coefficients)


def test_a_cloud_takes_nothing_from_an_upload(upload):
    session = play(upload, "/dataset xor")
    assert session.data.recipe == replace(Recipe(), source="xor")
    assert not session.weights.any()


def test_a_new_target_leaves_the_terms(upload):
    session = edits.with_target(upload, "Y", None)
    assert (session.data.names, len(session.data.classes)) == (["Intercept", "x"], 3)


def test_identifiers_are_left_out(upload):
    assert edits.usable_terms("x*id", upload.data.table) == (plain_terms("x"), ["id"])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["/features id"], "differs in every row"),
        (["/features x reference:y=1"], r"Add C\(y\)"),
        (["/features late", "/target late"], "only term"),
        (["/target lat"], "Did you mean “late”"),
        (["/dataset xor", "/target positive:blue"], "is fixed"),
        (["/dataset cancer", "/target mean radius"], "is fixed"),
    ],
)
def test_refusals_name_the_cause(upload, lines, cause):
    with pytest.raises(Refusal, match=cause):
        play(upload, *lines)


def test_the_current_data_keeps_the_option_that_is_not_given():
    both = after("/dataset cancer holdout:0.2", "/dataset current exclude:5")
    for option, holdout, exclude in [
        ("", 0.2, ((5, 5),)),
        ("holdout:0.3", 0.3, ((5, 5),)),
        ("holdout:0", 0, ((5, 5),)),
        ("exclude:9, 7-8", 0.2, ((7, 9),)),
        ("exclude:None", 0.2, ()),
    ]:
        recipe = play(both, f"/dataset current {option}").data.recipe
        assert (recipe.holdout, recipe.exclude) == (holdout, exclude)


def test_advice_to_exclude_a_row_keeps_the_earlier_ones_out():
    session = after("/dataset hours exclude:3, 9")
    advice = exclusion_command(session.data.recipe, [4, 12])
    assert advice == "/dataset name:current exclude:3-4, 9, 12"
    assert set(range(20)) - set(play(session, advice).data.train.rows) == {2, 3, 8, 11}


@pytest.mark.parametrize(
    "line",
    [
        "/dataset current exclude:1-40, 200-290",
        "/features body_mass_g*island, sex",
        "/features reference:island=Torgersen",
        "/features body_mass_g*island, year reference:island=Dream scale:false",
    ],
)
@pytest.mark.parametrize("target", ["/target", "/target positive:Adelie"])
def test_kept_weights_give_the_same_scores_in_the_datas_units(target, line):
    before = after("/dataset penguins", target, "/features body_mass_g*island", "/train 20")
    changed = play(before, line)
    cells = {
        name: before.data.table[name].values[changed.data.train.rows]
        for name in before.data.columns
    }
    expected = before.data.design_at(cells) @ before.weights
    np.testing.assert_allclose(changed.metrics.scores, expected, atol=1e-8)


@pytest.mark.parametrize("line", ["/seed 1", "/noise 0.3", "/dataset current", "/features x, y"])
def test_a_setting_that_is_repeated_keeps_the_run(line):
    assert after("/train 5", line).epoch == 5
