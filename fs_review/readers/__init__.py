"""Readers of users' files. Each fills the model that the generator fills."""

from pathlib import Path

from fs_review.tieout.model import Statements


def read_statements(*paths: Path) -> Statements:
    """One filing, from its documents. Raises InputError, naming the file and the cause."""
    from fs_review.readers.xbrl.filing import read_filing

    return read_filing(paths)
