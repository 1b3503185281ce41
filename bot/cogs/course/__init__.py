"""A teacher's own data sets and lessons, set as homework and marked."""
