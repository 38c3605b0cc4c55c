"""A company's books together with the way that it prints them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from fs_review.core.seeding import Stream
from fs_review.review.books.company import Company
from fs_review.review.books.ledger import Accounts
from fs_review.review.books.trading import Year
from fs_review.review.layout.wording import Wording
from fs_review.review.tables import TableBuilder
from fs_review.tieout.model import Column, Line, Period

_MONTHS = {3: "March", 6: "June", 9: "September", 12: "December"}


@dataclass(frozen=True, slots=True)
class Style:
    wording: Mapping[str, Wording]
    ifrs: bool
    house: int
    brackets: bool
    # -1 where expenses are printed as negative amounts.
    expense_sign: int
    splits_revenue: bool
    shows_gross_profit: bool
    shows_total_expenses: bool
    shows_total_liabilities: bool
    shows_grand_total: bool
    shows_net_assets: bool
    shows_restricted_cash: bool
    oldest_first: bool


def choose_style(company: Company, wording: Mapping[str, Wording], draws: Stream) -> Style:
    ifrs = company.home.ifrs
    return Style(
        wording=wording,
        ifrs=ifrs,
        house=draws.below(2),
        brackets=draws.chance(70),
        expense_sign=-1 if draws.chance(85 if ifrs else 15) else 1,
        splits_revenue=draws.chance(60),
        shows_gross_profit=draws.chance(75),
        shows_total_expenses=draws.chance(60),
        shows_total_liabilities=draws.chance(70),
        shows_grand_total=draws.chance(60),
        shows_net_assets=draws.chance(35) and ifrs,
        shows_restricted_cash=draws.chance(45),
        oldest_first=draws.chance(15),
    )


class Amounts:
    """Reads the ledger, and gives an amount for each year in printed order."""

    accounts: Sequence[Accounts]

    def each(self, amount: Callable[[Accounts], int]) -> list[int]:
        return [amount(accounts) for accounts in self.accounts]

    def moved(self, event: str, *accounts: str, sign: int = 1) -> list[int]:
        return [sign * year.moved(event, *accounts) for year in self.accounts]

    def balance(self, *accounts: str, sign: int = 1) -> list[int]:
        if len(accounts) == 1:
            return [sign * year.closing[accounts[0]] for year in self.accounts]
        return [sign * year.balance(*accounts) for year in self.accounts]

    def opening(self, *accounts: str, sign: int = 1) -> list[int]:
        return [sign * (year.balance(*accounts) - year.rise(*accounts)) for year in self.accounts]

    def result(self, account: str, sign: int = 1) -> list[int]:
        return [sign * year.results[account] for year in self.accounts]


class Sheet(Amounts):
    """The years to print, latest first in `books` and in printed order in `years`."""

    def __init__(
        self, company: Company, books: Sequence[Year], style: Style, divisor: int, prefix: str = ""
    ) -> None:
        self.company = company
        self.profile = company.profile
        self.has = company.look_alikes
        self.style = style
        self.divisor = divisor
        self.books = books
        self.years = books[::-1] if style.oldest_first else books
        self.accounts = [year.accounts for year in self.years]
        self._prefix = prefix
        self._in_loss = any(net_income(accounts) < 0 for accounts in self.accounts)
        self.cash_accounts = ("cash", "restricted_cash")
        self.cost_accounts = [f"cost:{i}" for i in range(len(self.profile.asset_classes))]
        self.worn_accounts = [f"depreciation:{i}" for i in range(len(self.cost_accounts))]
        self.stock_accounts = [f"inventory:{i}" for i in range(len(self.profile.inventory_classes))]
        self.asset_accounts = [
            *("cash", "restricted_cash", "receivables", "allowance", "contract_assets", "prepaid"),
            *("intangible", "other_assets"),
            *self.stock_accounts,
            *self.cost_accounts,
            *self.worn_accounts,
        ]

    def word(self, key: str) -> str:
        style = self.style
        negative = self.profile.loss_making if key == "retained_earnings" else self._in_loss
        if negative and f"{key}_or_loss" in style.wording:
            key = f"{key}_or_loss"
        return style.wording[key].label(ifrs=style.ifrs, house=style.house)

    def day(self, day: date | None) -> str:
        return written_date(day, day_first=self.style.ifrs)

    def table(
        self, title: str, columns: list[Column], role: str, caption: str = ""
    ) -> TableBuilder:
        prefix = f"{self._prefix}{role}." if role else ""
        return TableBuilder(title, columns, prefix, self.divisor, caption)

    def yearly(self, title: str, role: str, caption: str = "") -> TableBuilder:
        columns = [Column(str(year.period.end.year), year.period) for year in self.years]
        return self.table(title, columns, role, caption)

    def dated(self, title: str, role: str, caption: str = "") -> TableBuilder:
        ends = [year.period.end for year in self.years]
        return self.table(
            title, [Column(self.day(end), Period(None, end)) for end in ends], role, caption
        )


def written_date(day: date | None, *, day_first: bool) -> str:
    assert day is not None
    month = _MONTHS[day.month]
    return f"{day.day} {month} {day.year}" if day_first else f"{month} {day.day}, {day.year}"


def net_income(accounts: Accounts) -> int:
    return -accounts.moved("net_income", "retained_earnings", "nci")


def lines_if_any(table: TableBuilder, *rows: tuple[str, Sequence[int], str]) -> list[Line]:
    """A line for each (label, amounts, role), leaving out those that are nil throughout."""
    return [table.line(label, amounts, role) for label, amounts, role in rows if any(amounts)]


def across(labels: Sequence[str], total: str = "Total") -> list[Column]:
    """Columns that add across to a total column."""
    parts = [Column(label, component=f"part_{index}") for index, label in enumerate(labels)]
    return [*parts, Column(total, terms=[(1, index) for index in range(len(labels))])]


def with_total(amounts: Sequence[int]) -> list[int]:
    return [*amounts, sum(amounts)]
