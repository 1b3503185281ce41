import itertools
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from engine.exact.fit import exact_fit
from engine.terms import term_name
from tests.support.fitting import session_on

RANDOM = np.random.default_rng(0)
COLUMNS = {
    "a": RANDOM.choice(["p", "q"], 600),
    "b": RANDOM.choice(["r", "s", "t"], 600),
    "c": RANDOM.choice(["u", "v"], 600),
    "x": RANDOM.normal(size=600),
    "z": RANDOM.normal(size=600),
}
Y = RANDOM.integers(2, size=600)
TERMS = [":".join(parts) for size in (1, 2, 3) for parts in itertools.combinations(COLUMNS, size)]
FORMULAS = [
    *["a, a:b", "a:b, a", "a:b", "a:x", "a, a:x", "x, a:x", "a:b:c", "a, b, a:b:c", "a:b, a:c"],
    *(", ".join(RANDOM.choice(TERMS, RANDOM.integers(1, 6), replace=False)) for _ in range(80)),
]
AS_R = """
data <- read.csv("data.csv")
for (line in readLines("formulas.txt")) {
  fit <- function(data) glm(as.formula(paste("y ~", gsub(",", "+", line))), binomial, data)
  other <- transform(data, a = relevel(factor(a), "q"), b = relevel(factor(b), "t"),
                     c = relevel(factor(c), "v"))
  cat(sprintf("%.10f", c(deviance(fit(data)), deviance(fit(other)))), names(coef(fit(data))), "\n")
}
"""


def data_for(terms, **references):
    return session_on(COLUMNS, Y, terms, references=tuple(references.items())).data


def deviance(data):
    return -2 * exact_fit(data)[1].log_likelihood


@pytest.mark.parametrize(
    ("terms", "names"),
    [
        ("a*c", "a[q] c[v] a[q]:c[v]"),
        ("a, a:c", "a[q] a[p]:c[v] a[q]:c[v]"),
        ("a:C(c), C(a)", "a[p]:c[v] a[q]:c[v] a[q]"),
        ("a:x", "a[p]:x a[q]:x"),
        ("x, a:x, a:x^2", "x a[q]:x a[p]:x^2 a[q]:x^2"),
        ("a:c", "a[p]:c[u] a[p]:c[v] a[q]:c[u] a[q]:c[v]"),
    ],
)
def test_a_reference_level_has_a_dummy_only_if_no_term_stands_for_it(terms, names):
    assert data_for(terms).names[1:] == names.split()


def test_each_feature_knows_its_term():
    terms = [term_name(feature.term) for feature in data_for("b*x").features]
    assert terms == ["b", "b", "x", "b:x", "b:x"]


@pytest.mark.parametrize("terms", FORMULAS)
def test_a_reference_level_never_changes_the_fit(terms):
    other = data_for(terms, a="q", b="t", c="v")
    assert deviance(other) == pytest.approx(deviance(data_for(terms)), rel=1e-10)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_columns_and_the_deviance_are_rs_wherever_its_own_fit_ignores_the_reference(tmp_path):
    pd.DataFrame(COLUMNS | {"y": Y}).to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "formulas.txt").write_text("\n".join(FORMULAS) + "\n")
    (tmp_path / "fit.R").write_text(AS_R)
    printed = subprocess.check_output(["Rscript", "fit.R"], cwd=tmp_path, text=True)

    def spelled(names):
        return {frozenset(name.replace("[", "").replace("]", "").split(":")) for name in names}

    compared = 0
    for terms, line in zip(FORMULAS, printed.splitlines(), strict=True):
        first, second, _, *names = line.split()
        if float(first) == pytest.approx(float(second), rel=1e-9):
            data = data_for(terms)
            assert deviance(data) == pytest.approx(float(first), rel=1e-8), terms
            assert spelled(data.names[1:]) == spelled(names), terms
            compared += 1
    assert compared > 60
