"""A made-up study with every kind of column, as a data frame and as a session."""

import numpy as np
import pandas as pd

from tests.support.fitting import session_on


def study(seed, rows=300):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.normal(50, 12, rows),
            "pay": random.lognormal(10, 1, rows),
            "ward": random.choice(["a", "b", "c"], rows),
            "visits": random.poisson(1, rows).astype(float),
            "dose": random.choice([10.0, 30.0], rows),
        }
    )
    z = (frame.age - 50) / 15 + (frame.ward == "c") + (frame.visits > 0) - frame.dose / 20
    return frame.assign(y=(z > random.logistic(size=rows)).astype(int))


def studied(frame, terms, **settings):
    columns = {name: frame[name].tolist() for name in frame if name != "y"}
    return session_on(columns, frame.y.tolist(), terms, **settings)
