"""What an accountant knows: which titles and labels mean the same thing."""

import re
from functools import cache

TITLES = {
    "income": "income statement|statement of (income|operations|profit or loss)",
    "comprehensive": "statement of comprehensive income",
    "balance": "balance sheet|statement of financial position",
    "retained": "statement of retained earnings|retained-earnings reconciliation",
    "equity": "statement of (changes in|stockholders') equity",
    "cash flows": "statement of cash flows|cash-flow summary",
    "cash note": "cash and restricted cash",
    "receivables": "receivables",
    "allowance": "loss allowance|allowance for credit losses",
    "inventory": "inventory|inventories",
    "fixed assets": "property(, plant)? and equipment",
    "debt": "debt|borrowings",
    "maturities": "maturity of (debt|borrowings)",
    "tax": "income tax",
    "tax rate": "tax-rate reconciliation",
    "reclassification": "reclassification of comparatives",
    "segments": "segments",
}

LABELS = {
    "revenue": "(total |net )?revenues?",
    "total expenses": "total (operating |costs and )?expenses",
    "operating profit": "operating (profit|income)|income from operations",
    "interest income": "(finance|interest) income",
    "interest expense": "finance costs|interest expense",
    "profit before tax": "profit before tax|income before income taxes",
    "tax expense": "(income|total|the) tax expense|taxation|provision for income taxes",
    "deferred tax expense": "deferred (income )?tax expense|deferred tax",
    "net income": "net (income|earnings)|profit for the year",
    "parent's share": "(owners|stockholders) of the parent",
    "nci": "non-?controlling interests",
    "oci": "(total )?other comprehensive income",
    "cash": "cash|cash and cash equivalents( on the balance sheet)?",
    "restricted cash": "restricted cash.*",
    "receivables": "(net )?(trade )?receivables|accounts receivable(, net)?",
    "allowance": "loss allowance|allowance for credit losses",
    "inventory": "(total )?inventor(y|ies)",
    "fixed assets": "property(, plant)? and equipment(, net)?",
    "current debt": "(short-term|current) borrowings|current portion of long-term debt",
    "long-term debt": "(long-term|non-current) (debt|borrowings)",
    "total debt": "total (debt|borrowings)",
    "retained earnings": "retained earnings|accumulated (deficit|losses)",
    "parent's equity": "total attributable to owners .*|total parent stockholders' equity",
    "liabilities and equity": "total (liabilities and equity|equity and liabilities)",
    "opening": "opening .*|.* at beginning of year",
    "closing": "closing .*|.* at end of year",
    "balance": r"(balance )?at .*\d{4}",
    "carrying amount": "(carrying amount|net book value) at .*",
    "operating": "net cash .* operating activities",
    "investing": "net cash .* investing activities",
    "financing": "net cash .* financing activities",
    "exchange effect": "effect of exchange rates on cash",
    "capex": "capital expenditures|purchases? of property.*",
    "debt raised": "proceeds from (borrowings|issuance of debt)|raised in the year",
    "debt repaid": "repayments? of (borrowings|debt)|repaid in the year",
    "dividends declared": "dividends( declared)?",
    "share-based pay": "share-based payments|stock-based compensation",
    "share issues": "issue of shares|issuance of common stock",
    "buybacks": "share buybacks|repurchases of common stock",
    "nci distributions": "distributions to non-?controlling interests",
}


def _meaning(text, meanings):
    text = text.lower().replace(" (loss)", "")
    return next((name for name, words in meanings.items() if re.fullmatch(words, text)), text)


@cache
def table_name(title):
    return _meaning(title, TITLES)


@cache
def line_name(label):
    """One name for all the wordings of a line; any other label stands for itself."""
    return _meaning(label, LABELS)
