"""The mode in which each student lowers the log-loss by hand."""
