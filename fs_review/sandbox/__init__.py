"""SQL and Python of a model, run under limits."""
