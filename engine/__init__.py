"""Logistic regression in numpy, with no Discord, clock or global random state.

Read it in this order: `model` (the formulas), `training` (gradient descent), `metrics`, `table`,
`recipe`, `terms`, `features` and `dataset` (from a table to the matrix X), `session` (what a
channel shares), `edits` (changes to its data), and then `exact` (the fit), which has a reading
order of its own. The other files serve these, and each says in its first line what it is for.
"""
