"""Everything that is kept in SQLite, and every query."""
