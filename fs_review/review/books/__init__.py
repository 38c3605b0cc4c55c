"""A company's years, simulated as balanced double-entry postings."""
