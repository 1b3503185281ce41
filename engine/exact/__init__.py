"""The exact fit: maximum likelihood by Newton's method, and what can be inferred from it.

Read `newton` first (the method, in one loop), then `likelihood` (what it minimises), `inference`
(intervals and p-values) and `contrast` (odds ratios). `fit` and `conclusions` put /fit together,
and `result` is their record. The rest can wait:

    what to compare     steps, comparisons, surfaces
    checks and tests    cautions, checks, curvature, diagnosis, refits
    other views         crude, counted, curves, marginal, validation, rivals
    awkward data        basis, separation, penalties, quasi_newton, profiles
    saving time         shortcut, warm_start, head_start
"""
