"""How well a fit does as a whole, beside the null model, which has only an intercept."""

from dataclasses import dataclass

import numpy as np

from engine.dataset import Dataset
from engine.exact.result import Fit


@dataclass(frozen=True)
class Summary:
    """Counting weights is only fair without a penalty, so some of these can be None."""

    deviance: float  # -2 × the log-likelihood
    null_deviance: float
    slopes: int  # the likelihood-ratio test's degrees of freedom
    aic: float | None
    likelihood_ratio: float | None  # for Firth's fit, of the penalised likelihoods

    @property
    def mcfadden_r2(self) -> float:
        return 1 - self.deviance / self.null_deviance

    @property
    def p_value(self) -> float | None:
        if self.likelihood_ratio is None:
            return None
        return chi_squared_tail(self.likelihood_ratio, self.slopes)


def summarise(data: Dataset, fit: Fit) -> Summary:
    counts = np.bincount(data.train.labels)
    null = -2 * float(counts @ np.log(counts / counts.sum()))
    deviance, intercepts = -2 * fit.log_likelihood, len(counts) - 1
    slopes = (len(data.features) - len(fit.dropped)) * intercepts
    plain = fit.converged and fit.method == "maximum-likelihood"
    aic = deviance + 2 * (slopes + intercepts) if plain else None
    ratio = max(0.0, null - deviance if plain else 2 * fit.firth_gain)
    is_tested = slopes and fit.standard_errors and fit.method != "l2"
    return Summary(deviance, null, slopes, aic, ratio if is_tested else None)


def chi_squared_tail(value: float, freedom: int) -> float:
    """Return the chance that χ² is above `value`."""
    from scipy.special import chdtrc  # slow to import, and only a fit needs it

    return float(chdtrc(freedom, max(value, 0.0)))
