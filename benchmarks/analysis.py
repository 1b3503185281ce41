"""Times a whole analysis beside statsmodels and scikit-learn: `python -m benchmarks.analysis`.

Both sides start from the same raw arrays, run on one thread, and must agree on every figure.
The peers take their quickest way: Logit rather than GLM, VIF from the fit's covariance, and
whichever scikit-learn solver is faster at the loosest tolerance that agrees. Times are CPU times.
"""

import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.problems import TOLERANCES, problem, uploaded, with_ones
from engine.arrays import Array
from engine.exact.cautions import cooks_distances, inflation, ordinary_root
from engine.exact.conclusions import term_test
from engine.exact.crude import crude_fits
from engine.exact.fit import exact_fit
from engine.exact.refits import Refits
from engine.exact.validation import FOLDS, cross_validate, deal_folds
from engine.session import Session

STAGES = ("fit", "term tests", "crude fits", "VIF", "influence", "10 folds")
SHAPES = [(200, 3), (200, 10), (2_000, 10), (20_000, 10), (200_000, 3), (200_000, 10)]
SEED = 1
ACCURACY = 1e-5  # as a share of a stage's largest figure
ROUNDS, ROUND_S = 5, 0.1

Analysis = Callable[[], Iterator[object]]  # it yields each stage's figures


def logitbot(x: Array, y: Array) -> Iterator[object]:
    data = uploaded(x, y)
    session = Session(data, data.zero_weights()).with_weights(*exact_fit(data))
    refits = Refits(session)
    yield [session.coefficients, session.fit.standard_errors]
    yield [term_test(refits, term).chi2 for term in data.recipe.terms]
    yield [crude.weights[0].coefficient for crude in crude_fits(session)]
    root = ordinary_root(session)
    yield [gvif for gvif, _ in inflation(session, root, data.columns).values()]
    yield cooks_distances(session, root)
    validation = cross_validate(session, deal_folds(data.train.labels, SEED))
    yield [validation.log_loss, validation.auc]


def peers(x: Array, y: Array, solver: str, tolerance: float) -> Iterator[object]:
    def logit(columns: Array, start: Array | None = None):
        return sm.Logit(y, columns, check_rank=False).fit(start, disp=False, tol=1e-5)

    design = with_ones(x)
    whole, slopes = logit(design), range(1, design.shape[1])
    yield [whole.params, whole.bse]
    yield [2 * (whole.llf - logit(np.delete(design, at, axis=1)).llf) for at in slopes]
    yield [logit(design[:, [0, at]]).params[1] for at in slopes]
    covariance = whole.cov_params()[1:, 1:]
    yield covariance.diagonal() * np.linalg.inv(covariance).diagonal()
    p = whole.predict()
    leverage = p * (1 - p) * np.vecdot(design @ whole.cov_params(), design)
    yield whole.resid_pearson**2 * leverage / ((1 - leverage) ** 2 * design.shape[1])
    yield validated(x, y, solver, tolerance)


def validated(x: Array, y: Array, solver: str, tolerance: float) -> Array:
    scores = []
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=SEED).split(x, y):
        scaler = StandardScaler()
        model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=500)
        model.fit(scaler.fit_transform(x[train]), y[train])
        p = model.predict_proba(scaler.transform(x[test]))[:, 1]
        scores.append([log_loss(y[test], p), roc_auc_score(y[test], p)])
    return np.mean(scores, axis=0)


def agree(ours: object, theirs: object) -> bool:
    return bool(np.abs(np.subtract(ours, theirs)).max() < ACCURACY * np.abs(theirs).max())


def tuned(x: Array, y: Array, figures: object) -> Analysis:
    """Return the peers, with the quickest solver and tolerance that give these figures."""
    found = []
    for solver in ("lbfgs", "newton-cholesky"):
        for tolerance in TOLERANCES:
            start = time.process_time()
            if agree(figures, validated(x, y, solver, tolerance)):
                found.append((time.process_time() - start, solver, tolerance))
                break
    if not found:
        raise SystemExit("logitbot's cross-validation differs from scikit-learn's.")
    return partial(peers, x, y, *min(found)[1:])


def stage_seconds(analysis: Analysis) -> Array:
    total, runs = np.zeros(len(STAGES)), 0
    while total.sum() < ROUND_S:
        times = [time.process_time(), *(time.process_time() for _ in analysis())]
        total, runs = total + np.diff(times), runs + 1
    return total / runs


def race(rows: int, terms: int) -> list[str]:
    """Return one row of the table. The two sides take turns, so that noise hits both alike."""
    x, y = problem(rows, terms, badly_scaled=False)
    ours = partial(logitbot, x, y)
    figures = list(ours())
    theirs = tuned(x, y, figures[-1])
    for stage, mine, other in zip(STAGES, figures, theirs(), strict=True):
        if not agree(mine, other):
            raise SystemExit(f"On {rows}×{terms}, the two sides differ at: {stage}.")
    rounds = np.array([[stage_seconds(ours), stage_seconds(theirs)] for _ in range(ROUNDS)]) * 1000
    lead = statistics.median(other.sum() / mine.sum() for mine, other in rounds)
    cells = [f"{mine:,.1f} / {other:,.1f}" for mine, other in np.median(rounds, axis=0).T]
    return [f"{rows:,} × {terms}", *cells, f"{lead:.1f}×"]


def main() -> None:
    print("Milliseconds: logitbot / statsmodels and scikit-learn.\n")
    print(f"| Rows × terms | {' | '.join(STAGES)} | Lead |\n|---|{'--:|' * (len(STAGES) + 1)}")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for rows, terms in SHAPES:
            print(f"| {' | '.join(race(rows, terms))} |", flush=True)


if __name__ == "__main__":
    main()
