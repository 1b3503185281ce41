"""Numbered SQL scripts, applied in order to bring a database up to date."""
