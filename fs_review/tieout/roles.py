"""The roles that lines play in the checks. Task files store these values, so none may change.

A role is "TABLE.LINE". A column of one component adds ":COMPONENT" to the roles of its lines.
"""


def of(table: str, line: str, component: str | None = None) -> str:
    return within(f"{table}.{line}", component)


def within(role: str, component: str | None) -> str:
    return f"{role}:{component}" if component else role


def line_in(role: str) -> str:
    return role.partition(":")[0].partition(".")[2]


def component_in(role: str) -> str | None:
    return role.partition(":")[2] or None


TOTAL_ASSETS = "balance.total_assets"
TOTAL_LIABILITIES = "balance.total_liabilities"
TOTAL_EQUITY = "balance.total_equity"
TOTAL_CLAIMS = "balance.total_liabilities_and_equity"
NET_ASSETS = "balance.net_assets"
PARENT_EQUITY = "balance.parent_equity"
# Any claim that is in neither total liabilities nor total equity.
MEZZANINE = "balance.mezzanine"
NCI = "balance.nci"
RETAINED_EARNINGS = "balance.retained_earnings"
TREASURY = "balance.treasury"
CASH = "balance.cash"
RESTRICTED_CASH = "balance.restricted_cash"
CAPEX_PAYABLE = "balance.capex_payable"
CURRENT_DEBT = "balance.current_debt"
DIVIDENDS_PAYABLE = "balance.dividends_payable"
FIXED_ASSETS = "balance.fixed_assets"
INVENTORY = "balance.inventory"
LONG_TERM_DEBT = "balance.long_term_debt"
RECEIVABLES = "balance.receivables"

REVENUE = "income.revenue"
OPERATING_PROFIT = "income.operating_profit"
PRETAX = "income.pretax"
TAX = "income.tax"
NET_INCOME = "income.net_income"
PARENT_INCOME = "income.parent_income"
NCI_INCOME = "income.nci_income"
DEPRECIATION = "income.depreciation"
OCI = "comprehensive.other"
COMPREHENSIVE_NET_INCOME = "comprehensive.net_income"
BASIC_SHARES = "income.basic_shares"
DIVIDENDS_PER_SHARE = "income.dividends_per_share"

CASH_SECTIONS = ("cash_flow.operating", "cash_flow.investing", "cash_flow.financing")
OPENING_CASH = "cash_flow.opening"
CASH_CHANGE = "cash_flow.net_change"
CLOSING_CASH = "cash_flow.closing"
CASH_FLOW_PARENT_INCOME = "cash_flow.parent_income"
CASH_FLOW_DEPRECIATION = "cash_flow.depreciation"
CASH_FLOW_CAPEX = "cash_flow.capex"
CASH_FLOW_DEBT_RAISED = "cash_flow.debt_raised"
CASH_FLOW_DEBT_REPAID = "cash_flow.debt_repaid"
CASH_FLOW_DEFERRED_TAX = "cash_flow.deferred_tax"
CASH_FLOW_DIVIDENDS = "cash_flow.dividends"
CASH_FLOW_NET_INCOME = "cash_flow.net_income"

OPENING_EQUITY = "equity.opening"
CLOSING_EQUITY = "equity.closing"
EQUITY_NET_INCOME = "equity.net_income"
EQUITY_OCI = "equity.oci"
EQUITY_DIVIDENDS = "equity.dividends"

OTHER_CASH = "cash_bridge.other"
ALLOWANCE = "receivables.allowance"
NET_FIXED_ASSETS = "fixed_assets.net"
DEPRECIATION_CHARGE = "depreciation.charge"
EFFECTIVE_TAX_RATE = "tax_rate.effective"
CASH_BRIDGE_CASH = "cash_bridge.cash"
CASH_BRIDGE_TOTAL = "cash_bridge.total"
COST_ADDITIONS = "cost.additions"
DEBT_CLOSING = "debt.closing"
DEBT_RAISED = "debt.raised"
DEBT_REPAID = "debt.repaid"
INVENTORY_TOTAL = "inventory.total"
MATURITIES_FIRST_YEAR = "maturities.first_year"
MATURITIES_TOTAL = "maturities.total"
RECEIVABLES_NET = "receivables.net"
SEGMENTS_ASSETS = "segments.assets"
SEGMENTS_OPERATING_PROFIT = "segments.operating_profit"
SEGMENTS_REVENUE = "segments.revenue"
TAX_DEFERRED = "tax.deferred"
TAX_TOTAL = "tax.total"
TAX_RATE_PRETAX = "tax_rate.pretax"
TAX_RATE_TOTAL = "tax_rate.total"
