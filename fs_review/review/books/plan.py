"""The ratios that one company keeps to from year to year, and its opening balances."""

from collections.abc import Sequence

from fs_review.core.seeding import Stream
from fs_review.review.books.company import Company
from fs_review.review.books.ledger import Ledger
from fs_review.review.books.profiles import Range

WHOLE = 10_000


def split(draws: Stream, amount: int, weights: Sequence[int], percent: int) -> list[int]:
    """Parts that add to the amount exactly, each within about `percent` of its weight."""
    varied = _vary(draws, weights, percent)
    whole = sum(varied)
    parts = [amount * weight // whole for weight in varied[1:]]
    return [amount - sum(parts), *parts] if weights else []


def _vary(draws: Stream, weights: Sequence[int], percent: int) -> list[int]:
    spread = percent * 1000
    return [weight * draws.between(100_000 - spread, 100_000 + spread) for weight in weights]


class Estimates:
    """Amounts drawn near a ratio, which is in basis points."""

    def __init__(self, draws: Stream) -> None:
        self.draws = draws

    def share(self, amount: int, points: Range) -> int:
        """A random part of the amount, drawn finely enough that no digit is favoured."""
        low, high = points
        return amount * ((low << 32) + self.draws.bits(32) * (high - low)) // (WHOLE << 32)

    def about(self, amount: int, points: int = WHOLE, percent: int = 10) -> int:
        spread = percent * 100
        return self.share(amount * points // WHOLE, (WHOLE - spread, WHOLE + spread))

    def split(self, amount: int, weights: Sequence[int], percent: int = 5) -> list[int]:
        return split(self.draws, amount, weights, percent)


class Plan(Estimates):
    """Ratios are in basis points. A year's figure strays a little from its ratio."""

    def __init__(self, company: Company, draws: Stream) -> None:
        super().__init__(draws)
        profile = company.profile
        self.margin = draws.between(*profile.operating_margin)
        self.cost_of_sales = draws.between(*profile.cost_of_sales)
        self.share_based_pay = draws.between(*profile.share_based_pay)
        self.cash = draws.between(*profile.cash)
        self.interest = draws.between(320, 720)
        self.allowance = draws.between(150, 550)
        self.payout = draws.between(2500, 6000)
        self.minority = draws.between(400, 1400) if "nci" in company.look_alikes else 0
        self.revenue_mix = _vary(draws, [weight for _, weight in profile.revenue_lines], 25)
        self.expense_mix = _vary(draws, [weight for _, weight in profile.expense_lines], 20)
        self.inventory_mix = _vary(draws, [weight for _, weight in profile.inventory_classes], 25)
        # Balances that follow revenue; liabilities are negative.
        self.working = {
            "receivables": draws.between(*profile.receivables),
            "inventory": draws.between(*profile.inventory),
            "contract_assets": draws.between(*profile.contract_assets),
            "prepaid": draws.between(80, 260),
            "payables": -draws.between(*profile.payables),
            "accrued": -draws.between(280, 650),
            "deferred_revenue": -draws.between(*profile.deferred_revenue),
        }

    def working_balance(self, name: str, revenue: int) -> int:
        return self.about(revenue, self.working[name], 12)


def open_books(company: Company, plan: Plan) -> Ledger:
    """Bring the balances forward. Paid-in capital takes what the rest of equity leaves."""
    profile, revenue = company.profile, company.opening_revenue
    balances = {name: plan.working_balance(name, revenue) for name in plan.working}
    for index, amount in enumerate(plan.split(balances.pop("inventory"), plan.inventory_mix)):
        balances[f"inventory:{index}"] = amount
    carrying = plan.share(revenue, profile.fixed_assets)
    weights = [weight for _, weight, _ in profile.asset_classes]
    for index, net in enumerate(plan.split(carrying, weights, 25)):
        worn = plan.share(net, (3500, 9000))
        balances[f"cost:{index}"], balances[f"depreciation:{index}"] = net + worn, -worn
    balances |= {
        "cash": plan.about(revenue, plan.cash),
        "allowance": -plan.about(balances["receivables"], plan.allowance),
        "intangible": plan.share(revenue, profile.intangible[1]),
        "other_assets": plan.share(revenue, (200, 600)),
        "other_liabilities": -plan.share(revenue, (200, 500)),
        "tax_payable": -plan.share(revenue, (5, 15) if profile.loss_making else (20, 70)),
        "deferred_tax": 0 if profile.loss_making else -plan.share(carrying, (500, 1100)),
    }
    if "restricted_cash" in company.look_alikes:
        balances["restricted_cash"] = plan.share(balances["cash"], (400, 1800))
    if "capex_payable" in company.look_alikes:
        balances["capex_payable"] = -plan.share(carrying, (80, 250))
    if "dividends_payable" in company.look_alikes:
        dividend = revenue * plan.margin // WHOLE * plan.payout // WHOLE
        balances["dividends_payable"] = -plan.share(dividend, (800, 1700))
    debt = plan.share(sum(balances.values()), profile.debt)
    balances["current_debt"] = -plan.share(debt, (600, 1800))
    balances["long_term_debt"] = -debt - balances["current_debt"]
    balances |= _opening_equity(company, plan, sum(balances.values()))
    return Ledger({**balances, "apic": -sum(balances.values())})


def _opening_equity(company: Company, plan: Plan, equity: int) -> dict[str, int]:
    """Every component but paid-in capital."""
    if company.profile.loss_making:
        retained = plan.share(company.opening_revenue * plan.margin // WHOLE, (15_000, 35_000))
    else:
        retained = plan.share(equity, (4200, 6400))
    balances = {"retained_earnings": -retained, "share_capital": -plan.share(equity, (100, 600))}
    if plan.minority:
        balances["nci"] = -plan.about(equity, plan.minority)
    if "mezzanine" in company.look_alikes:
        balances["mezzanine"] = -plan.share(equity, (300, 1100))
    if company.has_oci:
        balances["aoci"] = plan.share(equity, (-250, 250))
    if company.buys_back and "retired_shares" not in company.look_alikes:
        balances["treasury"] = plan.share(equity, (300, 1200))
    return balances
