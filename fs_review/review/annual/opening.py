"""The ratios that a group keeps to, and the balances that it brings forward."""

from fs_review.core.seeding import Stream
from fs_review.review.annual.group import Group
from fs_review.review.books.ledger import Ledger
from fs_review.review.books.plan import WHOLE, Estimates


class Budget(Estimates):
    """Ratios are in basis points of revenue, or of the balance that they apply to."""

    def __init__(self, group: Group, draws: Stream) -> None:
        super().__init__(draws)
        industry = group.industry
        self.margin = draws.between(*industry.margin)
        self.cost_of_sales = draws.between(*industry.cost_of_sales)
        self.share_based_pay = draws.between(*industry.share_based_pay)
        self.cash = draws.between(*industry.cash)
        self.interest = draws.between(320, 600)
        self.allowance = draws.between(200, 550)
        self.payout = draws.between(2500, 5500)
        self.minority = draws.between(400, 1400) if "nci" in group.has else 0
        self.revenue_mix = self.split(WHOLE, [weight for _, weight in industry.revenue_lines], 25)
        self.expense_mix = self.split(WHOLE, [weight for _, weight in industry.expense_lines], 15)
        # Liabilities are negative.
        self.working = {
            "receivables": draws.between(*industry.receivables),
            "inventory": draws.between(*industry.inventory),
            "contract_assets": draws.between(*industry.contract_assets),
            "prepaid": draws.between(100, 260),
            "payables": -draws.between(*industry.payables),
            "accrued": -draws.between(300, 650),
            "deferred_revenue": -draws.between(*industry.deferred_revenue),
        }


def open_books(group: Group, budget: Budget) -> Ledger:
    """Paid-in capital takes what the rest of equity leaves."""
    industry, revenue, share = group.industry, group.opening_revenue, budget.share
    balances = {name: budget.about(revenue, points) for name, points in budget.working.items()}
    carrying = share(revenue, industry.fixed_assets)
    weights = [weight for _, weight, _ in industry.asset_classes]
    for index, net in enumerate(budget.split(carrying, weights, 25)):
        worn = share(net, (3000, 7000))
        balances[f"cost:{index}"], balances[f"depreciation:{index}"] = net + worn, -worn
    goodwill, leased = share(revenue, industry.goodwill), share(revenue, industry.leases)
    cash, profit = budget.about(revenue, budget.cash), revenue * budget.margin // WHOLE
    balances |= {
        "cash": cash,
        "allowance": -budget.about(balances["receivables"], budget.allowance),
        "goodwill": goodwill,
        "intangibles": share(goodwill, (2500, 5000)),
        "right_of_use": leased,
        "leases": -share(leased, (10_200, 11_200)),
        "own_asset": share(revenue, industry.own_asset[1]),
        "own_liability": -share(revenue, industry.own_liability[1]),
        "other_assets": share(revenue, (300, 700)),
        "other_liabilities": -share(revenue, (200, 450)),
        "provisions": -share(revenue, (150, 400)),
        "tax_payable": -share(profit, (300, 600)),
        "deferred_tax": -share(carrying + goodwill, (400, 800)),
    }
    optional = {
        "restricted_cash": share(cash, (400, 1800)),
        "investments": share(cash, (1500, 6000)),
        "capex_payable": -share(carrying, (80, 200)),
        "dividends_payable": -share(profit * budget.payout // WHOLE, (1000, 1700)),
        "associates": share(profit, (4000, 9000)),
        "pension": -share(revenue, (200, 500)),
    }
    balances |= {name: amount for name, amount in optional.items() if name in group.has}
    debt = share(sum(balances.values()), industry.debt)
    balances["current_debt"] = -share(debt, (600, 1800))
    balances["long_term_debt"] = -debt - balances["current_debt"]
    balances["interest_payable"] = -share(debt * budget.interest // WHOLE, (1500, 3500))
    equity = sum(balances.values())
    balances |= {
        "retained_earnings": -share(equity, (4200, 6400)),
        "share_capital": -share(equity, (100, 600)),
        "nci": -budget.about(equity, budget.minority),
        "aoci": share(equity, (-250, 250)),
        "treasury": share(equity, (300, 1200)) if "buybacks" in group.has else 0,
    }
    if "discontinued" in group.has:
        balances["held_for_sale"] = share(equity, (500, 1400))
        balances["sale_liabilities"] = -share(balances["held_for_sale"], (2000, 4500))
    return Ledger({**balances, "apic": -sum(balances.values())})
