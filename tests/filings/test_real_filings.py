"""The look-alikes of real filings raise no finding. They are read in place, if they are there."""

from pathlib import Path

import pytest

from fs_review.readers import read_statements
from fs_review.tieout.tie_out import tie_out

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "filings"


@pytest.mark.skipif(not FOLDER.is_dir(), reason="there are no filings beside the checkout")
@pytest.mark.parametrize(
    "name",
    [
        pytest.param("pg-10-k-2025-08-04", id="rounding"),
        pytest.param("amzn-10-k-2025-02-07", id="restricted cash"),
        pytest.param("tsla-10-k-2025-01-30", id="mezzanine equity and a new standard"),
        pytest.param("DOW_10-Q_0001751788-23-000128", id="two registrants"),
        pytest.param("MMM_10-Q_0000066740-23-000058", id="equity in a note"),
    ],
)
def test_look_alike(name):
    report = tie_out(read_statements(FOLDER / f"{name}.htm.gz"))
    assert report.findings == []
    basic = {"unbalanced_balance_sheet", "retained_earnings_mismatch", "cash_mismatch"}
    assert basic <= set(report.checked)
