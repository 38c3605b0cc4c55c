"""fs-audit: the books tie and are wrong, and evidence costs hours."""
