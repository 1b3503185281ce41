"""Times /fit beside other libraries: `python -m benchmarks.fit` prints a Markdown table.

Everyone starts from the same raw arrays, runs on one thread, and must return coefficients and
standard errors within 1e-6 of a reference. A peer runs at the loosest tolerance that gets there.
logitbot's time includes checking the table, building X and its z-scores. Times are CPU times.
"""

import statistics
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks.problems import TOLERANCES, problem, uploaded, with_ones
from engine.arrays import Array
from engine.exact.fit import exact_fit
from engine.model import sigmoid

Answer = tuple[Array, Array]  # coefficients and standard errors, the intercept first
Peer = Callable[[Array, Array, float], Answer]

SHAPES = [(20, 1), (200, 2), (10_000, 3), (200_000, 10), (100_000, 50)]
ACCURACY = 1e-6
SEARCH_S = 6.0  # for one peer to reach that accuracy on one problem
ROUNDS = 7
ROUND_S = 0.03


def logitbot(x: Array, y: Array) -> Answer:
    data = uploaded(x, y)
    weights, fit = exact_fit(data)
    return data.scaling.to_data_units(weights), np.array(fit.standard_errors)


def with_errors(design: Array, weights: Array) -> Answer:
    """Add standard errors, in the quickest way, for a library that lacks them or is slow at it."""
    p = sigmoid(design @ weights)
    weighted = design * np.sqrt(p * (1 - p))[:, None]
    return weights, np.sqrt(np.linalg.inv(weighted.T @ weighted).diagonal())


def statsmodels_logit(x: Array, y: Array, tolerance: float) -> Answer:
    result = sm.Logit(y, with_ones(x)).fit(disp=False, tol=tolerance)
    return result.params, result.bse


def scikit_learn(solver: str, x: Array, y: Array, tolerance: float) -> Answer:
    model = LogisticRegression(
        C=np.inf, solver=solver, tol=tolerance, max_iter=500, fit_intercept=False
    )
    design = with_ones(x)
    return with_errors(design, model.fit(design, y).coef_[0])


def glum(x: Array, y: Array, tolerance: float) -> Answer:
    model = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=tolerance)
    model.fit(x, y)
    return with_errors(with_ones(x), np.append(model.intercept_, model.coef_))


PEERS: dict[str, Peer] = {
    "statsmodels": statsmodels_logit,
    "scikit-learn lbfgs": partial(scikit_learn, "lbfgs"),
    "scikit-learn newton-cholesky": partial(scikit_learn, "newton-cholesky"),
    "glum": glum,
}


def accurate(answer: Answer, reference: Answer) -> bool:
    """A coefficient near 0 is judged against its standard error."""
    scale = np.array([np.maximum(np.abs(reference[0]), reference[1]), reference[1]])
    return bool((np.abs(np.subtract(answer, reference)) < ACCURACY * scale).all())


def tuned(peer: Peer, x: Array, y: Array, reference: Answer) -> Callable[[], Answer] | None:
    deadline = time.process_time() + SEARCH_S
    for tolerance in TOLERANCES:
        if accurate(peer(x, y, tolerance), reference):
            return partial(peer, x, y, tolerance)
        if time.process_time() > deadline:
            break
    return None


def seconds_each(run: Callable[[], Answer]) -> float:
    start, calls = time.process_time(), 0
    while not calls or time.process_time() - start < ROUND_S:
        run()
        calls += 1
    return (time.process_time() - start) / calls


def race(rows: int, terms: int, badly_scaled: bool) -> list[str]:
    """Return one row of the table. The contestants take turns, so that noise hits all alike."""
    x, y = problem(rows, terms, badly_scaled)
    reference = statsmodels_logit(x, y, 1e-10)
    ours = partial(logitbot, x, y)
    if not accurate(ours(), reference):
        raise SystemExit(f"logitbot's fit of {rows}×{terms} differs from the reference.")
    entries = {"logitbot": ours} | {n: tuned(p, x, y, reference) for n, p in PEERS.items()}
    runs = {name: run for name, run in entries.items() if run}
    rounds = [{name: seconds_each(run) for name, run in runs.items()} for _ in range(ROUNDS)]
    times = {name: statistics.median(each[name] for each in rounds) for name in runs}
    cells = [f"{times[name] * 1000:,.2f}" if name in times else "inexact" for name in entries]
    lead = min(times[name] for name in PEERS if name in times) / times["logitbot"]
    return [f"{rows:,} × {terms}", "bad" if badly_scaled else "good", *cells, f"{lead:.1f}×"]


def main() -> None:
    heading = ["Rows × terms", "Scaling", "logitbot", *PEERS, "Lead over the fastest"]
    print("Milliseconds for a fit with standard errors. Inexact: it did not reach 1e-6.\n")
    print(f"| {' | '.join(heading)} |\n|---|---|{'--:|' * (len(heading) - 2)}")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for rows, terms in SHAPES:
            for badly_scaled in (False, True):
                print(f"| {' | '.join(race(rows, terms, badly_scaled))} |", flush=True)


if __name__ == "__main__":
    main()
