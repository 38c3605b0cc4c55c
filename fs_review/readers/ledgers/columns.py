"""Which columns of a file are read, and in what role."""

import re

from fs_review.core.errors import InputError
from fs_review.readers.ledgers.header import Header, Table
from fs_review.readers.ledgers.layouts import ORIGINAL, PLAIN
from fs_review.readers.ledgers.words import SIGNS, squeezed
from fs_review.readers.tables import cell_text

_OF_MANY_ROWS = re.compile("(payout|batch|customer|merchant|account)id")
# What a column may say of something other than the row's own money.
_OF_OTHER_THINGS = (
    "payout|address|billing|ship|fulfil|deliver|trace|dispute|refund|3d|avs|cv[vc]|risk|tax|fee"
    "|customer|account|subscription|reconcil|match|review|sync|mail|card|funding|method|tender"
)
DAY_OF_FAILURE = "(voided|cancell?ed|declined|failed|reversed)(at|on|date)"
_MAYBE_STATUS = (
    f"(?!.*({_OF_OTHER_THINGS})).*((status|statut|estado|response).*|state|result|outcome)",
    DAY_OF_FAILURE,
    "(is)?(captured|success(ful)?|succeeded|settled|cleared|paid|void(ed)?|cancell?ed|failed)",
)


class Columns:
    def __init__(self, table: Table) -> None:
        header = table.header
        layout, settings, find = header.layout, header.settings, header.column
        is_plain, is_settled = layout is PLAIN, settings.side == "settlement"
        self.money = header.money()
        self.figures = [column for source in self.money for column in source.figures]
        self.currencies = [source.currency for source in self.money if source.currency is not None]
        # The other file's references decide whether one of the other columns holds this file's.
        self.references, self.other_references = _references(header)
        self.id = _id(table, self.references)
        kind, sign = find("type", layout.type), _sign(table)
        self.type = None if kind == sign else kind
        self.sign = None if self.money[0].amount is None else sign
        # It says more of a row whose type is only "adjustment".
        self.description = None if is_plain else find("description", ["description"])
        self.statuses = header.matching(layout.status)
        # Such as "State", which may be part of an address. Their values decide.
        self.other_statuses = header.matching(_MAYBE_STATUS) if is_plain else []
        if settings.status:
            self.statuses, self.other_statuses = [header.named("status", settings.status)], []
        self.refunded = find("refunded", layout.refunded) if kind is None else None
        # Amounts that went back, for which there should be a row.
        disputed = "(disputed?|chargeback)amount|amount(disputed|chargedback)"
        self.given_back = header.matching([disputed, *(() if kind is None else layout.refunded)])
        self.dispute_status = find("dispute_status", ["disputestatus"])
        self.fee = find("fee", ["fees?"]) if is_settled else None
        self.part = find("part", ["part|instal+ment(no|number)?"])
        self.capture = find("capture", layout.capture)
        paid = [header.matching([f"{ORIGINAL}{x}|{x}{ORIGINAL}"]) for x in ("amount", "currency")]
        # The columns of the amount that the customer paid and of its currency, or none.
        self.original = [found[0] for found in paid] if is_settled and all(paid) else []

        statuses = (*self.statuses, *self.other_statuses, self.dispute_status)
        self.coded = {*self.currencies, self.type, self.sign, *statuses}
        single = (self.id, self.description, self.refunded, self.fee, self.part, self.capture)
        lists = (*self.references, *self.other_references, *self.figures, *self.original)
        used = {*single, *lists, *self.given_back, *self.coded}
        self.used = sorted(at for at in used if at is not None)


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
        is_telling = values - {"in", "af", *"shcd+-"} or values in map(set, ("cd", "sh", "+-"))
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
