"""Whose model a command changes, and how: lock, load, change, commit."""
