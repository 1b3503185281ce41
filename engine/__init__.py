"""Logistic regression in numpy, with no Discord, clock or global random state.

Read it in this order: `model` (the formulas), `training` (gradient descent), `metrics`,
`dataset` (from a table to the matrix X), `session` (what a channel shares), `exact` (the fit).
"""
