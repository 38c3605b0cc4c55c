"""Scripted auditors. They read the free data and buy evidence, as an agent does."""
