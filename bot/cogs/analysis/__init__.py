"""Fitting a model exactly, looking at it, and taking it away."""
