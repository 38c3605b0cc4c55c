"""The four tools."""

from typing import Any, NamedTuple

from fs_review.audit.procedures import PROCEDURES
from fs_review.audit.world.accounts import NAMES
from fs_review.core.errors import InvalidSubmission
from fs_review.core.tools import ItemLimit, Tool, closed_object
from fs_review.sandbox import python, sql_worker
from fs_review.sandbox.sql import LONGEST_QUERY
from fs_review.sandbox.tables import MOST_ROWS, MOST_TEXT


class _Bounds(NamedTuple):
    rows: int
    requests: int


# For one call from Python, whose results the model need not read.
MOST_IN_CODE = _Bounds(rows=150_000, requests=2_000)
_MOST_REQUESTS = 50
LARGEST_AMOUNT = 10**15

_REQUEST_FIELDS = dict.fromkeys(
    field for forms in PROCEDURES.values() for form in forms for field in form
)

QUERY_BOOKS = Tool(
    "query_books",
    "Run one read-only SQLite SELECT on the books and master files. It costs no hours. Returns "
    f"CSV of at most {MOST_ROWS} rows and {MOST_TEXT} characters. A query may use "
    f"{sql_worker.CPU_SECONDS} s and {sql_worker.MEMORY_MIB} MiB.",
    closed_object(sql={"type": "string", "maxLength": LONGEST_QUERY}),
)
RUN_PYTHON = Tool(
    "run_python",
    "Run Python, and return what it prints. It costs no hours, and "
    "variables are kept between calls. sql(query) returns a list of tuples, at most "
    f"{MOST_IN_CODE.rows}. request_evidence(list of requests) returns that tool's reply as a "
    f"dict, and spends hours as it does. {python.DIALECT}",
    closed_object(code={"type": "string", "maxLength": python.LONGEST_CODE}),
    stateful=True,
)
REQUEST_EVIDENCE = Tool(
    "request_evidence",
    "Spend hours on evidence from outside the books. Give each request only the fields that its "
    f"procedure takes. A call takes {_MOST_REQUESTS} requests, or {MOST_IN_CODE.requests} from "
    "run_python. Returns JSON: the replies in order, and the hours left. Either every request is "
    "carried out, or none is and nothing is spent.",
    closed_object(
        requests={
            "type": "array",
            "items": closed_object(
                *_REQUEST_FIELDS,
                procedure={"type": "string", "enum": list(PROCEDURES)},
                **{field: {"type": "string", "maxLength": 100} for field in _REQUEST_FIELDS},
            ),
        }
    ),
    (
        ItemLimit(
            "max_evidence",
            _MOST_REQUESTS,
            "requests in one call of request_evidence",
            ("requests",),
        ),
    ),
    stateful=True,
)
SUBMIT_ADJUSTMENTS = Tool(
    "submit_adjustments",
    "Submit the correcting entries, once. This ends the episode. Give either the lines or the "
    "name of a run_python variable that holds them.",
    closed_object(
        "lines",
        "variable",
        lines={
            "type": "array",
            "items": closed_object(
                entry={
                    "type": "string",
                    "maxLength": 100,
                    "description": "the entry, or the document number of an event never booked",
                },
                account={"type": "string", "enum": list(NAMES)},
                amount_minor={
                    "type": "integer",
                    "minimum": -LARGEST_AMOUNT,
                    "maximum": LARGEST_AMOUNT,
                    "description": "the change in cents; a debit is positive",
                },
            ),
        },
        variable={"type": "string", "maxLength": 100},
    ),
    (ItemLimit("max_lines", 50_000, "lines in one submission of adjustments", ("lines",)),),
)


def lines_or_variable(submission: dict[str, Any]) -> list[dict[str, Any]] | str:
    """A strict model must fill both fields, so a blank one counts as left out."""
    lines: list[dict[str, Any]] = submission.get("lines", [])
    variable: str = submission.get("variable", "").strip()
    if (lines and variable) or not ("lines" in submission or variable):
        raise InvalidSubmission("give either lines or variable")
    return variable or lines
