"""A member's own file: reading it, asking about it, and sharing it with the class."""
