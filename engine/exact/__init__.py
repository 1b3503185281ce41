"""The exact fit: maximum likelihood by Newton's method, and what can be inferred from it.

Read `newton` first (the method, in one loop), then `likelihood` (what it minimises), `inference`
(intervals and p-values) and `contrast` (odds ratios). `fit` and `conclusions` put /fit together.

The rest can wait. It records (`result`), words a comparison (`steps`, `comparisons`), checks
(`cautions`, `diagnosis`, `refits`), saves time (`shortcut`, `head_start`), or copes with collinear
(`basis`) and separated data (`separation`, `penalties`, `quasi_newton`, `profiles`).
"""
