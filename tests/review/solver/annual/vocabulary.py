"""What an accountant knows. In each section, the first pattern found in a label names it."""

import re
from functools import cache

REVENUE = "revenue|turnover"
OPERATING_PROFIT = (
    "operating (income|earnings|profit|result)|(income|profit) from operations|trading profit"
    "|results from operating"
)
PRETAX = "before (income |provision for income )?tax|pre-tax"
EARNED = "(interest|investment|finance|financial) income|interest receivable"
INTEREST = "interest (and debt )?expense|financ(e|ial) (costs|expense|charges)|interest payable and"
TAX = "provision for income taxes|tax (expense|provision|charge)|tax on profit|taxes on income"
NET_INCOME = "net (income|earnings)|for the (financial )?(year|period)"
MINORITY = "non-?controlling|minority|outside shareholders"
CASH = "cash and (cash )?equivalents|cash at bank|bank balances"
LEASED = "right-of-use|leased assets|lease assets|assets held under leases|rights of use"
LEASES = "lease (liabilities|obligations|creditors)|obligations under leases"
FIXED = (
    "property.* equipment|plant and equipment|\\btangible|(rental|let) properties|for rental|fleet"
)
INTANGIBLES = "intangible|concessions"
DEBT = "debt\\b|borrowings|notes and loans|interest-bearing|bank loans|loan capital"
PROVISIONS = "^provisions|(other|long-term) reserves"
PENSION = "pension|retirement benefit"
SHARE_PAY = "-based (compensation|payment)|share scheme|share awards"
WORKING = {
    "interest payable": "accrued interest|interest payable|interest accrued|interest owing",
    "tax payable": "tax(es)? (payable|owing|creditor)|accrued income taxes|current tax",
    "contract assets": "contract assets|unbilled|accrued income|recoverable on contracts",
    "receivables": "receivable|debtors",
    "inventory": "inventor|stocks|stock on hand",
    "prepaid": "prepa|expenses paid in advance|deferred charges",
    "payables": "accounts payable|trade (payables|creditors)|to suppliers",
    "accrued": "accru",
    "deferred revenue": "contract liabilities|(deferred|unearned) (revenue|income$)|on account"
    "|air traffic|advance ticket|in advance|customer deposits|home buyers",
}
WORKING_ASSETS = ("contract assets", "receivables", "inventory", "prepaid")

TITLES = {
    "reconciliation": "to operating cash flow",
    "combined": "profit or loss and other",
    "comprehensive": "comprehensive income|recognised income",
    "income": "statements? of (income|operations|earnings|profit)|income statement|loss account",
    "balance": "balance sheet|financial position",
    "equity": "statements? of .*equity",
    "cash flows": "cash flow",
    "segments": "segment|divisional|class of business",
    "revenue": REVENUE,
    "finance costs": INTEREST,
    "tax": "of the (charge|expense)|current and deferred",
    "tax rate": "rate reconciliation",
    "discontinued": "discontinued",
    "shares": "per share|average shares",
    "acquisition": "acquisition|combination|purchase of a subsidiary",
    "cash note": "cash",
    "receivables": "receivable",
    "allowance": "allowance",
    "inventory": WORKING["inventory"],
    "fixed assets": FIXED,
    "goodwill": "goodwill",
    "intangibles": INTANGIBLES,
    "leased": LEASED,
    "leases": LEASES,
    "net debt": "^net (in)?debt",
    "maturities": "maturit|repayment",
    "debt": DEBT,
    "accrued": "accru",
    "provisions": PROVISIONS,
    "share pay": SHARE_PAY,
    "restatement": "restatement|correction|prior-year",
    "associates": "associate",
    "pension": PENSION,
    "adjusted": "ebitda",
}
EQUITY = {
    "nci": MINORITY,
    "share capital": "^(common|capital) stock|(share|issued|subscribed) capital",
    "paid-in": "paid-in|excess of par|capital reserves|surplus",
    "treasury": "treasury|own shares",
    "retained": "(retained|reinvested|accumulated) (earnings|profits)|loss account"
    "|revenue reserves",
    "other reserves": "other comprehensive|reserves$(?<!and reserves)",
}
ROLL = {
    "opening": "beginning|start of|opening|brought forward",
    "closing": "end of|closing|ending|carried forward",
    "acquired": "acqui|assumed|scope of consolidation",
}
COMPREHENSIVE = {
    "remeasurement": "pension scheme",
    "oci": "other comprehensive",
    "comprehensive": "comprehensive income",
}
INCOME = {
    "nci": MINORITY,
    "parent": "attributable to|of the (parent|company)|parent's",
    "discontinued": "discontinued",
    "continuing": "continuing",
    "associates": "associate",
    "pretax": PRETAX,
    "gross profit": "^gross (profit|margin|result)",
    "other income": "(other|sundry) operating income",
    "operating profit": OPERATING_PROFIT,
    "net finance": "net financ|net non-operating",
    "earned": EARNED,
    "interest": INTEREST,
    "tax": TAX,
    "depreciation": "depreciation",
    "net income": NET_INCOME,
}
CASH_FLOWS = {
    "discontinued cash": "cash.* discontinued operations",
    "other": "^other",
    "operating": "operating activities",
    "investing": "investing activities",
    "financing": "financing activities",
    "generated": "cash generated",
    "business sold": "proceeds from .* business",
    "discontinued": "discontinued",
    "continuing": "continuing",
    "pretax": PRETAX,
    "leased depreciation": f"depreciation of (finance lease )?({LEASED})|of finance lease assets",
    "depreciation": "depreciation",
    "amortisation": "amorti",
    "associate dividends": "dividends received",
    "associates": "associate",
    "share pay": SHARE_PAY,
    "deferred tax": "^deferred .*tax",
    "pension charge": "pension (charge|cost)",
    "contributions": "contributions",
    "interest paid": "interest paid|paid for interest",
    "tax paid": "tax(es)? paid|paid for income taxes",
    "tax": TAX,
    "earned": EARNED,
    "interest": INTEREST,
    "acquisition": "net of cash acquired",
    "disposal": "(proceeds|receipts) from (sale|disposal)",
    "intangibles bought": INTANGIBLES,
    "capex": f"{FIXED}|capital expenditure",
    "lease principal": "lease",
    "share issue": "from issu",
    "debt raised": "^proceeds|drawn down|taken up",
    "debt repaid": "repayment|principal payments|redeemed|paid off",
    "nci distribution": MINORITY,
    "dividends": "dividends",
    "buyback": "^(re)?purchase",
    "net change": "^net (change|increase|movement)",
    "net income": NET_INCOME,
    **ROLL,
}
LINES = {
    "income": INCOME,
    "combined": COMPREHENSIVE | INCOME,
    "comprehensive": COMPREHENSIVE | INCOME,
    "balance": {
        "claims": "total (liabilities and|equity and liab)",
        "less current": "total assets less",
        "total assets": "^(total )?assets$",
        "total liabilities": "^(total )?liabilities$",
        "net current": "net current assets",
        "net assets": "^net assets",
        "restricted cash": "restricted cash",
        "cash": CASH,
        "goodwill": "goodwill",
        "leased": LEASED,
        "leases": LEASES,
        "intangibles": INTANGIBLES,
        "associates": "associate",
        "pension": PENSION,
        "dividends payable": "dividends",
        "capex payable": "capital expenditure",
        "fixed assets": FIXED,
        **WORKING,
        "debt": DEBT,
        "provisions": PROVISIONS,
    },
    "cash flows": CASH_FLOWS,
    "reconciliation": CASH_FLOWS,
    "equity": {
        "balance": r"\d{4}",
        "oci": "other comprehensive",
        "acquisition": "acqui",
        "share pay": SHARE_PAY,
        "share issue": "^issu",
        "buyback": "purchase",
        "nci distribution": MINORITY,
        "dividends": "dividends",
        "net income": NET_INCOME,
    },
    "segments": {
        "external": "external",
        "revenue": f"^total .*({REVENUE})",
        "operating profit": OPERATING_PROFIT,
        "assets": "assets",
    },
    "finance costs": {"lease interest": "^interest on .*lease", "debt interest": "^interest on"},
    "tax": {"current": "current", "deferred": "deferred"},
    "tax rate": {"rate": "%\\)"},
    "discontinued": {"subtotal": "before tax", "proceeds": "proceeds|consideration"},
    "shares": {"diluted": "diluted", "basic": "basic"},
    "acquisition": {
        "price": "total consideration|purchase price",
        "contributed": "contributed",
        "cash": "^cash|bank balances",
        "shares": "issued",
        "goodwill": "goodwill",
        "intangibles": INTANGIBLES,
        "fixed assets": FIXED,
        "debt": DEBT,
        **WORKING,
    },
    "receivables": {"allowance": "allowance", "subtotal": "total amounts"},
    "fixed assets": {
        "net": "(book value|carrying amount) at",
        "balance": r"^at .*\d{4}",
        "acquired": ROLL["acquired"],
        "additions": "additions",
        "charge": "depreciation|charge",
    },
    "intangibles": ROLL | {"additions": "additions", "charge": "amorti|charge"},
    "leased": ROLL | {"additions": "additions", "charge": "depreciation|charge"},
    "leases": ROLL | {"new": "new|additions", "payments": "payments", "interest": "interest"},
    "debt": ROLL | {"raised": "raised|drawn|issued|proceeds|new", "repaid": "repa|redeemed"},
    "associates": ROLL | {"share": "share of", "dividends": "dividends"},
    "pension": ROLL
    | {"charge": "service|charged", "contributions": "contrib", "remeasurement": "losses"},
    **dict.fromkeys(("goodwill", "allowance", "provisions"), ROLL),
    "working capital": WORKING,
    "equity section": EQUITY,
    "titles": TITLES,
    "subjects": {
        "segment": "segment",
        "organic": "excluding the acquired",
        "gross profit": "gross profit",
        "pretax": PRETAX,
        "operating": "cash from operating|operating cash flow",
        "operating profit": OPERATING_PROFIT,
        "interest": INTEREST,
        "tax": TAX,
        "dividends": "dividends",
        "parent": "attributable",
        "capex": "cash spent",
        "cash": "cash.* on the balance sheet",
        "receivables": WORKING["receivables"],
        "inventory": WORKING["inventory"],
        "debt": DEBT,
        "total assets": "total assets",
        "revenue": REVENUE,
    },
}


@cache
def meaning(section, label):
    """None for a label that no rule needs to recognise."""
    patterns = LINES.get(section, {}).items()
    return next((name for name, pattern in patterns if re.search(pattern, label.lower())), None)
