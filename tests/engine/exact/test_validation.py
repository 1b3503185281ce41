from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.model_selection import cross_validate as their_validation
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bot.actions import play
from engine.errors import Refusal
from engine.exact.rivals import compare
from engine.exact.validation import cross_validate, deal_folds
from engine.metrics import Metrics
from engine.session import PastFit
from tests.engine.exact.test_cautions import penguins
from tests.support.fitting import counted, named, random_problem, session_on
from tests.support.study import studied, study


def after(session, *models):
    """Fit each of these terms, or `terms | options of /fit`, and remember them as a room does."""
    past = ()
    for terms, _, options in (model.partition(" | ") for model in models):
        session = play(session, f"/features terms:{terms}", f"/fit {options}")
        past = (PastFit(session.data.recipe, session.fit), *past)
    return replace(session, past_fits=past)


def losses_of_separate_fits(columns, y, folds):
    losses = []
    for inside in (folds == fold for fold in range(folds.max() + 1)):
        fitted = play(session_on({n: v[~inside] for n, v in columns.items()}, y[~inside]), "/fit")
        design = fitted.data.design_at({n: v[inside] * 1.0 for n, v in columns.items()})
        losses.append(Metrics(design @ fitted.weights, y[inside], 0.5).log_loss)
    return losses


def pairs_of(contest):
    place = contest.rivals.index
    return {(place(n.smaller), place(n.larger)) for n in contest.nestings if place(n.smaller)}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l2", [0, 8])
@pytest.mark.parametrize("scale", [True, False])
def test_folds_and_scores_are_scikit_learns_with_scaling_inside_each_fold(classes, l2, scale):
    x, y = random_problem(np.random.default_rng(classes), 143, 3, classes)
    y, x[0, 0] = classes - 1 - y, 25  # so the spread of one fold's training rows is far less
    x *= [1, 1000, 0.01]
    session = play(session_on(named(x), y, standardize=scale), f"/fit l2:{l2}")
    ours = cross_validate(session, deal_folds(y, 7))
    model = LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cg", tol=1e-10)
    theirs = their_validation(
        make_pipeline(StandardScaler(), model),
        x,
        y,
        cv=StratifiedKFold(10, shuffle=True, random_state=7),
        scoring=["neg_log_loss", "accuracy", *(["roc_auc"] if classes == 2 else [])],
    )
    assert ours.losses == pytest.approx(-theirs["test_neg_log_loss"], rel=1e-5)
    assert ours.accuracies == pytest.approx(theirs["test_accuracy"])
    assert ours.aucs == (pytest.approx(theirs["test_roc_auc"]) if classes == 2 else None)


@pytest.mark.parametrize("rare", [[1, 1, 1, 1], [1, 1, 1, 0], [1], []], ids=str)
def test_each_fold_gets_the_fit_that_its_rows_alone_would(rare):
    """A rare switch separates all the rows, or one fold's, or is absent from one fold's."""
    x, y = random_problem(np.random.default_rng(0), 80, 1)
    y[2 : 2 + len(rare)] = rare
    columns = {"x": x[:, 0], "copy": 2 * x[:, 0], "on": np.isin(range(80), range(2, 2 + len(rare)))}
    folds = deal_folds(y, 1)
    expected = losses_of_separate_fits(columns, y, folds)
    ours = cross_validate(play(session_on(columns, y), "/fit"), folds)
    assert ours.losses == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_completely_separated_folds_get_their_own_fits_without_asking_again(classes, monkeypatch):
    x, y = random_problem(np.random.default_rng(1), 90, 2, classes, strength=1e6)
    x, y = x[classes:], y[classes:]  # the first rows' labels are not the model's
    columns = named(x) | {"once": np.arange(len(y)) == 50}  # constant without one fold
    folds = deal_folds(y, 1)
    expected = losses_of_separate_fits(columns, y, folds)
    whole = play(session_on(columns, y), "/fit")
    assert whole.fit.separation == "complete"
    monkeypatch.delattr("engine.exact.fit.find_separation")
    assert cross_validate(whole, folds).losses == pytest.approx(expected, rel=1e-4)


def test_a_rare_outcome_makes_fewer_folds_and_a_lone_one_none():
    assert deal_folds(np.array([0] * 30 + [1] * 4), 1).max() == 3
    with pytest.raises(Refusal, match="only one training row"):
        compare(play(session_on({"x": np.arange(9.0)}, np.arange(9) == 4), "/fit"))


def test_aic_and_the_nested_test_are_rs():
    contest = compare(
        after(penguins("island"), "body_mass_g", "bill_length_mm*species, body_mass_g")
    )
    assert [rival.aic for rival in contest.rivals[1:]] == pytest.approx([400.6446397, 175.4184404])
    assert (contest.nestings[-1].chi2, contest.nestings[-1].df) == pytest.approx((235.2261994, 5))


def test_models_are_refitted_on_the_rows_that_all_have_and_never_on_test_rows():
    x, y = random_problem(np.random.default_rng(0), 200, 3)
    x[:30, 1] = np.nan
    start = play(session_on(named(x), y), "/dataset name:current test:x2>1")
    contest = compare(after(start, "x0, x1", "x0"))
    shared = (np.arange(200) >= 30) & (x[:, 2] <= 1)
    theirs = [sm.Logit(y[shared], sm.add_constant(x[shared, :k])).fit(disp=0).aic for k in (2, 1)]
    assert contest.rows == shared.sum()
    assert [rival.aic for rival in contest.rivals[1:]] == pytest.approx(theirs)


def test_nesting_goes_by_what_a_model_can_do_and_not_by_names():
    random = np.random.default_rng(0)
    dose, other = random.integers(1, 5, 300), random.normal(size=300)
    start = session_on({"dose": dose, "other": other}, random.random(300) < dose / 6)
    contest = compare(after(start, "log(dose)", "dose>2", "dose, other", "C(dose)"))
    assert pairs_of(contest) == {(1, 4), (2, 4)}


def test_terms_with_no_effect_at_all_are_not_taken_for_nested():
    cells = {(a, b, c): (5 + 10 * (a ^ b), 20) for a in (0, 1) for b in (0, 1) for c in (0, 1)}
    assert pairs_of(compare(after(counted("a b c", cells), "a", "b, c"))) == set()


def test_only_the_last_four_distinct_fits_of_this_outcome_count():
    x, y = random_problem(np.random.default_rng(0), 100, 3)
    models = "x2", "x0", "x0, x1", "x1", "x1, x0", "x1 | l2:3"
    session = after(session_on(named(x), y), *models)
    stranger = PastFit(replace(session.data.recipe, target="x2"), replace(session.fit, l2=9))
    rivals = compare(replace(session, past_fits=(stranger, *session.past_fits))).rivals
    found = [([term[0].column for term in r.model.terms], r.model.l2) for r in rivals]
    assert found == [([], 0), (["x0"], 0), (["x1"], 0), (["x1", "x0"], 0), (["x1"], 3)]
    assert rivals[-1].aic is None


def test_a_penalised_fit_keeps_its_reference_level_while_the_shared_rows_have_it():
    frame = study(1)
    frame.loc[frame.ward == "c", "pay"] = np.nan
    first = after(studied(frame, "ward"), "ward | l2:50")
    second = play(first, "/features reference:ward=C", "/fit l2:50")
    assert second.fit.log_likelihood != pytest.approx(first.fit.log_likelihood)
    assert compare(second).rivals[-1].fit.log_likelihood == pytest.approx(second.fit.log_likelihood)
    with_gaps = replace(second, past_fits=after(first, "pay").past_fits)
    assert compare(with_gaps).rows == (frame.ward != "c").sum()


def test_a_fit_that_the_rows_no_longer_allow_is_left_out():
    x, y = random_problem(np.random.default_rng(0), 100, 2)
    start = play(session_on(named(x), y), "/dataset name:current where:x0>0")
    past = after(start, "log(x0)", "x1")
    contest = compare(play(past, "/dataset name:current where:none", "/fit"))
    assert (len(contest.rivals), len(contest.skipped), contest.rows) == (2, 1, 100)
