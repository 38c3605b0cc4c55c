"""From a table's cells to the engine's grid: decimal marks, units and rounding."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from fs_review.core.errors import InputError, shown
from fs_review.readers.engine import labels
from fs_review.readers.engine.grid import Draft, Source
from fs_review.readers.tables.numbers import MARKS, Mark, decide_mark, why_no_number
from fs_review.readers.workbooks.cells import Item
from fs_review.readers.workbooks.layout import Layout
from fs_review.readers.workbooks.lines import read_entry, read_hints
from fs_review.readers.workbooks.mapping import Mapping
from fs_review.tieout.model import Column, Figure, Table

_SIGN = r"(?:[$€£¥₹]|\b(?:usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|jpy|inr|zar))"
_SCALES = {
    10**9: rf"\bbillions?\b|{_SIGN} ?bn?\b",
    10**6: rf"\bmillions?\b|{_SIGN} ?m[mn]?\b|\bm(eur|usd|sek)\b",
    10**3: rf"\bthousands?\b|(?<![\d,.])000s?\b|{_SIGN} ?k\b|\b[kt](eur|usd|sek)\b",
    1: r"\bin (whole )?(\w+ )?(dollars|euros|pounds|units)\b|[(]\$[)]$",
}
_SCALE_NAMES = {1: "units", 10**3: "thousands", 10**6: "millions", 10**9: "billions"}
_RATIOS = re.compile(r"%|\b(growth|cagr|yoy|percent\w*|common size|ratio)\b", re.IGNORECASE)
# Past this, a figure is the unrounded result of a formula.
_MOST_DECIMALS = 4


class Form(NamedTuple):
    """How a table's numbers are written."""

    # What one printed unit stands for, and one unit of the figures made from it.
    printed: int
    common: int
    # None where nothing says.
    is_rounded: bool | None
    # The decimal mark that the user gave, and the one for a column that does not decide.
    given: Mark | None
    usual: Mark | None


def scale_in(text: str) -> int | None:
    text = re.sub(r"\bexcept\b.*|(shares|share data) in \w+", "", text.casefold())
    return next((scale for scale, words in _SCALES.items() if re.search(words, text)), None)


def find_forms(layouts: Sequence[Layout], mapping: Mapping, decimal: str | None) -> list[Form]:
    """A table that states no unit has the first that is stated. The smallest is used for all."""
    texts = [[*x.captions, *x.headers.values(), *x.block.above] for x in layouts]
    stated = [next(filter(None, map(scale_in, lines)), None) for lines in texts]
    scales = [scale or next(filter(None, stated), 1) for scale in stated]
    is_said = any(
        re.search(r"(?i)\b(rounded|nearest|crores?|lakhs?)\b", " ".join(x)) for x in texts
    )
    rounded = mapping.sections.rounded
    rounded = (is_said or max(scales) > 1 or None) if rounded is None else rounded
    items = [x for layout in layouts for row in layout.rows for x in row.cells if x]
    seen = {item.number.only_mark for item in items if item.number} - {None}
    # No statement in English prints three decimals after a comma.
    if not seen and not any("." in x.text for x in items if x.number and x.number.is_ambiguous):
        seen = {"."}
    marks = MARKS.get(decimal or ""), seen.pop() if len(seen) == 1 else None
    return [Form(scale, min(scales), rounded, *marks) for scale in scales]


def draft_table(
    layout: Layout, source: Source, form: Form, mapping: Mapping
) -> tuple[Draft, list[str]]:
    """Also returns the faulty cells, whose columns are left out."""
    kind, heading, rows = layout.block.kind or "note", "", {}
    indents = {indent: n for n, indent in enumerate(sorted({row.indent for row in layout.rows}))}
    for row in layout.rows:
        entry = read_entry(row, min(indents[row.indent], 8), heading, kind, mapping)
        rows[entry], heading = row, heading if row.cells else entry.key
    table = Table(layout.block.title, [], [entry.line for entry in rows])
    entries = [*rows][:: -1 if _is_upside_down([entry.key for entry in rows]) else 1]
    rows = {entry: row for entry, row in rows.items() if row.cells}
    notes, faults = [], []
    for at, (column, header) in enumerate([*layout.headers.items()]):
        cells = {entry: cell for entry, row in rows.items() if (cell := row.cells[at])}
        place = partial(layout.sheet.place, column=column, header=header)
        counted = [x for entry, x in cells.items() if entry.key and entry.is_amount]
        faulty = [cell for cell in counted if not cell.number and re.search(r"#|\d", cell.text)]
        faults += [f"{place(cell.row)}: {why_no_number(cell.raw)}" for cell in faulty[:1]]
        share = sum(cell.is_percentage for cell in cells.values()) / max(1, len(cells))
        if is_ratio := _RATIOS.search(header) or (share > 0.8 and len(layout.headers) > 1):
            notes.append(f"{table.title}: the column “{header}” holds ratios, and is not read")
        if is_ratio or faulty:
            del layout.headers[column]
            continue
        numbers = ((x.row, x.raw, x.number) for x in cells.values() if x.number)
        mark = form.given or decide_mark(numbers, place, "--decimal", form.usual) or "."
        table.columns.append(Column(header or "Amount"))
        for entry, row in rows.items():
            entry.line.figures.append(_figure(cells.get(entry), mark, place(row.number)))
    is_digest = source is Source.TYPED and entries[0].line is not table.lines[0]
    draft = Draft(kind, Source.DIGEST if is_digest else source, table, entries, notes=notes)
    for entry, row in rows.items():
        if not entry.line.monetary:
            shown_decimals = max(cell.look.decimals for cell in row.cells if cell)
            _round([*filter(None, entry.line.figures)], shown_decimals, is_rounded=True)
    _round_money(draft, form)
    read_hints(draft, rows, mapping)
    return draft, faults


def _is_upside_down(keys: list[str]) -> bool:
    """A data vendor may list a statement from its last line to its first."""
    first = {name: at for at, key in reversed([*enumerate(keys)]) for name in labels.meanings(key)}
    return any(
        all(name in first for name in order) and sorted(order, key=first.__getitem__) == order
        for order in (
            ["total_equity", "total_liabilities", "total_assets", "cash"],
            ["net_income", "pretax", "revenue"],
            ["financing", "investing", "operating"],
        )
    )


def _figure(cell: Item | None, mark: Mark, place: str) -> Figure | None:
    if not cell or not cell.number:
        return Figure(0) if cell and cell.is_figure and "#" not in cell.text else None
    if (value := cell.number.value(mark)) is None:
        name = "point" if mark == "." else "comma"
        raise InputError(f"{place}: {shown(cell.text)} is no number with a decimal {name}")
    return Figure(value.scaleb(2) if cell.look.is_percent and cell.raw != cell.text else value)


def _round(figures: list[Figure], least: int, is_rounded: bool) -> None:
    """Give the figures one number of decimals, and the step that goes with it."""
    decimals = max([least, *(-int(Decimal(x.value).as_tuple().exponent) for x in figures)])
    step = Decimal(1).scaleb(-min(decimals, _MOST_DECIMALS))
    for figure in figures:
        figure.value = Decimal(figure.value).quantize(step) if decimals else int(figure.value)
        figure.step = (step if decimals else 1) if is_rounded or decimals > _MOST_DECIMALS else 0


def _round_money(draft: Draft, form: Form) -> None:
    lines = [line.figures for line in draft.table.lines if line.monetary and line.figures]
    figures = [figure for line in lines for figure in line if figure]
    if is_whole := all(figure.value % 1 == 0 for figure in figures):
        for figure in figures:
            figure.value = int(figure.value)
    # Books of ten million have cents, and so have several years of smaller ones.
    least = 10**3 if len(draft.table.columns) > 2 and draft.kind != "equity" else 10**7
    seems = is_whole and len(figures) > 20 and any(figure.value >= least for figure in figures)
    seems = seems or draft.source is not Source.TYPED
    _round(figures, 0, is_rounded := seems if form.is_rounded is None else form.is_rounded)
    # History is typed in whole units beside a forecast, and a feed multiplies out its millions.
    for column in zip(*lines, strict=True) if is_rounded else ():
        given = [figure for figure in column if figure and figure.value]
        for step in (1, 10**3, 10**6)[: 1 if form.printed > 1 else 3]:
            multiples = [figure for figure in given if figure.value % step == 0]
            for figure in multiples if len(multiples) > max(5, 0.75 * len(given)) else ():
                figure.step = step
    for figure in figures:
        factor, figure.scale = form.printed // form.common, form.common
        figure.value, figure.step = figure.value * factor, figure.step * factor
    if form.printed != form.common:
        printed, common = _SCALE_NAMES[form.printed], _SCALE_NAMES[form.common]
        draft.table.caption = f"Converted from {printed}: amounts here are in {common}."
