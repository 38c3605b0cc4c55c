"""The labels of levels 1 to 5."""

from typing import NamedTuple


class Wording(NamedTuple):
    """A label under each framework. A pair holds two house styles."""

    us_gaap: str | tuple[str, str]
    ifrs: str | tuple[str, str]

    def label(self, *, ifrs: bool, house: int) -> str:
        words = self.ifrs if ifrs else self.us_gaap
        return words if isinstance(words, str) else words[house]


WORDING = {
    # Titles
    "income_title": Wording(
        ("Statement of income", "Statement of operations"),
        ("Income statement", "Statement of profit or loss"),
    ),
    "balance_title": Wording("Balance sheet", ("Balance sheet", "Statement of financial position")),
    "equity_title": Wording("Statement of stockholders' equity", "Statement of changes in equity"),
    "fixed_assets_title": Wording("Property and equipment", "Property, plant and equipment"),
    "debt_title": Wording("Debt", "Borrowings"),
    # Income statement
    "revenue": Wording(("Revenues", "Net revenue"), "Revenue"),
    "total_revenue": Wording("Total revenues", "Total revenue"),
    "cost_of_sales": Wording(("Cost of revenues", "Cost of sales"), "Cost of sales"),
    "operating_profit": Wording(("Operating income", "Income from operations"), "Operating profit"),
    "operating_profit_or_loss": Wording("Operating income (loss)", "Operating profit (loss)"),
    "interest_income": Wording("Interest income", "Finance income"),
    "interest_expense": Wording("Interest expense", "Finance costs"),
    "pretax": Wording("Income before income taxes", "Profit before tax"),
    "pretax_or_loss": Wording("Income (loss) before income taxes", "Profit (loss) before tax"),
    "tax": Wording(
        ("Provision for income taxes", "Income tax expense"), ("Income tax expense", "Taxation")
    ),
    "net_income": Wording(("Net income", "Net earnings"), "Profit for the year"),
    "net_income_or_loss": Wording("Net income (loss)", "Profit (loss) for the year"),
    "eps": Wording("earnings per share", "earnings per share"),
    "eps_or_loss": Wording("earnings (loss) per share", "earnings (loss) per share"),
    "parent_income": Wording("Stockholders of the parent", "Owners of the parent"),
    "nci": Wording("Noncontrolling interests", "Non-controlling interests"),
    # Balance sheet
    "receivables": Wording("Accounts receivable, net", "Trade receivables"),
    "contract_assets": Wording("Unbilled revenue", "Contract assets"),
    "inventory": Wording(("Inventories", "Inventory"), "Inventories"),
    "prepaid": Wording("Prepaid expenses", "Prepayments"),
    "fixed_assets": Wording("Property and equipment, net", "Property, plant and equipment"),
    "payables": Wording("Accounts payable", "Trade payables"),
    "accrued": Wording(("Accrued liabilities", "Accrued expenses"), "Accruals"),
    "deferred_revenue": Wording("Deferred revenue", "Contract liabilities"),
    "tax_payable": Wording("Income taxes payable", "Current tax liabilities"),
    "current_debt": Wording("Current portion of long-term debt", "Current borrowings"),
    "long_term_debt": Wording("Long-term debt", "Non-current borrowings"),
    "deferred_tax_liability": Wording("Deferred income taxes", "Deferred tax liabilities"),
    "share_capital": Wording("Common stock", "Share capital"),
    "apic": Wording("Additional paid-in capital", "Capital reserves"),
    "treasury": Wording("Treasury stock", "Treasury shares"),
    "retained_earnings": Wording("Retained earnings", "Retained earnings"),
    "retained_earnings_or_loss": Wording("Accumulated deficit", "Accumulated losses"),
    "aoci": Wording(
        "Accumulated other comprehensive income (loss)", "Hedging and translation reserves"
    ),
    "parent_equity": Wording(
        "Total parent stockholders' equity", "Total attributable to owners of the parent"
    ),
    "total_liabilities_and_equity": Wording(
        "Total liabilities and equity", "Total equity and liabilities"
    ),
    # Cash flows and equity
    "share_based_pay": Wording("Stock-based compensation", "Share-based payments"),
    "deferred_tax": Wording("Deferred income tax expense", "Deferred tax expense"),
    "operating": Wording(
        "Net cash provided by (used in) operating activities", "Net cash from operating activities"
    ),
    "investing": Wording(
        "Net cash provided by (used in) investing activities", "Net cash from investing activities"
    ),
    "financing": Wording(
        "Net cash provided by (used in) financing activities", "Net cash from financing activities"
    ),
    "capex": Wording(
        ("Purchases of property and equipment", "Capital expenditures"),
        "Purchase of property, plant and equipment",
    ),
    "disposal": Wording("Proceeds from sales of property and equipment", "Proceeds from disposals"),
    "other_investing": Wording("Other investing activities", "Other investing activities"),
    "other_financing": Wording("Other financing activities", "Other financing activities"),
    "dividends": Wording("Dividends paid", "Dividends paid"),
    "debt_raised": Wording("Proceeds from issuance of debt", "Proceeds from borrowings"),
    "debt_repaid": Wording("Repayments of debt", "Repayment of borrowings"),
    "share_issue": Wording("Issuance of common stock", "Issue of shares"),
    "buyback": Wording("Repurchases of common stock", "Share buybacks"),
    "nci_distribution": Wording(
        "Distributions to noncontrolling interests", "Distributions to non-controlling interests"
    ),
    "cumulative_effect": Wording(
        "Cumulative effect of new accounting standard", "Adjustment on adoption of new standard"
    ),
    # Notes
    "gross_receivables": Wording("Accounts receivable, gross", "Gross trade receivables"),
    "net_receivables": Wording("Accounts receivable, net", "Net trade receivables"),
    "allowance": Wording("Allowance for credit losses", "Loss allowance"),
    "net_book_value": Wording("Net book value", "Carrying amount"),
    "unrecognised": Wording("Change in valuation allowance", "Tax losses not recognised"),
}
