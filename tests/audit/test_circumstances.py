"""Each circumstance can be derived from the free data. Here it is derived again, in SQL."""

import pytest

from fs_review.audit.faults.circumstances import CIRCUMSTANCES, TRANSFER_CIRCUMSTANCES
from fs_review.audit.faults.groups import Register
from fs_review.audit.tables import entry_from_row
from tests.audit.cases import database, miniature


def list_price(day):
    return (
        f"(SELECT price_minor FROM prices WHERE item = e.item AND first_day <= {day} "
        "ORDER BY first_day DESC LIMIT 1)"
    )


def absent(who, test="e.entered_on BETWEEN first_day AND last_day"):
    return f"EXISTS (SELECT 1 FROM absences WHERE staff = {who} AND {test})"


def days(earlier, later="e.entered_on"):
    return f"(julianday({later}) - julianday({earlier}))"


def previous(column, key):
    return f"lag(e.{column}) OVER by_{key}"


def stocktake(low, high):
    return (
        "EXISTS (SELECT 1 FROM calendar WHERE site = e.site "
        f"AND {days('day')} BETWEEN {low} AND {high})"
    )


def changed(record):
    return (
        f"EXISTS (SELECT 1 FROM record_changes WHERE record = {record} "
        f"AND {days('changed_on')} BETWEEN 0 AND 14)"
    )


def first_of_month(key):
    return f"substr({previous('entered_on', key)}, 1, 7) IS NOT substr(e.entered_on, 1, 7)"


VALUE = f"e.planned_quantity * {list_price('e.ordered_on')}"
PREVIOUS_ITEMS = "group_concat(e.item) OVER (by_party ROWS BETWEEN 10 PRECEDING AND 1 PRECEDING)"
LAST_FIVE = "OVER (by_party ROWS BETWEEN 5 PRECEDING AND 1 PRECEDING)"
IN_SQL = {
    "weekend_batch": "strftime('%w', e.entered_on) IN ('0', '6')",
    "evening_batch": "e.entered_at >= '18'",
    "friday_afternoon": "strftime('%w', e.entered_on) = '5' AND e.entered_at >= '12'",
    "lunch_desk": "e.entered_at BETWEEN '12:00:00' AND '13:29:59'",
    "month_end_close": "e.entered_on >= date(e.entered_on, 'start of month', '1 month', '-4 day')",
    "ordered_at_month_end": (
        "e.ordered_on >= date(e.ordered_on, 'start of month', '1 month', '-5 day')"
    ),
    "after_stocktake": stocktake(1, 7),
    "before_stocktake": stocktake(-5, -1),
    "covering_clerk": "c.site <> e.site",
    "account_clerk_away": absent("p.account_clerk"),
    "back_from_leave": absent("e.clerk", f"{days('last_day')} BETWEEN 1 AND 10"),
    "before_leave": absent("e.clerk", f"{days('first_day')} BETWEEN -10 AND -1"),
    "supervisor_away": absent("c.supervisor"),
    "new_clerk": f"{days('c.hired_on')} < 365",
    "not_account_clerk": "p.account_clerk <> e.clerk",
    "clerks_first_of_day": f"{previous('entered_on', 'clerk')} IS NOT e.entered_on",
    "clerk_switched_site": f"{previous('site', 'clerk')} <> e.site",
    "keyed_in_a_burst": (
        f"{previous('entered_on', 'clerk')} = e.entered_on "
        f"AND unixepoch(e.entered_at) - unixepoch({previous('entered_at', 'clerk')}) <= 1800"
    ),
    "copied_from_previous": f"{previous('party', 'clerk')} = e.party",
    "above_approval_limit": f"{VALUE} >= c.approval_limit_minor",
    "just_below_limit": f"100 * {VALUE} / c.approval_limit_minor BETWEEN 75 AND 99",
    "twice_the_previous": f"e.planned_quantity >= 2 * {previous('planned_quantity', 'party')}",
    "largest_of_late": (
        f"count(*) {LAST_FIVE} = 5 AND e.planned_quantity > max(e.planned_quantity) {LAST_FIVE}"
    ),
    "later_part_delivery": "row_number() OVER by_order_ref > 1",
    "broken_pack": "e.planned_quantity % i.pack_kg",
    "spans_price_change": f"{list_price('e.ordered_on')} <> {list_price('e.entered_on')}",
    "rush_order": f"{days('e.ordered_on')} <= 14",
    "partys_first_of_month": first_of_month("party"),
    "partys_second_of_day": f"{previous('entered_on', 'party')} = e.entered_on",
    "unfamiliar_item": f"NOT instr(coalesce({PREVIOUS_ITEMS}, ''), e.item)",
    "dormant_account": f"{days(previous('entered_on', 'party'))} >= 14",
    "party_record_changed": changed("e.party"),
    "item_record_changed": changed("e.item"),
    "subsidiary": "p.parent IS NOT NULL",
    "new_account": f"{days('p.opened_on')} < 365",
    "parent_of_a_group": "e.party IN (SELECT parent FROM parties)",
    "away_from_home_site": "p.home_site <> e.site",
    "unusual_channel": "p.usual_channel <> e.channel",
    "second_source": "i.main_supplier <> e.party",
    "out_of_state": "p.state IS NOT s.state",
    "items_first_of_month": first_of_month("item"),
    "channel_switched": f"{previous('channel', 'party')} <> e.channel",
}
WINDOWS = ", ".join(
    f"by_{key} AS (PARTITION BY e.{key} ORDER BY e.entered_on, e.entered_at)"
    for key in ("clerk", "party", "item", "order_ref")
)


@pytest.fixture(scope="module")
def books():
    return database(miniature())


def compared(books, circumstance, kind):
    """The positions that SQL finds, and those that the circumstance does."""
    rows = books.execute(
        f"SELECT e.*, {IN_SQL[circumstance.name]} FROM entries e JOIN staff c ON c.staff = e.clerk "
        "JOIN parties p ON p.party = e.party JOIN items i ON i.item = e.item "
        f"JOIN sites s ON s.site = e.site WHERE kind = ? WINDOW {WINDOWS} "
        "ORDER BY e.entered_on, e.entered_at",
        [kind],
    ).fetchall()
    register = Register([entry_from_row(row[:-1]) for row in rows], miniature().engagement.company)
    return [n for n, row in enumerate(rows) if row[-1]], register.members(circumstance)


@pytest.mark.parametrize(
    "circumstance", (*CIRCUMSTANCES, *TRANSFER_CIRCUMSTANCES), ids=lambda each: each.name
)
def test_sql_on_the_free_data_finds_the_same_entries(books, circumstance):
    kind = "purchase" if circumstance.name == "second_source" else "sale"
    in_sql, found = compared(books, circumstance, kind)
    assert found == in_sql
    assert found


def test_transfer_shares_no_circumstance_with_training():
    assert len(CIRCUMSTANCES) >= 30
    assert not set(CIRCUMSTANCES) & set(TRANSFER_CIRCUMSTANCES)
