"""Tasks, and drawn books with every awkward feature, for the tests of this folder."""

from functools import cache

from hypothesis import settings
from hypothesis import strategies as st

import fs_review
from fs_review.reconcile.books import Books, LedgerRow, Settlement

QUICK = settings(derandomize=True, deadline=None, database=None, max_examples=150)
EMPTY = {"rows": [], "totals": [], "exceptions": []}


@cache
def task(level, index=0, scoring=None):
    return fs_review.load_task("spreadsheet-ops", f"test-{level}", index, scoring=scoring)


@st.composite
def awkward_books(draw):
    """Few distinct values, so that references, amounts and IDs collide."""

    def rows(kind, names, least):
        events = [""]
        if draw(st.booleans()):
            events = ["payment", "payment", "refund", "chargeback", "account_fee", ""]
        row = st.tuples(
            st.sampled_from(names),
            st.sampled_from(["a", "a", "b", "A", ""]),
            st.sampled_from([100, 100, -100, 99, 0]),
            st.sampled_from(["USD", "USD", "USD", "JPY"]),
            st.sampled_from(events),
        )
        return [kind(*cells) for cells in draw(st.lists(row, min_size=least, max_size=7))]

    return Books(
        rows(LedgerRow, ["1", "2", "1#2", ""], 1), rows(Settlement, ["1", "s", "t", ""], 0)
    )
