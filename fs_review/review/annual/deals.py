"""Postings for buying one business and selling another. Both happen in the latest year."""

from fs_review.review.annual.group import Group
from fs_review.review.annual.opening import Budget
from fs_review.review.books.ledger import Ledger

# The percentage of acquisitions that have each. A line that is rightly absent looks left out.
_BRINGS_FIXED_ASSETS = 85
_BRINGS_DEBT = 55
_PAID_WHOLLY_IN_SHARES = 10
_PAID_PARTLY_IN_SHARES = 30
_PAID_PARTLY_LATER = 40


def acquire(group: Group, budget: Budget, ledger: Ledger) -> None:
    """Fair values are whole printed units, so a row of them casts exactly."""
    draws, balances, step = budget.draws, ledger.balances, group.scale.step
    weight = draws.between(400, 1000)

    def whole(amount: int) -> int:
        return amount // step * step

    def bring(account: str, amount: int) -> int:
        ledger.post("acquisition", account, "consideration", whole(amount))
        return whole(amount)

    net = sum(
        bring(account, budget.about(balances[account], weight, 35))
        for account in ("receivables", "inventory", "payables", "intangibles")
    )
    net += bring("cash", budget.about(group.opening_revenue * weight // 10_000, budget.cash, 35))
    if draws.chance(_BRINGS_FIXED_ASSETS):
        for index in range(len(group.industry.asset_classes)):
            carrying = balances[f"cost:{index}"] + balances[f"depreciation:{index}"]
            net += bring(f"cost:{index}", budget.about(carrying, weight, 35))
    net += bring("deferred_tax", -budget.share(max(net, step), (300, 800)))
    if draws.chance(_BRINGS_DEBT):
        net += bring("long_term_debt", -budget.share(max(net, step), (1500, 3500)))
    price = net + bring(
        "goodwill", budget.about(balances["goodwill"], 2 * weight, 40) + abs(net) // 5
    )
    if draws.chance(_PAID_WHOLLY_IN_SHARES):
        in_shares, later = price, 0
    else:
        in_shares = budget.share(price, (1500, 4000)) * draws.chance(_PAID_PARTLY_IN_SHARES)
        later = budget.share(price, (500, 1500)) * draws.chance(_PAID_PARTLY_LATER)
    ledger.post("acquisition_shares", "consideration", "apic", whole(in_shares))
    ledger.post("deferred_price", "consideration", "other_liabilities", whole(later))
    ledger.bring_to("cash_paid", "consideration", 0, "cash")


def run_discontinued(group: Group, budget: Budget, ledger: Ledger, *, sells: bool) -> None:
    """The business trades for the comparative year, and for part of the latest until it is sold."""
    balances, share = ledger.balances, budget.share
    sales = share(balances["held_for_sale"], (3000, 6000) if sells else (9000, 13_000))
    result = share(sales, (300, 1000)) * budget.draws.choice((1, 1, -1))
    tax = budget.about(result, group.home.tax_percent * 100)
    ledger.post("discontinued", "cash", "income:sold_revenue", sales)
    ledger.post("discontinued", "expense:sold_expenses", "cash", sales - result)
    ledger.post("discontinued", "expense:sold_tax", "cash", tax)
    ledger.post("discontinued", "held_for_sale", "cash", share(result, (-3000, 3000)))
    if sells:
        net = balances["held_for_sale"] + balances["sale_liabilities"]
        for account in ("held_for_sale", "sale_liabilities"):
            ledger.bring_to("net_assets_sold", account, 0, "income:gain")
        ledger.post("business_sold", "cash", "income:gain", share(net, (10_200, 12_500)))
