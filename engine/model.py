"""The formulas of logistic regression.

With n rows and m terms:

    design   X  (n, m + 1)  a column of ones, then one column per term
    weights  w  (m + 1,)    the bias, then one weight per term
    scores   z  (n,)        X @ w, the log-odds of class 1
    labels   y  (n,)        each row's class: 0 or 1

With k > 2 classes (softmax), class 0 is the reference and always scores 0. Each other class has
its own column of weights, so w is (m + 1, k - 1) and z is (n, k - 1).
"""

import math

import numpy as np

from engine.arrays import Array, Indices


def sigmoid(scores: Array | float) -> Array:
    """Return p = 1 / (1 + e^-z), which squeezes any score into the range 0 to 1."""
    # e^-z overflows near z = -710, where p has long been as good as 0.
    return np.asarray(1.0 / (1.0 + np.exp(np.minimum(np.negative(scores), 700.0))))


def logit(probability: float) -> float:
    """Return z = ln(p / (1 - p)), the log-odds. It undoes the sigmoid."""
    if probability in (0, 1):
        return math.inf if probability else -math.inf
    return math.log(probability / (1 - probability))


def log_softmax(scores: Array) -> Array:
    """Return ln p for every class, (n, k), where p = e^z / (the row's sum of e^z)."""
    every = np.zeros((len(scores), scores.shape[1] + 1), order="F")
    every[:, 1:] = scores
    every -= every.max(axis=1, keepdims=True)  # leaves p as it is, and e^z cannot overflow
    return np.asarray(every - np.log(np.exp(every).sum(axis=1, keepdims=True)))


def class_probabilities(scores: Array) -> Array:
    """Return each row's probability of every class, (n, k). Each row sums to 1."""
    return np.exp(log_softmax(scores.reshape(len(scores), -1)))


def log_loss(scores: Array, labels: Indices) -> float:
    """Return the mean of -ln(the probability that the model gave to the row's true class)."""
    if scores.ndim == 2:
        return float(-log_softmax(scores)[np.arange(len(labels)), labels].mean())
    # Work from scores: p rounds to 1 near z = 37, and ln(1 - p) would then be infinite.
    margins = scores * (2 * labels - 1)
    losses = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)
    return float(losses.sum()) / len(losses)


def residuals(scores: Array, labels: Indices) -> Array:
    """Return p - y, shaped like the scores: how far each prediction is above the truth."""
    if scores.ndim == 1:
        return sigmoid(scores) - labels
    truth = labels[:, None] == np.arange(1, scores.shape[1] + 1)
    return np.asarray(class_probabilities(scores)[:, 1:] - truth)


def gradient(design: Array, labels: Indices, weights: Array) -> Array:
    """Return Xᵀ(p - y) / n: how fast the log-loss rises as each weight grows."""
    return design.T @ residuals(design @ weights, labels) / len(labels)


def predict(scores: Array, threshold: float) -> Indices:
    """Return class 1 where p ≥ threshold, or under softmax the likeliest class."""
    if scores.ndim == 2:
        return np.asarray(log_softmax(scores).argmax(axis=1))
    return (scores >= logit(threshold)).astype(np.intp)


def least_squares(design: Array, labels: Indices) -> Array:
    """Return the weights of the straight line through the 0/1 labels, for comparison."""
    return np.asarray(np.linalg.lstsq(design, labels.astype(float))[0])
