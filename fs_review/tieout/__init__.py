"""A set of financial statements, the checks on it, and the tie-out of a real one."""
