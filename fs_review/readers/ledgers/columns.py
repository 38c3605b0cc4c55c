"""Which columns of a file are read, and in what role."""

import re
from dataclasses import dataclass

from fs_review.core.errors import InputError
from fs_review.readers.ledgers.header import Header, MoneyColumns, Table
from fs_review.readers.ledgers.layouts import PLAIN, squeezed
from fs_review.readers.tables import cell_text

DIRECTIONS = {
    **dict.fromkeys(("dr", "d", "debit", "dbit", "db", "s", "soll"), -1),
    **dict.fromkeys(("cr", "c", "credit", "crdt", "h", "haben"), 1),
}
_OF_MANY_ROWS = re.compile("(payout|batch|customer|merchant|account)id")


@dataclass(frozen=True, slots=True)
class Columns:
    id: int | None
    references: list[int]
    # Where else the reference may stand. The other file's references decide.
    other_references: list[int]
    money: list[MoneyColumns]
    type: int | None
    direction: int | None
    refunded: int | None
    part: int | None
    voids: list[tuple[int, re.Pattern[str]]]

    @property
    def figures(self) -> list[int]:
        return [column for source in self.money for column in source.figures]

    @property
    def currencies(self) -> list[int]:
        return [source.currency for source in self.money if source.currency is not None]

    def used(self) -> list[int]:
        single = (self.id, self.type, self.direction, self.refunded, self.part)
        lists = (*self.references, *self.other_references, *self.figures, *self.currencies)
        voids = (column for column, _ in self.voids)
        return sorted({column for column in (*single, *lists, *voids) if column is not None})


def find_columns(table: Table) -> Columns:
    header = table.header
    layout = header.layout
    money = header.money()
    references, others = _references(header)
    kind = header.column("type", layout.type)
    direction = header.column("direction", layout.direction)
    if direction is None and layout is PLAIN:
        # Banks often put DR and CR under a heading that does not say so.
        for column in header.matching((*layout.type, "direction|side|indicator")):
            values = {squeezed(value) for value in _sampled(table, column)}
            if values and values <= DIRECTIONS.keys() and values - {"s", "h", "c", "d"}:
                direction = column
    return Columns(
        _id(table, references),
        references,
        others,
        money,
        None if kind == direction else kind,
        direction if money[0].amount is not None else None,
        header.column("refunded", layout.refunded),
        header.column("part", layout.part) if header.settings.side == "settlement" else None,
        [
            (column, re.compile(value))
            for name, value in layout.voids
            for column in header.matching([name])
        ],
    )


def unclear_reference(header: Header, candidates: list[int], why: str) -> InputError:
    choices = f"one of {header.listed(candidates or None)}"
    return InputError(
        f"{header.sheet.place(header.line)}: {why}; name it with"
        f" {header.settings.option('reference')}: {choices}"
    )


def _references(header: Header) -> tuple[list[int], list[int]]:
    layout, settings = header.layout, header.settings
    if settings.reference:
        return [header.named("reference", name) for name in settings.reference], []
    usual = header.column("reference", layout.reference)
    if usual is None:
        usual = header.column("reference", ["reference"])
    if usual is not None and (layout is PLAIN or settings.side == "ledger"):
        return [usual], []
    others = [column for column in header.matching(layout.other_references) if column != usual]
    if usual is not None:
        return [usual], others
    if len(others) == 1 and layout is PLAIN:
        return others, []
    if not others or settings.side == "ledger":
        raise unclear_reference(header, others, "it is unclear which column is the reference")
    return [], others


def _id(table: Table, references: list[int]) -> int | None:
    header = table.header
    if header.settings.id:
        return header.named("id", header.settings.id)
    candidates = [
        column
        for column in header.matching(header.layout.id)
        # "Paid" and "Valid" end in "id" too.
        if not re.search(r"(?i:(pa|val|vo)id)$", header.names[column])
        and not _OF_MANY_ROWS.fullmatch(squeezed(header.names[column]))
        and not (header.layout is PLAIN and column in references)
    ]
    if header.settings.side == "ledger":
        candidates.sort(key=lambda column: squeezed(header.names[column]) == "settlementid")
    # A batch's ID repeats, and a row's hardly does.
    counts = {column: len(_sampled(table, column)) for column in candidates}
    most = max(counts.values(), default=0)
    return next((column for column, count in counts.items() if 4 * count >= 3 * most), None)


def _sampled(table: Table, column: int) -> set[str]:
    return {cell_text(cells[column]) for _, cells in table.sample if column < len(cells)} - {""}
