"""A user's ledger and settlement file, read into the books that the engine reconciles."""
