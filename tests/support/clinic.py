"""A made-up clinic, with a column of each kind that terms and conditions can read."""

import numpy as np

from tests.support.fitting import session_on


def clinic(terms="age", **settings):
    random = np.random.default_rng(5)
    columns = {
        "year": random.integers(2001, 2007, 300),
        "age": random.integers(18, 80, 300),
        "income": np.exp(random.normal(10, 0.8, 300)).round(),
        "visits": random.poisson(0.9, 300),
        "ward": random.choice(["east", "north", "south"], 300, p=[0.2, 0.5, 0.3]).tolist(),
        "sex": random.choice([1, 2], 300, p=[0.4, 0.6]),
        "stay": random.gamma(3, 1.2, 300).round(1),
    }
    scores = 0.03 * (columns["age"] - 50) + (columns["visits"] > 0) - 0.5
    scores += 0.6 * (np.log(columns["income"]) - 10)
    return session_on(columns, scores > random.logistic(size=300), terms, **settings)
