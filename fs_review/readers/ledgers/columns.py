"""Which columns of a file are read, and in what role."""

import re
from dataclasses import dataclass

from fs_review.core.errors import InputError
from fs_review.readers.ledgers.header import Header, MoneyColumns, Table
from fs_review.readers.ledgers.layouts import ORIGINAL, PLAIN
from fs_review.readers.ledgers.words import SIGNS, squeezed
from fs_review.readers.tables import cell_text

_OF_MANY_ROWS = re.compile("(payout|batch|customer|merchant|account)id")
# What a column may say of something other than the row's own money.
_OF_OTHER_THINGS = (
    "payout|address|billing|ship|fulfil|deliver|trace|dispute|refund|3d|avs|cv[vc]|risk|tax|fee"
    "|customer|account|subscription|reconcil|match|review|sync|mail|card|funding|method"
)
_MAYBE_STATUS = (
    f"(?!.*({_OF_OTHER_THINGS})).*(status|state|result|outcome)",
    "(is)?(captured|success(ful)?|succeeded|settled|cleared|paid|void(ed)?|cancell?ed|failed)",
)


@dataclass(frozen=True, slots=True)
class Columns:
    id: int | None
    references: list[int]
    # Where else the reference may stand. The other file's references decide.
    other_references: list[int]
    money: list[MoneyColumns]
    original: MoneyColumns | None
    type: int | None
    # What says more of a row whose type is only "adjustment".
    description: int | None
    sign: int | None
    refunded: int | None
    fee: int | None
    part: int | None
    capture: int | None
    statuses: list[int]
    # Such as "State", which may be part of an address. Their values decide.
    other_statuses: list[int]

    @property
    def figures(self) -> list[int]:
        return [column for source in self.money for column in source.figures]

    @property
    def currencies(self) -> list[int]:
        return [source.currency for source in self.money if source.currency is not None]

    @property
    def coded(self) -> set[int | None]:
        return {*self.currencies, self.type, self.sign, *self.statuses, *self.other_statuses}

    def used(self) -> list[int]:
        single = (self.id, self.description, self.refunded, self.fee, self.part, self.capture)
        lists = (*self.references, *self.other_references, *self.figures, *(self.original or ()))
        return sorted(at for at in {*single, *lists, *self.coded} if at is not None)


def find_columns(table: Table) -> Columns:
    header = table.header
    layout, settings = header.layout, header.settings
    money = header.money()
    references, others = _references(header)
    kind, sign = header.column("type", layout.type), _sign(table)
    statuses = header.matching(layout.status)
    if settings.status:
        statuses = [header.named("status", settings.status)]
    is_settled = settings.side == "settlement"
    amount = header.column("original", [f"{ORIGINAL}amount|amount{ORIGINAL}"])
    currency = header.column("original", [f"{ORIGINAL}currency|currency{ORIGINAL}"])
    has_original = is_settled and None not in (amount, currency)
    return Columns(
        _id(table, references),
        references,
        others,
        money,
        MoneyColumns(amount, None, None, currency) if has_original else None,
        None if kind == sign else kind,
        None if layout is PLAIN else header.column("description", ["description"]),
        sign if money[0].amount is not None else None,
        header.column("refunded", layout.refunded) if kind is None else None,
        header.column("fee", ["fees?"]) if is_settled else None,
        header.column("part", ["part|instal+ment(no|number)?"]) if is_settled else None,
        header.column("capture", layout.capture),
        statuses,
        header.matching(_MAYBE_STATUS) if layout is PLAIN and not settings.status else [],
    )


def unclear_reference(header: Header, candidates: list[int], why: str) -> InputError:
    choices = f"one of {header.listed(candidates or None)}"
    return InputError(
        f"{header.sheet.place(header.line)}: {why}; name it with"
        f" {header.settings.option('reference')}: {choices}"
    )


def _sign(table: Table) -> int | None:
    header = table.header
    if (named := header.column("sign", header.layout.sign)) is not None:
        return named
    # Banks often put DR and CR under a heading that does not say so.
    others = header.matching([f".*({_OF_OTHER_THINGS}|country|state).*"])
    for column in (at for at in range(len(header.names)) if at not in others):
        values = set(map(squeezed, _sampled(table, column)))
        is_telling = values - {"s", "h", "c", "d", "in", "af"} or values in ({"c", "d"}, {"s", "h"})
        if header.layout is PLAIN and is_telling and values <= SIGNS.keys():
            return column
    return None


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
