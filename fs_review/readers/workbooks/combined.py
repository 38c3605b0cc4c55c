"""An income statement that goes on to roll retained earnings, or a charity's net assets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.blocks import Block, Record
from fs_review.readers.workbooks.dates import read_period
from fs_review.readers.workbooks.grid import reads_as_caption

_ROLLED = re.compile(r"retained|accumulated (deficit|loss|profit)|net assets|^balance\b")
_APPROPRIATION = re.compile(r"\b(dividends?|distributions?|drawings|transfers?|retained)\b")


def with_rolls_apart(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from _parted(block) if block.kind == "income" else [block]


def _parted(block: Block) -> list[Block]:
    """The profit is printed once, and is a line of both statements."""
    body = block.body
    keys = [labels.plain("".join(row.words[:1])) * row.has_figures for row in body]
    balances = [at for at, key in enumerate(keys) if _is_balance(key, body[at])]
    if len(balances) != 2:
        return [block]
    opening, closing = balances
    profits = [at for at in range(opening) if labels.means(keys[at], "net_income", "parent_income")]
    if not profits:
        return [block]
    movements = [
        at
        for at in range(profits[-1] + 1, closing)
        if at > opening or (at < opening and _is_appropriation(keys[at]))
    ]
    is_repeated = any(labels.means(keys[at], "net_income") for at in movements)
    rolled = [opening, *([] if is_repeated else profits[-1:]), *movements, closing]
    moved = {opening, *movements, closing}
    # The rows that head the first lines of income are no part of the roll.
    top = [
        row
        for row in block.top
        if row.is_header or len(row.items) > 1 or reads_as_caption(" ".join(row.words))
    ]
    name = "changes in net assets" if "net assets" in keys[closing] else "retained earnings"
    return [
        replace(block, body=[row for at, row in enumerate(body) if at not in moved]),
        replace(
            block,
            top=top,
            body=[body[at] for at in rolled],
            title=f"Statement of {name}",
            title_row=block.title_row if block.title_row in top else None,
            kind="equity",
        ),
    ]


def _is_balance(key: str, row: Record) -> bool:
    if not _ROLLED.search(key):
        return False
    return labels.means(key, "opening", "closing") or bool(read_period(row.words[0]).month)


def _is_appropriation(key: str) -> bool:
    return bool(_APPROPRIATION.search(key)) and not re.search(r"per (\w+ )?share", key)
