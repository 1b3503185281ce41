"""The kinds of quiz question. Each sets up an experiment, runs it, and reports what happened.

Their words are in ../content, under the function's name.
"""

from bot.cogs.quiz.topics import bias, odds, threshold, training, weights, xor

KINDS = {
    "threshold": threshold.KINDS,
    "weights": weights.KINDS,
    "bias": bias.KINDS,
    "training": training.KINDS,
    "xor": xor.KINDS,
    "odds": odds.KINDS,
}
