from dataclasses import replace

import numpy as np

from engine import edits
from engine.session import Session


def dealt(seed):
    session = edits.with_dataset(Session.new(), "cancer")
    return edits.with_recipe(session, replace(session.data.recipe, sample=seed))


def test_a_sample_is_nine_rows_in_ten_and_outlives_other_edits():
    session = dealt(3)
    rows = session.data.train.rows
    assert len(rows) == 512
    assert not np.array_equal(rows, dealt(4).data.train.rows)
    session = edits.with_terms(session, "mean radius", None, None)
    session = edits.with_target(session, None, "benign")
    assert np.array_equal(session.data.train.rows, rows)
