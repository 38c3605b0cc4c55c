import pytest

from fs_review.readers import read_statements
from fs_review.tieout.tie_out import tie_out
from tests.filings.writing import Filing


@pytest.fixture
def filing():
    return Filing()


@pytest.fixture
def checked(tmp_path):
    """Write a filing, read it back and tie it out."""
    return lambda filing: tie_out(read_statements(filing.write(tmp_path / "filing.htm")))
