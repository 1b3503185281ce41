"""Moving a model by hand or by training, and choosing what it learns from."""
