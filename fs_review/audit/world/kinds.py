"""The kinds of entry. Each one's posting rule stands beside the policy that states it.

The true books and the kept books are both posted by these rules.
"""

from collections.abc import Callable
from typing import NamedTuple

from fs_review.audit.world import accounts as to
from fs_review.audit.world.company import Company
from fs_review.audit.world.days import on
from fs_review.audit.world.draws import WHOLE
from fs_review.audit.world.events import Entry
from fs_review.core.money import divide_rounded

# Accounts and amounts. Debits are positive.
Lines = tuple[tuple[str, int], ...]
Rule = Callable[[Entry, Company], Lines]

CYCLES = ("purchases", "sales", "inventory", "payroll", "fixed assets", "cash")


class Kind(NamedTuple):
    name: str
    cycle: str
    post: Rule
    policy: str
    # The prefix of its pre-numbered documents, if it has any.
    series: str = ""


def _purchase(entry: Entry, company: Company) -> Lines:
    standard = entry.quantity * company.items[entry.item].standard_cost_minor
    variance = entry.amount - standard
    return (to.INVENTORY, standard), (to.PRICE_VARIANCE, variance), (to.PAYABLES, -entry.amount)


def _sale(entry: Entry, company: Company) -> Lines:
    tax = divide_rounded(entry.amount * company.sites[entry.site].sales_tax_bp, WHOLE)
    return (to.RECEIVABLES, entry.amount + tax), (to.SALES, -entry.amount), (to.SALES_TAX, -tax)


def _credit_note(entry: Entry, company: Company) -> Lines:
    return tuple((account, -amount) for account, amount in _sale(entry, company))


def _service(entry: Entry, _: Company) -> Lines:
    months = 13 - on(entry.dated).month if entry.memo == "annual plan" else 12
    earned = divide_rounded(entry.amount * months, 12)
    return (
        (to.RECEIVABLES, entry.amount),
        (to.SERVICE_REVENUE, -earned),
        (to.DEFERRED_REVENUE, earned - entry.amount),
    )


def _moves(debit: str, credit: str) -> Rule:
    return lambda entry, _: ((debit, entry.amount), (credit, -entry.amount))


def _by_memo(rules: dict[str, Rule]) -> Rule:
    return lambda entry, company: rules[entry.memo](entry, company)


_KINDS = (
    Kind(
        "purchase",
        "purchases",
        _purchase,
        "Materials are booked on the day received, at the net weight received. The unit price is "
        "the invoice's price for one kg, less its discount, plus its carriage on the discounted "
        "price (and times the rate of the month of the order, if in another currency), rounded "
        "once. Dr 1200 weight × the item's standard cost, Cr 2000 weight × unit price, and the "
        "difference to 5100.",
        "GR",
    ),
    Kind(
        "accrual",
        "purchases",
        _moves(to.INVENTORY, to.ACCRUED_PURCHASES),
        "Materials received and not yet invoiced, at net weight × standard cost. Dr 1200, Cr 2100.",
        "GU",
    ),
    Kind(
        "expense",
        "purchases",
        _moves(to.OVERHEADS, to.PAYABLES),
        "An invoice for overheads is booked once, on its date. Dr 6100, Cr 2000. Two invoices can "
        "be for the same amount; where one was keyed twice, the later entry is the wrong one, and "
        "has no documents.",
    ),
    Kind(
        "sale",
        "sales",
        _sale,
        "Goods are booked on the day dispatched, at the net weight dispatched. The unit price is "
        "the contract note's price for one kg, less its discount, plus its carriage on the "
        "discounted price, rounded once. Cr 4000 weight × unit price, Cr 2300 tax on that at the "
        "site's rate, Dr 1100 both.",
        "DN",
    ),
    Kind(
        "credit_note",
        "sales",
        _credit_note,
        "A credit approved for a customer is booked on its date. Dr 4000 the amount, Dr 2300 tax "
        "on that at the site's rate, Cr 1100 both.",
        "CN",
    ),
    Kind(
        "service",
        "sales",
        _service,
        "Services are not taxed. Dr 1100 the amount. A finished call-out is earned at once, "
        "Cr 4100. Of a twelve-month plan, a twelfth is earned (Cr 4100) for each month from the "
        "invoice's month to December, both included, rounded once. The rest is Cr 2400.",
    ),
    Kind(
        "issue",
        "inventory",
        _moves(to.MATERIALS, to.INVENTORY),
        "Materials drawn for a job, at net weight × standard cost. Dr 5000, Cr 1200.",
    ),
    Kind(
        "scrap",
        "inventory",
        _moves(to.STOCK_LOSSES, to.INVENTORY),
        "Spoiled materials, at net weight × standard cost. Dr 5200, Cr 1200.",
        "SC",
    ),
    Kind(
        "stock_in",
        "inventory",
        _by_memo(
            {
                "from depot": _moves(to.INVENTORY, to.DEPOT),
                "count surplus": _moves(to.INVENTORY, to.STOCK_LOSSES),
            }
        ),
        "Other additions to a site's stock, at net weight × standard cost. Dr 1200. Cr 1250 if "
        "sent from the depot, or Cr 5200 if found at a bin count.",
    ),
    Kind(
        "wage",
        "payroll",
        _moves(to.WAGES, to.WAGES_PAYABLE),
        "An operator's pay for a two-week period, booked on its last day: the time worked at the "
        "grade's hourly rate on the period's first day, plus piecework, with the shift premium on "
        "both, rounded once. Dr 6000, Cr 2200.",
    ),
    Kind(
        "bonus",
        "payroll",
        _moves(to.WAGES, to.ACCRUED_BONUSES),
        "A bonus is accrued on the day awarded. Dr 6000, Cr 2250.",
        "BN",
    ),
    Kind(
        "works",
        "fixed assets",
        _by_memo(
            {
                "repair": _moves(to.REPAIRS, to.PAYABLES),
                "improvement": _moves(to.MACHINERY, to.PAYABLES),
            }
        ),
        "Work on a machine, Cr 2000. Dr 6200 if it restores the machine, or Dr 1500 if it raises "
        "its capacity, whatever the amount. Depreciation of such work starts the next year.",
    ),
    Kind(
        "depreciation",
        "fixed assets",
        _moves(to.DEPRECIATION, to.ACCUMULATED_DEPRECIATION),
        "At each reading of its running-time meter: the asset's cost less its residual share, × "
        "seconds run ÷ life in seconds, rounded once. Dr 6300, Cr 1550.",
    ),
    Kind(
        "receipt",
        "cash",
        _by_memo(
            {
                "on account": _moves(to.BANK, to.RECEIVABLES),
                "counter sale": _moves(to.BANK, to.SALES),
            }
        ),
        "Checks and card payments, booked on the day received. Dr 1000. Cr 1100 if paid against "
        "the customer's account, or Cr 4000 if for seconds sold over the counter, which are for "
        "resale and not taxed.",
    ),
    Kind(
        "remittance",
        "cash",
        _moves(to.BANK, to.RECEIVABLES),
        "A customer's transfer on account. Dr 1000, Cr 1100.",
    ),
    Kind(
        "payment",
        "cash",
        _by_memo(
            {
                "supplier": _moves(to.PAYABLES, to.BANK),
                "payroll": _moves(to.WAGES_PAYABLE, to.BANK),
                "sales tax": _moves(to.SALES_TAX, to.BANK),
            }
        ),
        "Booked at what left the bank, whatever was owed. Cr 1000. Dr 2000, 2200 or 2300 for a "
        "supplier, the payroll or sales tax.",
    ),
    Kind(
        "bank_charge",
        "cash",
        _moves(to.BANK_CHARGES, to.BANK),
        "Booked on the date of the bank's advice. Dr 6400, Cr 1000.",
        "BA",
    ),
)
KINDS = {kind.name: kind for kind in _KINDS}


def postings(entry: Entry, company: Company) -> Lines:
    return KINDS[entry.kind].post(entry, company)


def postings_of_the_year(entry: Entry | None, company: Company) -> Lines:
    return postings(entry, company) if entry and entry.dated <= company.year_end else ()


def correction(kept: Entry | None, true: Entry | None, company: Company) -> dict[str, int]:
    """What takes the year's books from one entry to the other. None is no entry."""
    gaps = dict(postings_of_the_year(true, company))
    for account, amount in postings_of_the_year(kept, company):
        gaps[account] = gaps.get(account, 0) - amount
    return {account: gap for account, gap in gaps.items() if gap}
