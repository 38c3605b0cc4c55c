"""How the booking went wrong: a mechanism, a circumstance and a run of days."""
