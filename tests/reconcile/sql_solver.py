"""Solves a level-5 task from its prompt and `query_sheets`. It imports nothing of the package."""

import csv
from datetime import timedelta

from tests.reconcile.solver import exception, is_undue, read_cut_off

STATUSES = """
WITH book AS (SELECT * FROM ledger UNION ALL SELECT * FROM open_items),
priced AS (
  SELECT s.*, c.payout_currency AS right_currency,
    abs(s.gross_minor) * coalesce(CAST(round(r.rate * 1000000) AS INTEGER), 1000000)
      * CAST('1' || substr('000', 1, p.decimals) AS INTEGER) AS numerator,
    1000000 * CAST('1' || substr('000', 1, c.decimals) AS INTEGER) AS denominator,
    coalesce((abs(s.payout_gross_minor) * f.basis_points + 5000) / 10000 + f.fixed_minor, 0) AS fee
  FROM settlements s
  JOIN currencies c ON c.currency = s.currency
  JOIN currencies p ON p.currency = c.payout_currency
  LEFT JOIN fx_rates r ON r.currency = s.currency AND s.settled_on BETWEEN first_day AND last_day
  LEFT JOIN fees f ON f.event = s.event AND f.currency = s.currency),
settled AS (
  SELECT reference, event, group_concat(settlement_id, ' ') AS ids, sum(gross_minor) AS gross,
    count(*) > count(DISTINCT part) AS repeated, min(currency) AS low, max(currency) AS high,
    max(payout_currency != right_currency OR payout_gross_minor
      != (2 * numerator + denominator) / (2 * denominator) * iif(gross_minor < 0, -1, 1)) AS bad_fx,
    max(fee_minor != fee OR net_minor != payout_gross_minor - fee) AS bad_fee
  FROM priced GROUP BY 1, 2),
statuses AS (
  SELECT transaction_id, amount_minor, currency, ids, gross, CASE
    WHEN ids IS NULL AND booked_on >= '{first_undue}' THEN 'in_transit'
    WHEN ids IS NULL THEN 'missing_settlement'
    WHEN repeated THEN 'duplicate_settlement'
    WHEN low != currency OR high != currency THEN 'currency_mismatch'
    WHEN gross != amount_minor THEN 'amount_mismatch'
    WHEN bad_fx THEN 'fx_mismatch'
    WHEN bad_fee THEN 'fee_mismatch'
    ELSE 'matched' END AS status
  FROM book LEFT JOIN settled USING (reference, event))
"""
UNMATCHED = (
    "SELECT transaction_id, status, amount_minor, ids FROM statuses WHERE status != 'matched'"
)
TOTALS = """
SELECT currency, sum(amount_minor), sum(iif(status = 'matched', gross, 0)) FROM statuses GROUP BY 1
"""
ORPHANS = """
SELECT settlement_id, event FROM settlements s
WHERE event NOT IN ('account_fee', 'reserve_hold', 'reserve_release')
  AND NOT EXISTS (SELECT 1 FROM ledger l WHERE l.reference = s.reference AND l.event = s.event)
  AND NOT EXISTS (SELECT 1 FROM open_items o WHERE o.reference = s.reference AND o.event = s.event)
"""
PAYOUTS = """
SELECT DISTINCT payout_id,
  (SELECT group_concat(line_id, ' ') FROM bank WHERE payout_id = m.payout_id)
FROM (SELECT payout_id, payout_currency AS currency, net_minor AS amount FROM settlements
  UNION ALL SELECT payout_id, currency, -amount_minor FROM bank) m
WHERE payout_id IS NOT NULL GROUP BY payout_id, currency HAVING sum(amount) != 0
"""


def solve(prompt, call):
    """`call(name, arguments)` runs a reading tool and returns its text."""

    def query(sql):
        _, *lines, footer = call("query_sheets", {"sql": sql}).split("\n")
        assert footer == f"({len(lines)} rows)", footer
        return list(csv.reader(lines))

    cut_off = read_cut_off(prompt)
    first_undue = cut_off[0]
    while is_undue(str(first_undue - timedelta(1)), *cut_off):
        first_undue -= timedelta(1)
    statuses = STATUSES.format(first_undue=first_undue)

    rows, exceptions = [], []
    for name, status, amount, ids in query(statuses + UNMATCHED):
        rows.append(
            {
                "transaction_id": name,
                "status": status,
                "settlement_id": None,
                "amount_minor": int(amount),
            }
        )
        if status != "in_transit":
            exceptions.append(exception(status, [name], ids.split()))
    for name, event in query(ORPHANS):
        kind = "unrecorded_chargeback" if event.startswith("chargeback") else "orphan_settlement"
        exceptions.append(exception(kind, [], [name]))
    for payout, lines in query(PAYOUTS):
        exceptions.append(exception("payout_mismatch", [], [payout, *lines.split()]))
    totals = [
        {"currency": code, "expected_minor": int(expected), "settled_minor": int(settled)}
        for code, expected, settled in query(statuses + TOTALS)
    ]
    return {"rows": rows, "totals": totals, "exceptions": exceptions}
