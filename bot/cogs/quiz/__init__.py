"""Class questions with hidden votes, and private practice."""
