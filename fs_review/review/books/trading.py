"""A year's postings, from sales to dividends."""

from dataclasses import dataclass

from fs_review.core.seeding import Stream
from fs_review.review.books.company import Company
from fs_review.review.books.ledger import Accounts
from fs_review.review.books.plan import WHOLE, Plan, open_books
from fs_review.tieout.model import Period


@dataclass(frozen=True, slots=True)
class Year:
    period: Period
    accounts: Accounts
    # Weighted averages, counted in the books' unit.
    basic_shares: int
    diluted_shares: int
    # Tax at the statutory rate, then what reconciles it to the charge.
    tax_items: dict[str, int]


def keep_books(company: Company, years: int, draws: Stream) -> list[Year]:
    """The latest year comes first, as it does in print."""
    business = _Business(company, draws)
    adoption = draws.below(years) if "cumulative_effect" in company.look_alikes else None
    return [business.trade(ago, ago == adoption) for ago in reversed(range(years))][::-1]


class _Business:
    def __init__(self, company: Company, draws: Stream) -> None:
        self.company = company
        self.profile = company.profile
        self.has = company.look_alikes
        self.draws = draws
        self.plan = Plan(company, draws)
        self.ledger = open_books(company, self.plan)
        self.post = self.ledger.post
        self.balances = self.ledger.balances
        self.revenue = company.opening_revenue
        # The last expense line is the administrative one.
        self.overheads = f"expense:{len(self.profile.expense_lines) - 1}"
        cents_a_share = draws.between(150, 700)
        self.shares = abs(self.revenue * self.plan.margin) // WHOLE * 70 // cents_a_share
        self.price_cents = cents_a_share * draws.between(12, 24)
        self.par_capital = -self.balances["share_capital"], self.shares

    def trade(self, years_ago: int, adopts_standard: bool) -> Year:
        plan, opening_shares = self.plan, self.shares
        self.revenue += plan.share(self.revenue, self.profile.growth)
        if adopts_standard:
            effect = plan.share(-self.balances["other_liabilities"], (500, 2000))
            effect *= self.draws.choice((1, 1, -1))
            self.post("cumulative_effect", "retained_earnings", "other_liabilities", effect)
        net_interest = self._bear_interest()
        self._sell()
        self._use_fixed_assets()
        self._spend(net_interest)
        tax_items = self._bear_tax()
        profit = self.ledger.profit()
        minority = plan.about(profit, plan.minority, 20)
        self.ledger.close_results(minority)
        self._move_other_balances()
        self._reward_owners(profit - minority, minority)
        self._fund()
        basic = (opening_shares + self.shares) // 2
        # Options would reduce a loss per share, so they are left out in a loss year.
        diluted = basic + (plan.share(basic, (80, 600)) if profit > 0 else 0)
        period = Period(self.company.year_end(years_ago + 1), self.company.year_end(years_ago))
        return Year(period, self.ledger.end_year(), basic, diluted, tax_items)

    def _settle(self, event: str, account: str, against: str) -> None:
        balance = self.plan.working_balance(account, self.revenue)
        self.ledger.bring_to(event, account, balance, against)

    def _sell(self) -> None:
        plan = self.plan
        for index, amount in enumerate(plan.split(self.revenue, plan.revenue_mix)):
            self.post("sale", "receivables", f"income:{index}", amount)
        self._settle("billing", "deferred_revenue", "receivables")
        self._settle("billing", "contract_assets", "receivables")
        written_off = plan.share(-self.balances["allowance"], (2000, 5000))
        self.post("write_off", "allowance", "receivables", written_off)
        self._settle("collection", "receivables", "cash")
        needed = plan.about(self.balances["receivables"], plan.allowance)
        charge = max(needed + self.balances["allowance"], plan.share(written_off, (2000, 5000)))
        self.post("bad_debts", self.overheads, "allowance", charge)

    def _use_fixed_assets(self) -> None:
        plan, bought = self.plan, 0
        charged_to = self.overheads if plan.cost_of_sales else "expense:depreciation"
        if plan.cost_of_sales and self.profile.name == "manufacturer":
            charged_to = "expense:cost_of_sales"
        for index, (_, _, life) in enumerate(self.profile.asset_classes):
            cost, worn = f"cost:{index}", f"depreciation:{index}"
            charge = plan.about(self.balances[cost] // life, percent=6)
            charge = min(charge, (self.balances[cost] + self.balances[worn]) * 45 // 100)
            scrapped = plan.share(-self.balances[worn], (300, 1200))
            carrying = plan.share(scrapped, (800, 2500))
            proceeds = plan.share(carrying, (5000, 12_000))
            additions = plan.share(charge, (9000, 26_000 if self.profile.loss_making else 18_000))
            self.post("depreciation", charged_to, worn, charge)
            self.post("disposal", worn, cost, scrapped)
            self.post("disposal", "cash", cost, proceeds)
            self.post("disposal", self.overheads, cost, carrying - proceeds)
            self.post("addition", cost, "capex_payable", additions)
            bought += additions
        unpaid = plan.share(bought, (600, 2400)) if "capex_payable" in self.has else 0
        self.ledger.bring_to("capex", "capex_payable", -unpaid, "cash")

    def _bear_interest(self) -> int:
        debt = -self.balances["current_debt"] - self.balances["long_term_debt"]
        interest = self.plan.about(debt, self.plan.interest, 6)
        earned = self.plan.share(self.balances["cash"], (80, 350))
        self.post("interest", "expense:interest", "cash", interest)
        self.post("interest", "cash", "income:interest", earned)
        return interest - earned

    def _spend(self, net_interest: int) -> None:
        plan, revenue = self.plan, self.revenue
        awards = plan.about(revenue, plan.share_based_pay)
        self.post("share_based_pay", "expense:0", "apic", awards)
        provided = plan.share(-self.balances["other_liabilities"], (-900, 1800))
        self.post("provision", self.overheads, "other_liabilities", provided)
        stocked = "inventory:0" if plan.inventory_mix else "payables"
        goods = plan.about(revenue, plan.cost_of_sales, 2) - self.balances["expense:cost_of_sales"]
        self.post("sale", "expense:cost_of_sales", stocked, goods)
        stock = plan.split(plan.working_balance("inventory", revenue), plan.inventory_mix, 12)
        for index, amount in enumerate(stock):
            self.ledger.bring_to("purchase", f"inventory:{index}", amount, "payables")
        running_costs = self.ledger.profit() - self._pretax_target(net_interest)
        for index, amount in enumerate(plan.split(running_costs, plan.expense_mix)):
            self.post("expense", f"expense:{index}", "accrued", amount)
        for account in ("prepaid", "payables", "accrued"):
            self._settle("payment", account, "cash")

    def _pretax_target(self, net_interest: int) -> int:
        """Never close to nil, where the tax rate and earnings per share stop making sense."""
        plan = self.plan
        pretax = plan.about(self.revenue, plan.margin, 18) - net_interest
        if self.profile.loss_making:
            return pretax
        if plan.margin < 1000 and self.draws.chance(8):
            return -plan.share(self.revenue, (120, 260))
        return max(pretax, plan.share(self.revenue, (180, 260)))

    def _bear_tax(self) -> dict[str, int]:
        plan, pretax = self.plan, self.ledger.profit()
        items = {
            "statutory": (pretax * self.company.home.tax_percent + 50) // 100,
            "non_deductible": plan.share(abs(pretax), (40, 280)),
            "credits": -plan.share(abs(pretax), (30, 300)),
            "other": plan.share(abs(pretax), (-150, 150)),
        }
        provided = -self.balances["deferred_tax"]
        if pretax > 0:
            deferred = max(plan.share(sum(items.values()), (-1200, 2500)), -provided // 3)
            current = sum(items.values()) - deferred
        else:
            current = plan.share(-pretax, (30, 160))
            deferred = max(plan.share(items["statutory"], (4000, 7000)), -provided // 2)
            items["unrecognised"] = current + deferred - sum(items.values())
        self.post("current_tax", "expense:tax", "tax_payable", current)
        self.post("deferred_tax", "expense:tax", "deferred_tax", deferred)
        self.ledger.bring_to("payment", "tax_payable", -plan.share(current, (1200, 3500)), "cash")
        return items

    def _move_other_balances(self) -> None:
        plan, balances = self.plan, self.balances
        invested = plan.share(balances["other_assets"], (-1000, 2000))
        self.post("other_investing", "other_assets", "cash", invested)
        if self.draws.chance(60):
            acquired = plan.share(balances["intangible"], (50, 500))
            self.post("other_investing", "intangible", "cash", acquired)
        leases = plan.share(-balances["other_liabilities"], (300, 1100))
        self.post("other_financing", "other_liabilities", "cash", leases)
        pledged = plan.share(balances["restricted_cash"], (-2500, 3500))
        self.post("transfer", "restricted_cash", "cash", pledged)
        if self.company.has_oci:
            gain = plan.share(balances["other_assets"], (-700, 700))
            self.post("hedging", "other_assets", "aoci", gain)
        if "fx" in self.has:
            drift = self.draws.between(80, 300) * self.draws.choice((1, -1))
            self.post(
                "translation", "cash", "aoci", plan.about(self.revenue, plan.cash) * drift // WHOLE
            )
            for index in range(len(self.profile.asset_classes)):
                cost, worn = f"cost:{index}", f"depreciation:{index}"
                for account in (cost, worn):
                    moved = balances[account] * drift // (3 * WHOLE)
                    self.post("translation", account, "aoci", moved)

    def _reward_owners(self, profit: int, minority: int) -> None:
        plan, balances = self.plan, self.balances
        if self.company.pays_dividends:
            # A poor year is paid for out of reserves, as boards dislike a cut.
            usual = self.revenue * plan.margin // WHOLE * 55 // 100
            wanted = plan.about(max(profit, usual), plan.payout)
            declared = min(wanted, max(-balances["retained_earnings"] // 2, 0))
            self.post("dividends", "retained_earnings", "dividends_payable", declared)
            owed = plan.share(declared, (1800, 3400)) if "dividends_payable" in self.has else 0
            self.ledger.bring_to("dividends", "dividends_payable", -owed, "cash")
        if minority > 0:
            self.post("nci_distribution", "nci", "cash", plan.share(minority, (2500, 7000)))
        if self.company.buys_back and profit > 0:
            spent = plan.share(profit, (1000, 3500))
            count = spent * 100 // self.price_cents
            self.shares -= count
            if "retired_shares" in self.has:
                self.post("buyback", "share_capital", "cash", self._par(count))
                self.post("buyback", "retained_earnings", "cash", spent - self._par(count))
            else:
                self.post("buyback", "treasury", "cash", spent)

    def _fund(self) -> None:
        plan, balances = self.plan, self.balances
        repaid = -balances["current_debt"]
        self.post("debt_repaid", "current_debt", "cash", repaid)
        short = max(plan.about(self.revenue, plan.cash * 7 // 10, 25) - balances["cash"], 0)
        borrowed = plan.share(repaid, (4000, 14_000)) if self.draws.chance(75) else 0
        if self.profile.loss_making:
            raised = short + plan.share(self.revenue, (200, 1500))
        else:
            borrowed = max(borrowed, short)
            raised = plan.share(self.revenue, (10, 60)) if self.draws.chance(65) else 0
        self.post("debt_raised", "cash", "long_term_debt", borrowed)
        falling_due = plan.share(-balances["long_term_debt"], (600, 1800))
        self.post("falling_due", "long_term_debt", "current_debt", falling_due)
        count = raised * 100 // self.price_cents
        self.shares += count
        self.post("share_issue", "cash", "share_capital", self._par(count))
        self.post("share_issue", "cash", "apic", raised - self._par(count))

    def _par(self, count: int) -> int:
        capital, shares = self.par_capital
        return capital * count // shares
