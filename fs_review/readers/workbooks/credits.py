"""Statements drawn straight from a ledger, in which every credit balance has a minus sign."""

from collections.abc import Sequence

from fs_review.readers.workbooks.draft import Draft, Entry
from fs_review.tieout.model import Number


def reverse_credits(drafts: Sequence[Draft]) -> None:
    """The balance sheet shows the convention. Another statement follows only if it shares it."""
    claims = {draft: _negative_claims(draft) for draft in drafts if draft.kind == "balance"}
    printed = {value for entries in claims.values() for x in entries for value in x.values}
    for draft in drafts if printed else ():
        if draft.kind == "balance":
            _reverse(draft, claims[draft])
        elif _follows(draft, printed):
            _reverse(draft, draft.amounts)


def _follows(draft: Draft, claims: set[Number]) -> bool:
    if draft.kind == "income":
        return any(entry.is_negative for entry in draft.having("revenue")[:1])
    return draft.kind == "equity" and any(claims & set(x.values) for x in draft.amounts[-1:])


def _negative_claims(draft: Draft) -> list[Entry]:
    assets = draft.having("total_assets")
    if not assets or not assets[-1].is_positive or draft.having("net_assets"):
        return []
    claims = [entry for entry in draft.amounts if entry.index > assets[-1].index]
    owed = [x for x in claims if x.means("total_liabilities")]
    whole = [x for x in claims if x.means("total_liabilities_and_equity")]
    totals = [*owed, *(whole or (x for x in claims if x.means("total_equity")))]
    # One total with a minus may be a slip, so its lines must have it too.
    is_usual = 2 * sum(entry.is_negative for entry in claims) > len(claims)
    is_credit = (whole or len(totals) > 1) and all(entry.is_negative for entry in totals)
    return claims if is_usual and is_credit else []


def _reverse(draft: Draft, entries: list[Entry]) -> None:
    for figure in (figure for entry in entries for figure in entry.line.figures if figure):
        figure.value = -figure.value
    if entries:
        said = "The file prints credits with a minus: they are positive here."
        draft.table.caption = f"{draft.table.caption} {said}".strip()
