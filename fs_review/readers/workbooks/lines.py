"""From a table's rows to the engine's entries: what each line means, and what it says it sums."""

import re
from collections import Counter

from fs_review.core.errors import InputError, shown
from fs_review.readers.dates import read_period
from fs_review.readers.engine import labels
from fs_review.readers.engine.grid import Draft, Entry, Totality
from fs_review.readers.workbooks.formulas import summed_cells
from fs_review.readers.workbooks.layout import Row
from fs_review.readers.workbooks.mapping import IGNORE, Mapping, comparable
from fs_review.tieout.model import Line, size

_NO_MONEY = re.compile(
    r"per (\w+ )?share|\beps\b|\bdps\b|weighted average|number of|shares outstanding|headcount"
    r"|\b(ratio|growth|rate|days|number|yoy)$|^days\b|^(basic|diluted)( and diluted)?( shares)?$"
)
_SAYS_NO_MONEY = re.compile(
    r"(?<![\d ])\s*%|^%|\((in )?shares\)|\(in \w+ per \w+\)|, shares( at |\D*$)"
)
_COUNTS = re.compile(r"^(number of )?(common |ordinary )?shares\b(?! capital)|share activity")
_MEMO = re.compile(r"(of which|thereof|memo|check|difference|free cash ?flow)\b.*|.* check")
_BALANCE = re.compile(r"(balances?|(as )?(at|of))\b.*|.* (balances? )?(as of|at) .*\d.*|.* balance")
# As in "J. Smith, Capital, January 1".
_CAPITAL = re.compile(r"\b(capital|equity) (\d+ [a-z]+|[a-z]+ \d+)( \d{4})?$")


def read_entry(row: Row, indent: int, heading: str, kind: str, mapping: Mapping) -> Entry:
    label = " ".join(row.label.text.split()) if row.label else ""
    name = f"{label} (row {row.number})".strip()
    mapped = mapping.look_up("lines", name, label)
    key = labels.plain(mapped if mapped and mapped != IGNORE else label)
    entry = Entry(Line(label, indent=indent), name, key, labels.meanings(key), heading=heading)
    entry.after_gap = row.after_gap
    entry.is_memo = mapped == IGNORE or (not mapped and bool(_MEMO.fullmatch(key)))
    entry.line.monetary = _is_money(entry, row, kind)
    entry.meanings |= _further_meanings(entry, kind)
    return entry


def _is_money(entry: Entry, row: Row, kind: str) -> bool:
    label, cells = entry.line.label.lower(), [cell for cell in row.cells if cell]
    largest = max((size(x.number.point or 0) for x in cells if x.number), default=0)
    is_ratio = entry.key.endswith("margin") and largest <= 1
    if is_ratio or 2 * sum(cell.is_percentage for cell in cells) > len(cells):
        return False
    if _SAYS_NO_MONEY.search(label):
        return False
    # "Dividends ($0.50 per share)" and "Common stock, $1 par value per share" are amounts.
    is_amount = re.search(r"\d.* per (\w+ )?share|per (\w+ )?share.*\d\.\d|par value", label)
    is_amount = is_amount or (re.search(r"\d.* shares", label) if kind == "balance" else None)
    if is_amount or (kind != "income" and "dividend" in label and largest >= 100):
        return True
    is_under = kind == "income" and re.search(r"per (\w+ )?share|weighted average", entry.heading)
    is_short = len(entry.key.split()) <= 3 and not entry.is_total and not entry.means("net_income")
    is_count = kind == "equity" and _COUNTS.search(entry.heading)
    return not (
        _NO_MONEY.search(entry.key) or is_count or (is_under and (is_short or largest < 50))
    )


def _further_meanings(entry: Entry, kind: str) -> set[str]:
    """What the heading, and a date in the label, add."""
    label, key = entry.line.label.lower(), entry.key
    if not entry.line.monetary:
        text = f"{label} {entry.heading * (len(key.split()) <= 3)} {key}"
        basis = "diluted" if "diluted" in label and "basic" not in label else "basic"
        patterns = {
            "other_ratio": r"continu|adjusted|pence|cents|%|growth|cash flow|book",
            "dividends_per_share": "dividend",
            f"{basis}_shares": r"weighted|number of shares|shares (used|outstanding)",
            f"{basis}_eps": r"per (\w+ )?share|\beps\b",
        }
        return set([name for name, words in patterns.items() if re.search(words, text)][:1])
    if "net book" in entry.heading or entry.means("net_book_value"):
        return {"net_book_value"}
    if (kind != "equity" and kind in labels.STATEMENTS) or entry.means("dividends", "net_income"):
        return set()
    may_be_dated = len(key.split()) <= 3 or labels.component_in(key) or _CAPITAL.search(key)
    is_balance = entry.means("opening", "closing") or _BALANCE.fullmatch(key)
    return {"balance"} if is_balance or (may_be_dated and read_period(label).month) else set()


def read_hints(draft: Draft, rows: dict[Entry, Row], mapping: Mapping) -> None:
    """Once the lines have their figures: their bold type, their formulas, and losses' signs."""
    bold = {entry for entry, row in rows.items() if row.label and row.label.look.is_bold}
    above: dict[int, Entry] = {}
    for entry, row in rows.items():
        # Claims that stood beside the assets start from the top again.
        above = above if row.number >= next(reversed(above), 0) else {}
        is_loss = re.fullmatch(r"(?!.*(income|profit|earn)).*loss.*", entry.line.label.lower())
        if (
            is_loss
            and entry.is_positive
            and entry.means("net_income", "operating_profit", "pretax")
        ):
            entry.sign = -1
        if any(cell and cell.look.formula.startswith("=SUBTOTAL(9") for cell in row.cells):
            entry.totality = Totality.NAMED
        elif entry in bold and 2 * len(bold) < len(rows):
            entry.totality = Totality.LIKELY
        shapes = Counter[tuple[tuple[int, Entry], ...]]()
        for cell in filter(None, row.cells):
            terms = [*summed_cells(cell.look.formula)]
            if all(
                at == cell.column and next(iter(above), n + 1) - 2 <= n < row.number
                for _, (n, at) in terms
            ):
                parts = {above[n]: sign for sign, (n, _) in terms if n in above}
                shapes[tuple((sign, x) for x, sign in parts.items() if x.line.monetary)] += 1
        for shape in (
            shape for shape, _ in shapes.most_common() if len(shape) > 1 - entry.is_total
        ):
            entry.formula = entry.formula or [*shape]
        above[row.number] = entry
        if named := mapping.look_up("totals", entry.name, entry.line.label):
            entry.formula, entry.is_given = [_named(draft, entry, x, mapping) for x in named], True


def _named(draft: Draft, total: Entry, name: str, mapping: Mapping) -> tuple[int, Entry]:
    label = comparable(re.sub(r"^\s*[-−+]", "", name))
    lines = (entry for entry in draft.entries if entry.line.figures and entry is not total)
    found = [x for x in lines if label in (comparable(x.line.label), comparable(x.name))]
    if len(found) != 1:
        choices = " or ".join(shown(entry.name) for entry in found)
        why = f"it could be {choices}" if found else "no other line there has that label"
        raise InputError(
            f"{mapping.path}: {shown(total.line.label)} in [totals] sums {shown(name)}, but in"
            f" {draft.table.title} {why}"
        )
    return -1 if name.strip()[:1] in "-−" else 1, found[0]
