"""The report: its vocabulary, its records, and the tool that submits it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from fs_review.core.tools import ItemLimit, Tool, closed_object

MATCHED = "matched"
IN_TRANSIT = "in_transit"
MISSING = "missing_settlement"
DUPLICATE = "duplicate_settlement"
CURRENCY = "currency_mismatch"
AMOUNT = "amount_mismatch"
FX = "fx_mismatch"
FEE = "fee_mismatch"
ORPHAN = "orphan_settlement"
UNRECORDED = "unrecorded_chargeback"
PAYOUT = "payout_mismatch"

# A row with one of these statuses also gets an exception of the same name.
FAULTS = (MISSING, DUPLICATE, CURRENCY, AMOUNT, FX, FEE)
STATUSES = (MATCHED, IN_TRANSIT, *FAULTS)
EXCEPTION_TYPES = (*FAULTS, ORPHAN, UNRECORDED, PAYOUT)


class ReportRow(NamedTuple):
    transaction_id: str
    status: str
    settlement_id: str | None
    amount_minor: int


class Total(NamedTuple):
    currency: str
    expected_minor: int
    settled_minor: int


class Evidence(NamedTuple):
    """An exception. Its IDs are sorted and distinct, so equal evidence compares equal."""

    type: str
    ledger_ids: tuple[str, ...]
    settlement_ids: tuple[str, ...]

    @classmethod
    def of(cls, type: str, ledger_ids: Iterable[str], settlement_ids: Iterable[str]) -> "Evidence":
        return cls(type, tuple(sorted(set(ledger_ids))), tuple(sorted(set(settlement_ids))))

    def to_json(self) -> dict[str, Any]:
        return {
            "type": self.type,
            "ledger_ids": list(self.ledger_ids),
            "settlement_ids": list(self.settlement_ids),
        }


class Report(NamedTuple):
    rows: list[ReportRow]
    totals: list[Total]
    exceptions: list[Evidence]

    @classmethod
    def from_json(cls, valid: dict[str, Any]) -> "Report":
        """`valid` has passed the submit tool's schema."""
        return cls(
            [ReportRow(**row) for row in valid["rows"]],
            [Total(**total) for total in valid["totals"]],
            [Evidence.of(**exception) for exception in valid["exceptions"]],
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "rows": [row._asdict() for row in self.rows],
            "totals": [total._asdict() for total in self.totals],
            "exceptions": [exception.to_json() for exception in self.exceptions],
        }


def _records(description: str, **properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "description": description, "items": closed_object(**properties)}


SUBMIT_REPORT = Tool(
    "submit_report",
    "Submit the reconciliation report. The first well-formed report is graded and ends the "
    "episode. Amounts are signed integers in minor units.",
    closed_object(
        rows=_records(
            "The ledger rows that the task asks for, each once.",
            transaction_id={"type": "string"},
            status={"type": "string", "enum": list(STATUSES)},
            settlement_id={"type": ["string", "null"], "description": "null unless matched"},
            amount_minor={"type": "integer", "description": "the ledger's signed amount"},
        ),
        totals=_records(
            "One entry for each currency in the ledger.",
            currency={"type": "string"},
            expected_minor={"type": "integer"},
            settled_minor={"type": "integer"},
        ),
        exceptions=_records(
            "Each exception once, with the IDs of its source rows.",
            type={"type": "string", "enum": list(EXCEPTION_TYPES)},
            ledger_ids={"type": "array", "items": {"type": "string"}},
            settlement_ids={"type": "array", "items": {"type": "string"}},
        ),
    ),
    (
        ItemLimit(
            "max_rows",
            100_000,
            "rows, totals or exceptions in a report",
            ("rows", "totals", "exceptions"),
        ),
    ),
)
