"""From an uploaded file to typed columns. Only the worker process imports `reader`."""
