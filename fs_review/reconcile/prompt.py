"""The prompt: every graded convention that applies to the books, then the sheets."""

import re
from collections.abc import Iterator, Sequence

from fs_review.reconcile.books import ACCOUNT_EVENTS, DISPUTES, Books
from fs_review.reconcile.joining import SHARED_REFERENCE_WORDING
from fs_review.reconcile.report import IN_TRANSIT, MATCHED, ORPHAN, PAYOUT, UNRECORDED
from fs_review.reconcile.rules import rules_in_force
from fs_review.sandbox.tables import Sheet

_PRICING = (
    "`currencies` gives each currency's decimals and the `payout_currency` that it must be paid "
    "out in. Where the two are the same, `payout_gross_minor` equals `gross_minor`.",
    "Otherwise take the row of `fx_rates` for the currency whose days, both included, cover "
    "`settled_on`. One major unit of the currency buys `rate` major units of the payout currency, "
    "so `payout_gross_minor` = `gross_minor` × rate × 10^(payout decimals − decimals), rounded "
    "once.",
    "Then the fee, in the payout currency: `fee_minor` = |`payout_gross_minor`| × `basis_points` "
    "/ 10000, rounded, + `fixed_minor`, from the row of `fees` for the settlement's event and "
    "`currency`. With no such row the fee is 0. `net_minor` = `payout_gross_minor` − `fee_minor`.",
    "Each part is converted and charged on its own. Round to the nearest minor unit, with halves "
    "away from zero. There is no tolerance.",
)
_FORMAT = """\
{"rows": [
  {"transaction_id": "t1", "status": "%s", "settlement_id": %s, "amount_minor": -1250},
  {"transaction_id": "t2", "status": "duplicate_settlement", "settlement_id": null, \
"amount_minor": 4000}],
 "totals": [{"currency": "USD", "expected_minor": %d, "settled_minor": %d}],
 "exceptions": [%s
  {"type": "duplicate_settlement", "ledger_ids": ["t2"], "settlement_ids": ["s3", "s7"]},
  {"type": "orphan_settlement", "ledger_ids": [], "settlement_ids": ["s5"]}]}"""
_MISSING_EXAMPLE = '\n  {"type": "missing_settlement", "ledger_ids": ["t1"], "settlement_ids": []},'
_EXAMPLE = _FORMAT % (MATCHED, '"s9"', 2750, -1250, "")
_LARGE_EXAMPLE = _FORMAT % ("missing_settlement", "null", 912750, 910000, _MISSING_EXAMPLE)


def write_prompt(
    books: Books, sheets: Sequence[Sheet], *, large: bool, shared_references: bool
) -> str:
    """With `large`, the sheets stay behind the reading tools and matched rows go unreported."""
    sections = [
        write_rules(books, large=large, shared_references=shared_references),
        "Call `submit_report` once with the report. If you have no such tool, end your reply with "
        "the report as one JSON object. Its form, with made-up values:",
        _fenced("json", (_LARGE_EXAMPLE if large else _EXAMPLE) + "\n"),
        "# Sheets",
    ]
    if large:
        sections.append(
            "The sheets are too long to print. `describe_sheets()` lists them, `read_sheet(sheet, "
            "offset, limit)` pages through one, and `query_sheets(sql)` runs read-only SQLite SQL, "
            "with each sheet as a table and blank cells as NULL. SQLite's decimals are floating "
            "point, so work in integers where rounding matters."
        )
        sections.append("\n".join(f"- {s.name}: {', '.join(s.header)}" for s in sheets))
    else:
        sections += [f"## {sheet.name}\n\n{_fenced('csv', sheet.to_csv())}" for sheet in sheets]
    return "\n\n".join(sections)


def write_rules(books: Books, *, large: bool, shared_references: bool) -> str:
    against = " and bank statement" if books.bank is not None else ""
    sections = [
        f"Reconcile this merchant's ledger with its payment processor's settlement file{against}. "
        "Every amount is a signed integer in minor units, such as cents: money in is positive, "
        "and refunds are negative. The order of rows means nothing.",
        _section("Joining", _joining(books, shared_references)),
    ]
    if books.calendar:
        sections.append(_section("Cut-off", _cut_off(books)))
    if books.pricing:
        sections.append(_section("Conversion and fees", _PRICING))
    sections += [
        _statuses(books),
        _section("Exceptions", _exceptions(books)),
        _section("Report", _report(books, large)),
    ]
    return "\n\n".join(sections)


def _section(heading: str, points: Iterator[str] | Sequence[str]) -> str:
    return f"# {heading}\n\n" + "\n".join(f"- {point}" for point in points)


def _fenced(language: str, text: str) -> str:
    # A user's cell must not be able to close the fence.
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}{fence}"


def _joining(books: Books, shared_references: bool) -> Iterator[str]:
    if books.joins_on_event:
        yield (
            "A ledger row's settlements are those with exactly the same `reference` and `event`. "
            "A refund, chargeback or reversal may reuse its payment's reference; it is a signed "
            "event of its own and does not change the payment's status."
        )
    else:
        yield "A ledger row's settlements are those with exactly the same `reference`."
    yield "Never join on amount: equal amounts under different references are unrelated."
    if not all(row.reference for rows in (books.ledger, books.settlements) for row in rows):
        yield "A blank reference joins nothing."
    if events := [event for event in ACCOUNT_EVENTS if event in books.settlement_events]:
        yield (
            f"Settlements with the event {_listed(events)} are movements on the merchant's "
            "account. They "
            + ("need no ledger row" if books.joins_on_event else "join no ledger row")
            + " and are never orphans."
        )
    if books.has_parts:
        yield "A row may settle in several parts, each with its own `part` number."
    if books.open_items:
        yield (
            "`open_items` holds last period's rows that had not settled by its end. They count "
            "as ledger rows in every rule here, and in the report's rows and totals."
        )
    if shared_references:
        yield SHARED_REFERENCE_WORDING


def _cut_off(books: Books) -> Iterator[str]:
    calendar = books.calendar
    assert calendar
    days = calendar.days_to_settle
    holidays = ", ".join(day.isoformat() for day in calendar.holidays) or "none"
    yield f"The as-of date is {calendar.as_of}, a {_WEEKDAYS[calendar.as_of.weekday()]}."
    yield (
        f"Terms are T+{days}: a row's due date is {days} business days after `booked_on`, "
        "where the first business day after `booked_on` is day 1."
    )
    yield f"Business days are Monday to Friday, except the processor's holidays: {holidays}."
    yield "A settlement that came before or after its due date is no fault."


# `strftime` would follow the locale.
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def _statuses(books: Books) -> str:
    lines = [
        f"`{rule.status}`: {(books.has_parts and rule.wording_with_parts) or rule.wording}."
        for rule in rules_in_force(books)
    ]
    lines.append(f"`{MATCHED}`: none of the above.")
    numbered = "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))
    return f"# Statuses\n\nEach ledger row has one status, the first that applies:\n\n{numbered}"


def _exceptions(books: Books) -> Iterator[str]:
    sound = _listed([MATCHED, IN_TRANSIT] if books.calendar else [MATCHED])
    yield (
        f"Each ledger row whose status is not {sound} has one exception, whose `type` is that "
        "status. It cites the row in `ledger_ids` and all of the row's settlements, if any, in "
        "`settlement_ids`. No copy of a duplicate is the original: cite them all."
    )
    orphan = (
        f"Each settlement that belongs to no ledger row is one `{ORPHAN}`, which cites that "
        "settlement alone."
    )
    if books.settlement_events.intersection(DISPUTES):
        orphan += f" If its event is {_listed(DISPUTES)}, the type is `{UNRECORDED}` instead."
    yield orphan
    if books.bank is not None:
        yield (
            "For each `payout_id` and printed `payout_currency`, the printed `net_minor` of all "
            "its settlement rows, faulty or not and of any event, must sum to the `bank` lines "
            f"with that `payout_id` and currency. Each payout that fails is one `{PAYOUT}`: leave "
            "`ledger_ids` empty, and put in `settlement_ids` the `payout_id` and the `line_id` of "
            "each bank line that carries it, if any. It changes no row's status. Settlements with "
            "no `payout_id` have yet to be paid out, and bank lines with none are other business."
        )


def _report(books: Books, large: bool) -> Iterator[str]:
    amount = "`amount_minor` is the ledger's signed amount."
    if large:
        also = f" (`{IN_TRANSIT}` rows too)" if books.calendar else ""
        yield (
            f"`rows`: only the ledger rows that are not `{MATCHED}`{also}, each once, with a "
            f"`settlement_id` of null. {amount} A repeated or invented row makes all of `rows` "
            "score zero."
        )
    else:
        which = "its lowest-numbered part" if books.has_parts else "its settlement"
        yield (
            f"`rows`: every ledger row, once. `settlement_id` is the ID of {which} if the row is "
            f"`{MATCHED}`, and otherwise null. {amount} A missing, repeated or invented row makes "
            "all of `rows` score zero."
        )
    yield (
        "`totals`: one entry for each currency of the ledger, and no other. `expected_minor` is "
        "the signed sum of all ledger rows in that currency. `settled_minor` is the signed sum of "
        f"the {'`gross_minor` of the ' if books.pricing else ''}settlements of its `{MATCHED}` "
        "rows only."
    )
    yield (
        "`exceptions`: each once, with exactly the IDs given above, in any order. A repeated "
        "exception, or an ID that is in no sheet, makes all of `exceptions` score zero."
    )


def _listed(names: Sequence[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} or {last}" if others else last
