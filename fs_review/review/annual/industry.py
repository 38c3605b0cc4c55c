"""A kind of business, as industries.toml describes it."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from fs_review.core.validation import validated
from fs_review.review.books.profiles import NONE, Range

Weighted = tuple[tuple[str, int], ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Industry:
    name: str
    trades: str
    activity: str
    # False where the balance sheet does not part current from non-current.
    classified: bool = True
    # Yearly revenue of the largest such group, in millions.
    largest: int = 90_000
    margin: Range
    growth: Range = (-700, 1200)
    revenue_lines: Weighted
    cost_of_sales: Range = NONE
    # The last takes the overheads that have no line of their own.
    expense_lines: Weighted
    receivables: Range
    payables: Range
    inventory: Range = NONE
    inventory_classes: Weighted = ()
    contract_assets: Range = NONE
    deferred_revenue: Range = NONE
    fixed_assets: Range
    # (label, weight, useful life in years)
    asset_classes: tuple[tuple[str, int, int], ...]
    leases: Range = (250, 700)
    goodwill: Range = (800, 2500)
    share_based_pay: Range = (30, 90)
    cash: Range = (600, 1500)
    # Basis points of net operating assets.
    debt: Range = (2000, 4200)
    # Long-term balances peculiar to the business.
    own_asset: tuple[str, Range] = ("", NONE)
    own_liability: tuple[str, Range] = ("", NONE)
    segments: tuple[str, ...]
    # What its provisions are for.
    provision: str
    # Nouns that it uses in place of the wording's.
    words: dict[str, str] = field(default_factory=dict)


@cache
def industry(name: str) -> Industry:
    return validated(Industry, data_file("industries.toml")[name] | {"name": name}, name)


@cache
def data_file(name: str) -> dict[str, dict[str, object]]:
    return tomllib.loads((files("fs_review.review.annual") / name).read_text("utf-8"))
