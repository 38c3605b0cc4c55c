"""One ledger or settlement file, as rows that the engine takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat

from fs_review.core.errors import InputError, shown
from fs_review.readers.ledgers import conventions
from fs_review.readers.ledgers.amounts import Figures, read_amounts
from fs_review.readers.ledgers.body import TOTAL, Body, Skipped, looks_like_data, read_body
from fs_review.readers.ledgers.columns import Columns
from fs_review.readers.ledgers.conventions import Rows
from fs_review.readers.ledgers.header import Header, find_table
from fs_review.readers.ledgers.layouts import PLAIN
from fs_review.readers.ledgers.meanings import not_understood, sift
from fs_review.readers.ledgers.names import read_names, read_references
from fs_review.readers.ledgers.settings import Settings
from fs_review.readers.ledgers.totals import unreached_totals
from fs_review.readers.tables import open_sheets
from fs_review.readers.tables.progress import progress
from fs_review.readers.tables.sheet import one_line
from fs_review.reconcile.books import ACCOUNT_FEE, REFUND, Settlement, make_rows

_LATER_FIELDS = Settlement("", "", 0, "")[Settlement._fields.index("line") + 1 :]


@dataclass(frozen=True, slots=True)
class File:
    path: str
    is_plain: bool
    has_events: bool
    # How it was read: its layout, form and columns.
    description: str
    rows: Rows
    # Every line with content that is neither the header nor in `rows`.
    skipped: list[Skipped]
    notes: list[str]
    # Money that the file mentions and its rows do not account for.
    doubts: list[tuple[int, str]]


def read_file(
    path: str, settings: Settings, ledger: Sequence[Settlement] = (), other_sheet: str | None = None
) -> File:
    """A settlement file is read beside its `ledger`, which decides between columns."""
    sheets = open_sheets(path, settings.encoding, settings.option("encoding"))
    if not sheets:
        raise InputError(f"{path} has no worksheets")
    table = find_table(sheets, settings, other_sheet)
    header, columns = table.header, Columns(table)
    lines = progress(table.rows, f"reading {path}", header.sheet.size)
    body = read_body(header, columns, table.above, lines)
    file = None
    if body.ends_bare:
        # A last row with only an amount is a total if it is the sum of the others.
        file = _read(header, columns, body.without({len(body.lines) - 1: TOTAL}), ledger)
    if file is None or body.lines[-1] in dict(file.doubts):
        file = _read(header, columns, body, ledger)
    outside = [("above the header", row) for row in table.above]
    outside += [(f"on sheet {shown(name)}", row) for name, row in table.other_starts.items()]
    for where, (line, cells) in outside:
        if looks_like_data(columns, cells):
            file.doubts.append((line, f"a row {where} looks like data, and has no header"))
    if others := [shown(sheet.name) for sheet in sheets if sheet is not header.sheet]:
        file.notes.append(f"Sheets not read: {', '.join(others)}.")
    return file


def _read(header: Header, columns: Columns, body: Body, ledger: Sequence[Settlement]) -> File:
    body, voids, events, unknown_types, given_back = sift(header, columns, body)
    is_plain, is_settled = header.layout is PLAIN, header.settings.side == "settlement"
    notes: list[str] = []
    amounts, currencies, mark = read_amounts(header, columns, body, notes)
    is_needed = columns.other_references or columns.original or unknown_types
    booked = {row.reference: row.currency for row in ledger if row.reference} if is_needed else {}
    chosen, references = read_references(header, columns, body, booked)
    if columns.description in chosen:
        references = list(map(conventions.charge_described, references))
    ids = [""] * len(amounts) if columns.id is None else read_names(header, body, columns.id)
    fields = (ids, references, amounts, currencies, events, repeat(""), body.lines)
    records = zip(*fields, *map(repeat, _LATER_FIELDS), strict=False)
    rows = make_rows(Settlement, progress(records, f"converting {header.sheet.path}", len(ids)))
    doubts = list(unreached_totals(header, columns, body, rows, voids, mark))

    def figures(column: int, part: Body, codes: list[str]) -> list[int]:
        return Figures(header, part, [column], mark).in_minor_units(codes)[column]

    more = []
    if (at := columns.refunded) is not None:
        more += conventions.own_rows(rows, figures(at, body, currencies), REFUND, notes)
    if (at := columns.fee) is not None and any(row.event == ACCOUNT_FEE for row in ledger):
        more += conventions.own_rows(rows, figures(at, body, currencies), ACCOUNT_FEE, notes)
    if columns.original:
        amount, currency = columns.original
        codes = conventions.booked_currencies(rows, body.cells[currency], booked)
        sizes = figures(amount, body.only(list(codes)), list(codes.values()))
        conventions.restate(rows, codes, sizes, notes)
    if is_settled:
        conventions.number_parts(rows, columns, body)
    if columns.type is not None:
        # Such a row is an orphan. Where it might settle a ledger row, only the user can say.
        for row in (x for x in rows if x.event in unknown_types and x.reference in booked):
            raise not_understood(header, columns.type, row.line, unknown_types[row.event])
        if unknown_types:
            notes.append(
                f"Types that are not known: {', '.join(map(shown, unknown_types.values()))}."
            )
        if is_plain and columns.money[0].amount is not None and columns.sign is None:
            conventions.sign_by_type(rows, body.cells[columns.type], notes)
        conventions.name_reversals(rows)
        rows = conventions.net_of_uncaptured(rows, body.skipped)
    rows += more
    # A processor's list of events has the refund as a row, perhaps in a later period.
    if given_back and is_settled and (is_plain or columns.type is None):
        refunded = {row.reference for row in rows if row.amount < 0}
        why = "it says that money was refunded or disputed, and no row shows that"
        doubts += [
            (x.line, why) for x in rows if x.line in given_back and x.reference not in refunded
        ]
    has_events = bool(more) or any(events)
    description = _description(header, columns, chosen)
    skipped = sorted(body.skipped)
    return File(header.sheet.path, is_plain, has_events, description, rows, skipped, notes, doubts)


def _description(header: Header, columns: Columns, references: list[int]) -> str:
    def names(indexes: Iterable[int | None], joint: str = " or ") -> str:
        return joint.join(one_line(header.names[at], 50) for at in indexes if at is not None)

    money = columns.money[0]
    amount = names([money.amount]) or " − ".join(
        names([column]) or "0" for column in (money.credit, money.debit)
    )
    units = header.units(money.figures[0])
    roles = {
        "ID": names([columns.id]) or "the line number",
        "reference": names(references),
        "amount": amount + {"major": "", "minor": " in minor units"}.get(units, " in hundredths"),
        "sign": names([columns.sign]),
        "currency": names([money.currency]),
        "type": names([columns.type]),
        "status": names(columns.statuses),
    }
    listed = "; ".join(f"{role}: {name}" for role, name in roles.items() if name)
    return f"{header.layout.name} ({header.sheet.form})\n{listed}"
