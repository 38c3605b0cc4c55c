"""The balance sheet, and the statement of changes in equity."""

from collections.abc import Sequence

from fs_review.review.annual.report import Page, Report
from fs_review.review.books.plan import Estimates
from fs_review.review.layout.balance import PARENT_EQUITY
from fs_review.tieout.model import Column, Line, Table

# Most liquid first.
_CURRENT_ASSETS = (
    *("cash", "investments", "restricted_cash", "receivables", "contract_assets", "inventory"),
    "prepaid",
)
_OTHER_ASSETS = (
    *("fixed_assets", "right_of_use", "goodwill", "intangibles", "associates", "own_asset"),
    "other_assets",
)
_OWED_SOON = (
    *("payables", "accrued", "deferred_revenue", "interest_payable", "tax_payable"),
    *("dividends_payable", "capex_payable"),
)
_OWED_LATER = ("deferred_tax", "provisions", "pension", "own_liability", "other_liabilities")
_MOVEMENTS = {
    "net_income": ("net_income",),
    "oci": ("translation", "hedging", "remeasurement", "oci_tax"),
    **{
        name: (name,)
        for name in (
            *("share_issue", "acquisition_shares", "share_based_pay", "buyback", "dividends"),
            "nci_distribution",
        )
    },
}
# The percentage of reports that list debt before what they owe to suppliers.
_DEBT_FIRST = 45


def total_assets(report: Report) -> list[int]:
    fixed = *report.cost_accounts, *report.worn_accounts
    return report.balance(*_CURRENT_ASSETS, *_OTHER_ASSETS, *fixed, "allowance", "held_for_sale")


class _BalanceSheet:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.habits = report.habits
        self.page = report.dated("balance")
        # A format that runs down to net assets deducts liabilities, and shows it.
        self.deducts = not self.habits.isdisjoint(("net_assets", "net_current_assets"))
        self.sign = -1 if self.deducts and "negative_expenses" in self.habits else 1
        self.current_assets = [*_CURRENT_ASSETS, "held_for_sale"]
        if "noncurrent_first" in self.habits:
            self.current_assets[:-1] = _CURRENT_ASSETS[::-1]
        debts = ["current_debt", "current_leases"]
        first = report.draws.chance(_DEBT_FIRST)
        self.owed_soon = [*debts * first, *_OWED_SOON, *debts * (not first), "sale_liabilities"]
        self.owed_later = ["long_term_debt", "long_term_leases", *_OWED_LATER]
        # The latest year repaid all that was due at its start, and a little on new leases.
        repaid, share = (
            report.latest.accounts.moved("lease_principal", "leases"),
            Estimates(report.draws).share,
        )
        self.leases_due = [
            share(repaid, (9400, 10_800) if year is report.latest else (9000, 9800))
            for year in report.years
        ]

    def lay_out(self) -> Table:
        page, habits = self.page, self.habits
        if "net_current_assets" in habits:
            self._down_through_net_current_assets()
            return page.table
        assets = self._assets()
        claims = self._equity() if "equity_first" in habits and not self.deducts else []
        owed = self._liabilities()
        if self.deducts:
            page.sum("net_assets", assets, less=owed)
            self._equity()
        else:
            # "Stockholders' equity" would leave the minority out.
            plain = "nci" in self.report.has and not self.report.group.home.ifrs
            label = self.report.words["balance.claims_with_minority"] if plain else None
            page.sum("total_liabilities_and_equity", owed + (claims or self._equity()), label)
        return page.table

    def _down_through_net_current_assets(self) -> None:
        page = self.page
        fixed = self._section("noncurrent_assets", _OTHER_ASSETS)
        current = self._section("current_assets", self.current_assets)
        soon = self._section("current_liabilities", self.owed_soon, owed=True)
        employed = page.sum("less_current", fixed + page.sum("net_current", current, less=soon))
        later = self._section("noncurrent_liabilities", self.owed_later, owed=True)
        page.sum("net_assets", employed, less=later)
        self._equity()

    def _assets(self) -> list[Line]:
        if not self.report.industry.classified:
            # IFRS asks for the order of liquidity. Otherwise it leads with what it chiefly holds.
            chief = "inventory" if any(self.report.balance("inventory")) else "fixed_assets"
            first = "cash" if self.report.group.home.ifrs else chief
            names = [first, *_CURRENT_ASSETS, "held_for_sale", *_OTHER_ASSETS]
            return self._section("total_assets", list(dict.fromkeys(names)))
        parts = self._classified("assets", self.current_assets, _OTHER_ASSETS, owed=False)
        return self.page.sum("total_assets", parts)

    def _liabilities(self) -> list[Line]:
        if not self.report.industry.classified:
            names = [*_OWED_SOON, "sale_liabilities", "debt", "leases", *_OWED_LATER]
            return self._section("total_liabilities", names, owed=True)
        parts = self._classified("liabilities", self.owed_soon, self.owed_later, owed=True)
        if self.deducts or "total_liabilities" in self.habits:
            return self.page.sum("total_liabilities", parts, sign=self.sign)
        return parts

    def _classified(
        self, side: str, current: Sequence[str], other: Sequence[str], *, owed: bool
    ) -> list[Line]:
        """US GAAP has no subtotal of what is not current."""
        if not self.report.group.home.ifrs:
            return self._section(f"current_{side}", current, owed=owed) + self._lines(other, owed)
        sections = [(f"current_{side}", current), (f"noncurrent_{side}", other)]
        if "noncurrent_first" in self.habits and not (owed and self.deducts):
            sections.reverse()
        return [line for name, names in sections for line in self._section(name, names, owed=owed)]

    def _section(self, name: str, names: Sequence[str], *, owed: bool = False) -> list[Line]:
        page, lines = self.page, []
        page.open(name)
        if (
            names[0] == "cash"
            and "liquid_subtotal" in self.habits
            and "investments" in self.report.has
        ):
            page.open("liquid")
            lines, names = page.close("liquid", self._lines(names[:2], owed)), names[2:]
        label = None if name.startswith("total") else page.obvious
        return page.close(
            name, lines + self._lines(names, owed), label, sign=self.sign if owed else 1
        )

    def _lines(self, names: Sequence[str], owed: bool) -> list[Line]:
        report, lines = self.report, []
        own = {
            "own_asset": report.industry.own_asset,
            "own_liability": report.industry.own_liability,
        }
        for name in names:
            label = report.words.label(own[name][0]) if name in own else None
            amounts = self._amounts(name, -1 if owed else 1)
            lines += self.page.item(name, amounts, label, sign=self.sign if owed else 1)
        return lines

    def _amounts(self, name: str, sign: int) -> list[int]:
        report = self.report
        if name == "current_leases":
            return self.leases_due
        if name == "long_term_leases":
            pairs = zip(report.balance("leases", sign=-1), self.leases_due, strict=True)
            return [owed - due for owed, due in pairs]
        hidden = [] if "restricted_cash_on_face" in self.habits else ["restricted_cash"]
        accounts = {
            "receivables": ["receivables", "allowance"],
            "fixed_assets": report.cost_accounts + report.worn_accounts,
            "restricted_cash": [] if hidden else ["restricted_cash"],
            "other_assets": ["other_assets", *hidden],
            "debt": ["current_debt", "long_term_debt"],
        }
        return report.balance(*accounts.get(name, [name]), sign=sign)

    def _equity(self) -> list[Line]:
        page, report = self.page, self.report
        page.open("total_equity")
        lines = [
            line
            for name in PARENT_EQUITY
            for line in page.item(name, report.balance(name, sign=-1))
        ]
        if "nci" not in report.has:
            return page.close("total_equity", lines, report.words["balance.sole_equity"])
        # Where totals stand above their lines, a subtotal below them would read as one more line.
        parent = lines if page.totals_first else page.sum("parent_equity", lines)
        return page.close("total_equity", parent + page.item("nci", report.balance("nci", sign=-1)))


def balance_sheet(report: Report) -> Table:
    return _BalanceSheet(report).lay_out()


def changes_in_equity(report: Report) -> Table:
    words = report.words
    parts = [name for name in PARENT_EQUITY if any(report.balance(name))]
    columns = [Column(words[f"balance.{name}"], component=name) for name in parts]
    # The accounts behind each column.
    groups = [[name] for name in parts]
    summed = [(1, index) for index in range(len(parts))]
    if "nci" in report.has:
        if "parent_equity_column" in report.habits:
            columns.append(Column(words["equity.parent_equity"], None, "parent_equity", summed))
            groups.append(parts)
            summed = [(1, len(parts))]
        summed = [*summed, (1, len(columns))]
        columns.append(Column(words["balance.nci"], component="nci"))
        groups.append(["nci"])
    columns.append(Column(words["equity.total"], terms=summed))
    groups.append([*parts, "nci"])
    caption = "The comparative year is restated." if "restatement" in report.has else ""
    page = Page(report, "equity", columns, caption)
    page.period = report.comparative.period
    opening = [
        -sum(report.comparative.accounts.opening[name] for name in group) for group in groups
    ]
    balance = page.item(
        "opening", opening, f"{words['equity.balance']} {report.day(page.period.start)}"
    )
    balance[0].indent = 0
    for year in (report.comparative, report.latest):
        page.period, lines = year.period, balance
        for name, events in _MOVEMENTS.items():
            amounts = [-sum(year.accounts.moved(e, *group) for e in events) for group in groups]
            lines = lines + page.item(name, amounts)
        balance = page.sum(
            "closing", lines, f"{words['equity.balance']} {report.day(year.period.end)}"
        )
    return page.table
