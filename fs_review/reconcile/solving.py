"""Worked solutions, for supervised training. A large month is solved from tool output alone."""

import csv
import re
from datetime import date, timedelta
from typing import Any

from fs_review.core.episode import Episode
from fs_review.core.errors import InputError
from fs_review.core.task import Task
from fs_review.reconcile.report import IN_TRANSIT, PAYOUT, Evidence, Report, ReportRow, Total

_BOOK = "(SELECT * FROM ledger UNION ALL SELECT * FROM open_items)"
_STATUS_OF_EACH_ROW = """\
WITH converted AS (
  SELECT s.*, own.payout_currency AS due_currency,
    CAST(round(ifnull(fx.rate, 1) * 1e6) AS INTEGER) * CAST('1e' || paid.decimals AS REAL) AS times,
    CAST('1e' || (6 + own.decimals) AS REAL) AS over,
    ifnull((abs(payout_gross_minor) * basis_points + 5000) / 10000 + fixed_minor, 0) AS due_fee
  FROM settlements AS s
  JOIN currencies AS own USING (currency)
  JOIN currencies AS paid ON paid.currency = own.payout_currency
  LEFT JOIN fees ON (fees.event, fees.currency) = (s.event, s.currency)
  LEFT JOIN fx_rates AS fx
    ON fx.currency = s.currency AND s.settled_on BETWEEN fx.first_day AND fx.last_day),
checked AS MATERIALIZED (
  SELECT *, (CASE WHEN gross_minor < 0 THEN -1 ELSE 1 END)
    * ((abs(gross_minor) * CAST(times AS INTEGER) + CAST(over AS INTEGER) / 2)
      / CAST(over AS INTEGER)) AS due_gross
  FROM converted),
judged AS (
  SELECT b.transaction_id, b.amount_minor, b.currency, group_concat(settlement_id, ' ') AS cited,
    CASE
      WHEN count(settlement_id) = 0
        THEN iif(b.booked_on > '{last_due}', 'in_transit', 'missing_settlement')
      WHEN count(DISTINCT part) < count(*) THEN 'duplicate_settlement'
      WHEN sum(c.currency != b.currency) THEN 'currency_mismatch'
      WHEN sum(gross_minor) != b.amount_minor THEN 'amount_mismatch'
      WHEN sum(payout_currency != due_currency OR payout_gross_minor != due_gross)
        THEN 'fx_mismatch'
      WHEN sum(fee_minor != due_fee OR net_minor != payout_gross_minor - due_fee)
        THEN 'fee_mismatch'
      ELSE 'matched' END AS status
  FROM {book} AS b
  LEFT JOIN checked AS c ON (c.reference, c.event) = (b.reference, b.event)
  GROUP BY b.transaction_id)
"""
_OPEN_ROWS = """\
SELECT transaction_id, status, amount_minor, cited FROM judged WHERE status != 'matched'"""
_TOTALS = """\
SELECT currency, sum(amount_minor) AS expected, sum(amount_minor * (status = 'matched')) AS settled
FROM judged GROUP BY currency"""
_WITHOUT_A_ROW = f"""\
SELECT settlement_id, iif(event LIKE 'chargeback%', 'unrecorded_chargeback', 'orphan_settlement')
  AS type
FROM settlements LEFT JOIN {_BOOK} USING (reference, event)
WHERE transaction_id IS NULL AND event NOT IN ('account_fee', 'reserve_hold', 'reserve_release')"""
_BROKEN_PAYOUTS = """\
WITH gaps AS (
  SELECT payout_id FROM (
    SELECT payout_id, currency, amount_minor AS received FROM bank
    UNION ALL SELECT payout_id, payout_currency, -net_minor FROM settlements)
  WHERE payout_id NOT NULL GROUP BY payout_id, currency HAVING sum(received) != 0)
SELECT payout_id, group_concat(line_id, ' ') AS lines
FROM (SELECT DISTINCT payout_id FROM gaps) LEFT JOIN bank USING (payout_id) GROUP BY payout_id"""


def solve(task: Task, episode: Episode) -> dict[str, Any]:
    if not task.working_tools:
        return task.answer
    if task.identity.id is not None:
        raise InputError("imported books that are read through tools have no worked solution")

    def query(sql: str) -> list[list[str]]:
        _header, *lines, footer = episode.call("query_sheets", {"sql": sql}).text.splitlines()
        assert footer == f"({len(lines)} rows)", footer
        return list(csv.reader(lines))

    episode.call("describe_sheets", {})
    judged = _STATUS_OF_EACH_ROW.format(last_due=_last_day_due(task.prompt), book=_BOOK)
    report = Report([], [], [])
    for name, status, amount, cited in query(judged + _OPEN_ROWS):
        report.rows.append(ReportRow(name, status, None, int(amount)))
        if status != IN_TRANSIT:
            report.exceptions.append(Evidence.of(status, [name], cited.split()))
    for currency, expected, settled in query(judged + _TOTALS):
        report.totals.append(Total(currency, int(expected), int(settled)))
    for name, kind in query(_WITHOUT_A_ROW):
        report.exceptions.append(Evidence.of(kind, [], [name]))
    for name, lines in query(_BROKEN_PAYOUTS):
        report.exceptions.append(Evidence.of(PAYOUT, [], [name, *lines.split()]))
    return report.to_json()


def explain(task: Task) -> str:
    """The workings come from the matching rules. In a large month, the queries are the workings."""
    return "" if task.working_tools else task.workings()


def _last_day_due(prompt: str) -> date:
    """The last booking date that is due by the as-of date, from the prompt as an agent reads it."""
    terms = re.search(r"as-of date is (\S{10}).*?T\+(\d+).*?holidays: ([^\n]*)", prompt, re.DOTALL)
    assert terms is not None
    day, days_left = date.fromisoformat(terms[1]), int(terms[2])
    while days_left:
        days_left -= day.weekday() < 5 and day.isoformat() not in terms[3]
        day -= timedelta(1)
    return day
