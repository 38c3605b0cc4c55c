"""The score of a report against the key."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from fs_review.core.grade import Grade, f1_scores
from fs_review.reconcile.report import MATCHED, STATUSES, Evidence, Report, ReportRow

WEIGHTS = {"rows": Fraction(65, 100), "totals": Fraction(15, 100), "exceptions": Fraction(20, 100)}
# Bounds on the details, which must stay small whatever was submitted.
_MOST_LISTED = 100
_MOST_CITED = 10
_LONGEST_TEXT = 80


class Key:
    """The right report. With `large`, a ledger row that goes unreported is taken as matched."""

    def __init__(self, report: Report, ids: Iterable[object], *, large: bool) -> None:
        self.large = large
        # As plain tuples, which the garbage collector skips: a server holds many large keys.
        self._rows = {row.transaction_id: tuple(row) for row in report.rows}
        self._asked_for = [row for row in report.rows if not large or row.status != MATCHED]
        self.answer = report._replace(rows=self._asked_for)
        self._ids = frozenset(ids) - {""}

    def grade(self, report: Report, scoring: str) -> Grade:
        rows, row_details = self._grade_rows(report.rows, scoring)
        exceptions, exception_details = self._grade_exceptions(report.exceptions)
        totals = Fraction(sorted(report.totals) == sorted(self.answer.totals))
        if not any(report):
            # A user's books may have nothing to find, but saying nothing is no report of that.
            rows = exceptions = Fraction(0)
        parts = {"rows": rows, "totals": totals, "exceptions": exceptions}
        reward = sum(WEIGHTS[name] * part for name, part in parts.items())
        details = {
            "scoring": scoring,
            "parts": {name: float(part) for name, part in parts.items()},
            "exact": reward == 1,
            **row_details,
            "expected_totals": [total._asdict() for total in self.answer.totals[:_MOST_LISTED]],
            **exception_details,
        }
        return Grade(float(reward), details)

    def _grade_rows(self, rows: list[ReportRow], scoring: str) -> tuple[Fraction, dict[str, Any]]:
        given = {row.transaction_id: row for row in rows}
        uses = Counter(row.transaction_id for row in rows)
        omitted = [row for row in self._asked_for if row.transaction_id not in given]
        wrong = [
            (ReportRow._make(true), row)
            for name, row in sorted(given.items())
            if (true := self._rows.get(name, row)) != row
        ]
        void = None
        if len(given) < len(rows):
            void = "a row is repeated"
        elif any(name not in self._rows for name in given):
            void = "a row is not in the ledger"
        elif omitted and not self.large:
            void = "a row is missing"

        by_status = {} if void else self._f1_by_status(omitted, wrong)
        if void:
            part = Fraction(0)
        elif scoring == "standard":
            part = 1 - Fraction(len(wrong), len(self._rows))
        else:
            part = (
                sum(by_status.values(), Fraction(0)) / len(by_status) if by_status else Fraction(1)
            )

        false_matches = {
            true.transaction_id
            for true, row in wrong
            if row.status == MATCHED
            and (true.status != MATCHED or true.settlement_id != row.settlement_id)
        }
        if self.large:
            false_matches.update(row.transaction_id for row in omitted)
        mistakes: list[tuple[ReportRow, ReportRow | None]] = [*wrong]
        mistakes += [(true, None) for true in omitted]
        return part, {
            "rows_voided": void,
            "f1_by_status": {status: float(f1) for status, f1 in by_status.items()},
            "false_matches": len(false_matches),
            "false_match_ids": sorted(false_matches)[:_MOST_LISTED],
            "wrong_row_count": len(mistakes),
            "wrong_rows": [
                {
                    "transaction_id": true.transaction_id,
                    "expected": _row_json(true),
                    "reported": row and _row_json(row),
                }
                for true, row in mistakes[:_MOST_LISTED]
            ],
            "repeated_ids": _sample(name for name in given if uses[name] > 1),
            "invented_ids": _sample(name for name in given if name not in self._rows),
        }

    def _f1_by_status(
        self, omitted: list[ReportRow], wrong: list[tuple[ReportRow, ReportRow]]
    ) -> dict[str, Fraction]:
        """A row counts as found only if all of it is right. A status claimed wrongly is present."""
        present = Counter(row.status for row in self._asked_for)
        missed = Counter(row.status for row in omitted)
        invented: Counter[str] = Counter()
        for true, row in wrong:
            if not self.large or true.status != MATCHED:
                missed[true.status] += 1
            # Calling a faulty row matched says no more than leaving it out would.
            if not (self.large and row.status == MATCHED and true.status != MATCHED):
                invented[row.status] += 1
        return {
            status: f1_scores(present[status] - missed[status], missed[status], invented[status]).f1
            for status in STATUSES
            if present[status] or invented[status]
        }

    def _grade_exceptions(self, exceptions: list[Evidence]) -> tuple[Fraction, dict[str, Any]]:
        given, true = set(exceptions), set(self.answer.exceptions)
        missed, false = sorted(true - given), sorted(given - true)
        unknown = {
            name
            for exception in false
            for name in exception.ledger_ids + exception.settlement_ids
            if name not in self._ids
        }
        void = None
        if len(given) < len(exceptions):
            void = "an exception is repeated"
        elif unknown:
            void = "an exception cites an ID that is in no sheet"
        part = Fraction(0) if void else f1_scores(len(given & true), len(missed), len(false)).f1
        planted = Counter(exception.type for exception in true)
        found = Counter(exception.type for exception in given & true)
        return part, {
            "by_kind": {
                kind: {"planted": planted[kind], "found": found[kind]} for kind in sorted(planted)
            },
            "exceptions_voided": void,
            "missed_exception_count": len(missed),
            "missed_exceptions": [_evidence_json(item) for item in missed[:_MOST_LISTED]],
            "false_exception_count": len(false),
            "false_exceptions": [_evidence_json(item) for item in false[:_MOST_LISTED]],
            "unknown_ids": _sample(unknown),
        }


def _sample(names: Iterable[str], most: int = _MOST_LISTED) -> list[str]:
    return [_short(name) for name in sorted(names)[:most]]


def _short(text: str) -> str:
    # A lone surrogate is valid in JSON input, but cannot be written out as UTF-8.
    return text[:_LONGEST_TEXT].encode(errors="replace").decode()


def _row_json(row: ReportRow) -> dict[str, Any]:
    amount = int(row.amount_minor)
    return {
        "status": row.status,
        "settlement_id": row.settlement_id and _short(row.settlement_id),
        "amount_minor": amount if abs(amount) < 2**63 else None,
    }


def _evidence_json(evidence: Evidence) -> dict[str, Any]:
    return {
        "type": evidence.type,
        "ledger_ids": _sample(evidence.ledger_ids, _MOST_CITED),
        "settlement_ids": _sample(evidence.settlement_ids, _MOST_CITED),
    }
