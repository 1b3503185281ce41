"""The exact fit: maximum likelihood by Newton's method, and what can be inferred from it."""
