"""The exact fit: maximum likelihood by Newton's method, and what can be inferred from it.

Read it in this order: `likelihood` (what is minimised), `newton` (how), `fit` (the whole
procedure), `inference` (errors and intervals). The other modules deal with awkward data.
"""
