import numpy as np
import pytest

from bot.actions import play
from engine.errors import Refusal
from engine.event import likely_event
from engine.session import Session
from tests.support.fitting import session_on

PAIRS = (
    "case/control|Case/CONTROL|disease/no disease|Checked/Unchecked|cured/not cured|"
    "smoker/non-smoker|Hispanic/Non_Hispanic|adherent/nonadherent|employed/unemployed|"
    "fraud/legit|sick/well|admitted/rejected|yes/no|Y/N|Ja/Nein|ja/nee|oui/non|Sí/No|si/no|sim/não|"
    "да/нет|tak/nie|evet/hayır|ναι/όχι|はい/いいえ|是/否|예/아니요|نعم/لا|हाँ/नहीं|"
    "pass/fail|dead/alive|male/female|treated/control|under/over|well/case|normal/abnormal"
)


@pytest.mark.parametrize("pair", PAIRS.split("|"))
def test_the_event_is_the_one_that_the_words_name_or_else_the_last(pair):
    event, other = pair.split("/")
    assert likely_event(*sorted([event, other], key=str.casefold)) == event


@pytest.fixture
def study():
    """As a recipe stored with no choice has it: 10 cases and 20 controls, modelling control."""
    exposed = [1] * 7 + [0] * 3 + [1] * 5 + [0] * 15
    columns = {"exposed": exposed, "ill": ["ill", "not ill", "not ill"] * 10}
    return session_on(columns, ["case"] * 10 + ["control"] * 20, "exposed")


def test_a_recipe_with_no_choice_keeps_modelling_the_last_label(study):
    for line in ("/target", "/target y", "/features exposed, ill", "/dataset current exclude:1"):
        assert play(study, line).data.outcome == "control"


def test_a_new_target_gets_its_event_written_down(study):
    assert play(study, "/target ill").data.recipe.positive == "ill"
    fitted = play(study, "/target ill", "/target y", "/fit")
    assert fitted.data.outcome == "case"
    assert np.exp(fitted.coefficients[1]) == pytest.approx(7 * 15 / (3 * 5))


@pytest.mark.parametrize("line", ["/target", "/target ill", "/target positive:NOT ILL"])
def test_a_chosen_outcome_stays_with_its_fit(study, line):
    chosen = play(study, "/target ill positive:not ill", "/fit")
    assert play(chosen, line) is chosen


def test_swapping_a_fitted_outcome_turns_the_odds_ratio_over(study):
    fitted = play(study, "/fit l2:2 about:exposed")
    swapped = play(fitted, "/target positive:case")
    np.testing.assert_allclose(swapped.coefficients, -fitted.coefficients)
    assert (swapped.fit.l2, swapped.fit.about) == (2, "exposed")


def test_only_naming_the_column_goes_back_to_softmax():
    gentoo = play(Session.new(), "/dataset penguins", "/target positive:Gentoo")
    assert play(gentoo, "/target").data.outcome == "Gentoo"
    assert play(gentoo, "/target species").data.is_softmax


def test_another_reference_class_is_the_same_model_and_the_same_fit():
    fitted = play(Session.new(), "/dataset penguins", "/features bill_length_mm", "/fit")
    moved = play(fitted, "/features reference:species=gentoo")
    assert moved.data.classes == moved.data.outcomes == ("Gentoo", "Adelie", "Chinstrap")
    assert np.bincount(moved.data.train.labels).tolist() == [123, 151, 68]
    chinstrap, gentoo = fitted.coefficients.T
    for session in (moved, play(moved, "/fit")):
        np.testing.assert_allclose(session.coefficients.T, [-gentoo, chinstrap - gentoo], 1e-6)
    assert play(moved, "/features sex").data.classes[0] == "Gentoo"
    assert play(moved, "/target island").data.classes[0] == "Biscoe"


def test_two_classes_have_no_reference_class_to_choose(study):
    with pytest.raises(Refusal, match="/target"):
        play(study, "/features reference:y=case")
