"""Timings of the real bot and its peers. `make bench` runs them; no test does."""
