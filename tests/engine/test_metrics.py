import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

from engine.metrics import Metrics


@pytest.fixture(params=range(8))
def judged(request):
    """Scores rounded to halves, so that many tie, within a class and across the two."""
    random = np.random.default_rng(request.param)
    labels = (random.random(150) < random.uniform(0.15, 0.85)).astype(np.intp)
    scores = np.round(2 * (random.normal(size=150) + labels)) / 2
    return Metrics(scores, labels, float(random.choice([0.2, 0.5, 0.7])))


def test_counts_and_rates_match_scikit_learn(judged):
    labels, verdicts = judged.labels, expit(judged.scores) >= judged.threshold
    tn, fp, fn, tp = reference.confusion_matrix(labels, verdicts).ravel()
    assert judged.confusion == (tp, fp, tn, fn)
    assert judged.errors == fp + fn
    assert judged.accuracy == pytest.approx(reference.accuracy_score(labels, verdicts))
    assert judged.baseline == pytest.approx(max(labels.mean(), 1 - labels.mean()))
    assert judged.confusion.precision == pytest.approx(reference.precision_score(labels, verdicts))
    assert judged.confusion.recall == pytest.approx(reference.recall_score(labels, verdicts))
    assert judged.confusion.false_positive_rate == pytest.approx(verdicts[labels == 0].mean())
    assert judged.log_loss == pytest.approx(reference.log_loss(labels, expit(judged.scores)))


def test_roc_matches_scikit_learn(judged):
    false, true, _ = reference.roc_curve(judged.labels, judged.scores, drop_intermediate=False)
    np.testing.assert_allclose(judged.roc(), (false, true))
    assert len(false) == len(set(judged.scores)) + 1
    assert judged.auc == pytest.approx(reference.roc_auc_score(judged.labels, judged.scores))


def test_precision_recall_matches_scikit_learn(judged):
    precision, recall, _ = reference.precision_recall_curve(judged.labels, judged.scores)
    np.testing.assert_allclose(judged.precision_recall(), (precision[-2::-1], recall[-2::-1]))
    expected = reference.average_precision_score(judged.labels, judged.scores)
    assert judged.average_precision == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_calibration_of_a_rare_event_matches_scikit_learns_quantile_bins(seed):
    random = np.random.default_rng(seed)
    scores = random.normal(-4.5, 1, 2000)
    labels = (random.random(2000) < expit(scores)).astype(np.intp)
    observed, predicted = calibration_curve(labels, expit(scores), n_bins=10, strategy="quantile")
    *points, sizes = Metrics(scores, labels, 0.5).calibration()
    np.testing.assert_allclose(points, (predicted, observed))
    assert sizes.tolist() == [200] * 10


@pytest.mark.parametrize("low", [5, 50, 95])
def test_calibration_neither_splits_equal_scores_nor_merges_two_groups(low):
    scores = np.repeat([-1.0, 2.0], [low, 100 - low])
    predicted, observed, sizes = Metrics(scores, (scores > 0).astype(np.intp), 0.5).calibration()
    np.testing.assert_allclose(predicted, expit([-1, 2]))
    assert (observed.tolist(), sizes.tolist()) == ([0, 1], [low, 100 - low])


def test_three_classes_match_scikit_learn():
    random = np.random.default_rng(0)
    scores, labels = random.normal(size=(60, 2)), random.integers(3, size=60)
    verdicts = np.column_stack([np.zeros(60), scores]).argmax(axis=1)
    judged = Metrics(scores, labels, 0.9)
    assert (judged.matrix == reference.confusion_matrix(labels, verdicts)).all()
    assert judged.accuracy == pytest.approx(reference.accuracy_score(labels, verdicts))


def test_equal_scores_know_nothing():
    judged = Metrics(np.zeros(4), np.array([0, 1, 1, 1]), 1.0)
    assert (judged.auc, judged.confusion.precision, judged.separates) == (0.5, None, False)


def test_separation_is_judged_at_zero_whatever_the_threshold():
    labels = np.array([0, 1])
    assert Metrics(np.array([-0.1, 0.1]), labels, 0.9).separates
    assert not Metrics(np.array([1.0, 3.0]), labels, 0.9).separates
