"""The expected values are R's: glm on UCBAdmissions, with confint.default."""

import numpy as np
import pytest

from bot.actions import play
from engine.exact.inference import estimates
from engine.session import Session


def fitted(terms):
    return play(Session.new(), "/dataset admissions", f"/features {terms}", "/fit")


def test_the_counts_expand_to_one_row_for_each_applicant():
    data = fitted("sex").data
    assert data.table.names == ["department", "sex", "admitted"]
    assert data.classes == ("rejected", "admitted")
    cells = 2 * data.table["sex"].values + data.table["admitted"].values
    assert np.bincount(cells.astype(int)).tolist() == [1278, 557, 1493, 1198]


@pytest.mark.parametrize(
    ("terms", "name", "expected"),
    [
        ("sex", "sex[male]", [1.8410800, 1.6243832, 2.086685]),
        ("sex, department", "sex[male]", [0.90495497, 0.77234322, 1.06033625]),
        ("sex, department", "department[F]", [0.03664494, 0.02626184, 0.05113317]),
        ("department", "department[C]", [0.29845113, 0.24665272, 0.36112749]),
    ],
)
def test_crude_and_adjusted_odds_ratios(terms, name, expected):
    (found,) = [each for each in estimates(fitted(terms)) if each.name == name]
    assert np.exp([found.coefficient, found.low, found.high]) == pytest.approx(expected, rel=1e-4)
