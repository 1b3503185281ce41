"""A class's modes, and each member's sandbox, undo and right to be forgotten."""
