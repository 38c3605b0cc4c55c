"""A group's postings for two years. Every statement and note is drawn from them."""

from dataclasses import dataclass

from fs_review.core.seeding import Stream
from fs_review.review.annual import deals
from fs_review.review.annual.group import Group
from fs_review.review.annual.opening import Budget, open_books
from fs_review.review.books.plan import WHOLE
from fs_review.review.books.trading import Year
from fs_review.tieout.model import Period

_BORROWS_PERCENT = 75
_ISSUES_SHARES_PERCENT = 65


@dataclass(frozen=True, slots=True)
class Books:
    latest: Year
    comparative: Year


def keep_books(group: Group, draws: Stream) -> Books:
    business = _Business(group, draws)
    comparative = business.trade(years_ago=1)
    return Books(business.trade(years_ago=0), comparative)


class _Business:
    def __init__(self, group: Group, draws: Stream) -> None:
        self.group = group
        self.industry = group.industry
        self.draws = draws
        self.budget = Budget(group, draws)
        self.share, self.about = self.budget.share, self.budget.about
        self.ledger = open_books(group, self.budget)
        self.post, self.bring_to = self.ledger.post, self.ledger.bring_to
        self.balances = self.ledger.balances
        self.revenue = group.opening_revenue
        self.overheads = f"expense:{len(self.industry.expense_lines) - 1}"
        by_function = bool(self.budget.cost_of_sales)
        self.wear = "expense:cost_of_sales" if by_function else "expense:depreciation"
        # Where expenses are shown by nature, pay belongs with the staff costs.
        lines = [label for label, _ in self.industry.expense_lines]
        pay = [i for i, label in enumerate(lines) if "staff" in label or "wages" in label]
        self.staff = f"expense:{pay[0]}" if pay else self.overheads
        cents_a_share = draws.between(150, 700)
        self.shares = self.revenue * self.budget.margin // WHOLE * 65 // cents_a_share
        self.price_cents = cents_a_share * draws.between(12, 24)
        self.par = -self.balances["share_capital"], self.shares

    def trade(self, years_ago: int) -> Year:
        group, ledger, opening_shares = self.group, self.ledger, self.shares
        self.revenue += self.share(self.revenue, self.industry.growth)
        if "acquisition" in group.has and not years_ago:
            before = self.balances["apic"]
            deals.acquire(group, self.budget, ledger)
            self._register_shares("acquisition_shares", before - self.balances["apic"])
        self._sell()
        self._use_fixed_assets()
        self._use_leases_and_intangibles()
        self._provide()
        self._spend()
        self._bear_interest()
        tax_items = self._bear_tax()
        minority = self.about(ledger.profit(), self.budget.minority, 20)
        if "discontinued" in group.has:
            deals.run_discontinued(group, self.budget, ledger, sells=not years_ago)
        profit = ledger.profit()
        ledger.close_results(minority)
        self._move_other_balances()
        self._revalue()
        self._reward_owners(profit - minority, minority)
        self._fund()
        basic = (opening_shares + self.shares) // 2
        start, end = (
            group.year_end.replace(year=group.year_end.year - years_ago - n) for n in (1, 0)
        )
        diluted = basic + self.share(basic, (80, 450))
        return Year(Period(start, end), ledger.end_year(), basic, diluted, tax_items)

    def _settle(self, event: str, account: str, against: str) -> None:
        self.bring_to(
            event, account, self.about(self.revenue, self.budget.working[account]), against
        )

    def _sell(self) -> None:
        for index, amount in enumerate(self.budget.split(self.revenue, self.budget.revenue_mix)):
            self.post("sale", "receivables", f"income:{index}", amount)
        self._settle("billing", "deferred_revenue", "receivables")
        self._settle("billing", "contract_assets", "receivables")
        written_off = self.share(-self.balances["allowance"], (2000, 5000))
        self.post("write_off", "allowance", "receivables", written_off)
        self._settle("receipts", "receivables", "cash")
        needed = self.about(self.balances["receivables"], self.budget.allowance)
        charge = max(needed + self.balances["allowance"], self.share(written_off, (3000, 6000)))
        self.post("bad_debts", self.overheads, "allowance", charge)
        if "other_income" in self.group.has:
            self.post("other_receipts", "cash", "income:other", self.share(self.revenue, (30, 90)))

    def _use_fixed_assets(self) -> None:
        bought = 0
        for index, (_, _, life) in enumerate(self.industry.asset_classes):
            cost, worn = f"cost:{index}", f"depreciation:{index}"
            charge = self.about(self.balances[cost] // life, percent=6)
            scrapped = self.share(-self.balances[worn], (300, 1000))
            carrying = self.share(scrapped, (1000, 2500))
            additions = self.share(charge, (9000, 17_000))
            self.post("depreciation", self.wear, worn, charge)
            self.post("disposal", worn, cost, scrapped)
            self.post("disposal", self.overheads, cost, carrying)
            self.post("disposal", "cash", self.overheads, self.share(carrying, (6000, 12_000)))
            self.post("addition", cost, "capex_payable", additions)
            bought += additions
        unpaid = self.share(bought, (600, 2400)) if "capex_payable" in self.group.has else 0
        self.bring_to("capex", "capex_payable", -unpaid, "cash")

    def _use_leases_and_intangibles(self) -> None:
        used = self.share(self.balances["right_of_use"], (1200, 1900))
        self.post("depreciation", self.wear, "right_of_use", used)
        self.post("new_leases", "right_of_use", "leases", self.share(used, (6000, 15_000)))
        self.post("lease_principal", "leases", "cash", self.about(used))
        amortised = self.share(self.balances["intangibles"], (800, 1400))
        self.post("amortisation", self.wear, "intangibles", amortised)
        self.post("intangibles_bought", "intangibles", "cash", self.share(amortised, (3000, 9000)))

    def _provide(self) -> None:
        provided, deficit = -self.balances["provisions"], -self.balances["pension"]
        self.post("provided", self.overheads, "provisions", self.share(provided, (1500, 3500)))
        self.post("payments", "provisions", "cash", self.share(provided, (1200, 3200)))
        self.post("pension_charge", self.staff, "pension", self.share(deficit, (1000, 1800)))
        self.post("contributions", "pension", "cash", self.share(deficit, (1200, 2400)))
        other = self.share(-self.balances["other_liabilities"], (-900, 1500))
        self.post("accrual", self.overheads, "other_liabilities", other)
        awards = self.about(self.revenue, self.budget.share_based_pay)
        self.post("share_based_pay", self.staff, "apic", awards)

    def _spend(self) -> None:
        budget, revenue = self.budget, self.revenue
        if budget.cost_of_sales:
            goods = self.about(revenue, budget.cost_of_sales, 2) - self.balances[self.wear]
            self.post("sale", self.wear, "payables", goods)
        self._settle("purchase", "inventory", "payables")
        running_costs = self.ledger.profit() - self.about(revenue, budget.margin, 12)
        for index, amount in enumerate(budget.split(running_costs, budget.expense_mix)):
            self.post("expense", f"expense:{index}", "accrued", amount)
        for account in ("prepaid", "payables", "accrued"):
            self._settle("payments", account, "cash")

    def _bear_interest(self) -> None:
        balances, rate = self.balances, self.budget.interest
        interest = self.about(-balances["current_debt"] - balances["long_term_debt"], rate, 6)
        self.post("interest", "expense:debt_interest", "interest_payable", interest)
        self.bring_to(
            "interest_paid", "interest_payable", -self.share(interest, (1500, 3500)), "cash"
        )
        on_leases = self.about(-balances["leases"], rate)
        self.post("interest", "expense:lease_interest", "leases", on_leases)
        self.post("interest_paid", "leases", "cash", on_leases)
        # US GAAP discounts few provisions, and puts their accretion among operating expenses.
        unwound = self.about(-balances["provisions"], rate) * self.group.home.ifrs
        self.post("interest", "expense:unwinding", "provisions", unwound)
        earned = self.share(self.about(self.revenue, self.budget.cash), (120, 380))
        self.post("interest_received", "cash", "income:interest", earned)
        result = self.share(balances["associates"], (700, 1400))
        self.post("associates", "associates", "income:associates", result)
        self.post("associate_dividends", "cash", "associates", self.share(result, (3000, 7000)))

    def _bear_tax(self) -> dict[str, int]:
        pretax, rate = self.ledger.profit(), self.group.home.tax_percent
        items = {
            "statutory": (pretax * rate + 50) // 100,
            "foreign_rates": self.share(pretax, (-250, 250)),
            "non_deductible": self.share(pretax, (60, 280)),
            "credits": -self.share(pretax, (50, 300)),
            "other": self.share(pretax, (-150, 150)),
        }
        charge = sum(items.values())
        deferred = max(self.share(charge, (-1500, 2500)), self.balances["deferred_tax"] // 3)
        self.post("current_tax", "expense:tax", "tax_payable", charge - deferred)
        self.post("deferred_tax", "expense:tax", "deferred_tax", deferred)
        self.bring_to(
            "tax_paid", "tax_payable", -self.share(charge - deferred, (1200, 3500)), "cash"
        )
        return items

    def _move_other_balances(self) -> None:
        for event, account, points in (
            ("other_investing", "other_assets", (-1000, 2000)),
            ("other_investing", "own_asset", (-800, 1200)),
            ("investments", "investments", (-3000, 3500)),
            ("other_financing", "other_liabilities", (-900, -300)),
            ("other_financing", "own_liability", (-500, 900)),
            ("transfer", "restricted_cash", (-2500, 3500)),
        ):
            self.post(event, account, "cash", self.share(self.balances[account], points))

    def _revalue(self) -> None:
        """Other comprehensive income, of which the minority has a part of the translation."""
        balances, before = self.balances, self.balances["aoci"]
        drift = self.draws.between(50, 160) * self.draws.choice((1, -1))
        classes = range(len(self.industry.asset_classes))
        for account in (
            "goodwill",
            *(f"{side}:{i}" for i in classes for side in ("cost", "depreciation")),
        ):
            self.post("translation", account, "aoci", balances[account] * drift // WHOLE)
        self.post(
            "translation",
            "cash",
            "aoci",
            self.about(self.revenue, self.budget.cash) * drift // WHOLE,
        )
        minority = self.about(before - balances["aoci"], self.budget.minority, 30)
        self.post("translation", "aoci", "nci", minority)
        rate = self.group.home.tax_percent
        for event, account, reserve, points in (
            ("hedging", "other_assets", "aoci", (-700, 700)),
            ("remeasurement", "pension", "retained_earnings", (-1800, 1800)),
        ):
            gain = self.share(abs(balances[account]), points)
            self.post(event, account, reserve, gain)
            self.post("oci_tax", reserve, "deferred_tax", gain * rate // 100)

    def _reward_owners(self, profit: int, minority: int) -> None:
        has = self.group.has
        if "dividends" in has:
            declared = self.about(profit, self.budget.payout)
            self.post("dividends", "retained_earnings", "dividends_payable", declared)
            owed = self.share(declared, (1800, 3400)) if "dividends_payable" in has else 0
            self.bring_to("dividends", "dividends_payable", -owed, "cash")
        self.post("nci_distribution", "nci", "cash", self.share(minority, (2500, 7000)))
        if "buybacks" in has:
            spent = self.share(profit, (1000, 3500))
            self.shares -= spent * 100 // self.price_cents
            self.post("buyback", "treasury", "cash", spent)

    def _fund(self) -> None:
        balances = self.balances
        repaid = -balances["current_debt"]
        self.post("debt_repaid", "current_debt", "cash", repaid)
        short = self.about(self.revenue, self.budget.cash * 8 // 10, 25) - balances["cash"]
        wanted = self.share(repaid, (4000, 14_000)) * self.draws.chance(_BORROWS_PERCENT)
        self.post("debt_raised", "cash", "long_term_debt", max(wanted, short))
        falling_due = self.share(-balances["long_term_debt"], (600, 1800))
        self.post("falling_due", "long_term_debt", "current_debt", falling_due)
        if self.draws.chance(_ISSUES_SHARES_PERCENT):
            raised = self.share(self.revenue, (15, 60))
            self.post("share_issue", "cash", "apic", raised)
            self._register_shares("share_issue", raised)

    def _register_shares(self, event: str, value: int) -> None:
        """Move the par value of shares worth that much from paid-in to share capital."""
        count, step = value * 100 // self.price_cents, self.group.scale.step
        capital, shares = self.par
        self.shares += count
        # At least one printed digit, since a blank would say that they have no par value.
        digits = max(capital * count // shares // step, bool(count))
        self.post(event, "apic", "share_capital", digits * step)
