"""The exact fit: maximum likelihood by Newton's method, and what can be inferred from it.

Read it in this order: `likelihood` (what is minimised), `newton` (how), `fit` (the whole
procedure), `inference` (errors and intervals), `contrast` (each column's odds ratios) and
`conclusions` (tests and cautions). The other modules serve these, or deal with awkward data.
"""
