"""The standard concepts that the reader knows, in US GAAP and IFRS. Each matches a whole name."""

import re


def _names(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


ASSETS = _names("Assets")
LIABILITIES = _names("Liabilities")
LIABILITIES_AND_EQUITY = _names("LiabilitiesAndStockholdersEquity", "EquityAndLiabilities")
WHOLE_EQUITY = _names(
    r"(StockholdersEquity|PartnersCapital|LimitedLiabilityCompanyLlcMembersEquity)"
    r"IncludingPortionAttributableToNoncontrollingInterest",
    "Equity",
)
PARENT_EQUITY = _names(
    "StockholdersEquity", "PartnersCapital", "MembersEquity", "EquityAttributableToOwnersOfParent"
)
EQUITY = _names(WHOLE_EQUITY.pattern, PARENT_EQUITY.pattern)
MEZZANINE = _names(r"TemporaryEquity\w*(CarryingAmount|Value)\w*", r"RedeemableNoncontrolling\w*")

# Each component of equity: its member in the statement of equity, and its balance-sheet concept.
COMPONENTS = {
    "retained_earnings": (
        _names(
            r"RetainedEarnings(?!Appropriated)\w*Member",
            r"(Accumulated(Deficit|Earnings)|(Retained|Reinvested)(Deficit|Earnings|Income))Member",
            r"\w*DistributionsInExcessOf\w+Member",
        ),
        _names(
            "RetainedEarnings(AccumulatedDeficit|Unappropriated)?",
            "AccumulatedDistributionsInExcessOfNetIncome",
        ),
    ),
    "aoci": (
        _names("AccumulatedOtherComprehensiveIncomeMember", r"AociIncludingPortion\w*"),
        _names("AccumulatedOtherComprehensiveIncome(LossNetOfTax)?"),
    ),
    "share_capital": (
        _names("CommonStockMember", "IssuedCapitalMember"),
        _names("CommonStockValue(Outstanding)?", "IssuedCapital"),
    ),
    "paid_in_capital": (
        _names("AdditionalPaidInCapitalMember", "SharePremiumMember"),
        _names("AdditionalPaidInCapital(CommonStock)?", "SharePremium"),
    ),
    "capital": (
        _names("CommonStockIncludingAdditionalPaidInCapitalMember"),
        _names("CommonStocksIncludingAdditionalPaidInCapital"),
    ),
    "preferred": (_names("PreferredStockMember"), _names("PreferredStockValue(Outstanding)?")),
    "treasury": (
        _names("Treasury(Stock(Common)?|Shares)Member"),
        _names("TreasuryStock(Common)?Value", "TreasuryShares"),
    ),
    "nci": (
        _names("NoncontrollingInterests?Member"),
        _names(
            "MinorityInterest", "NoncontrollingInterests", "NonredeemableNoncontrollingInterest"
        ),
    ),
}
PARENT_MEMBER = _names("ParentMember", "EquityAttributableToOwnersOfParentMember")
COMPONENT_AXIS = _names("StatementEquityComponentsAxis", "ComponentsOfEquityAxis")

WHOLE_PROFIT = _names("ProfitLoss", r"NetIncomeLossIncludingPortionAttributableTo\w+")
PARENT_PROFIT = _names("NetIncomeLoss", "ProfitLossAttributableToOwnersOfParent")
PROFIT = _names(WHOLE_PROFIT.pattern, PARENT_PROFIT.pattern)
COMMON_PROFIT = _names("NetIncomeLossAvailableToCommonStockholdersBasic")
CONTINUING = _names(r"IncomeLossFromContinuingOperations(IncludingPortion\w+)?")
NCI_PROFIT = _names(r"(NetIncome|Profit)LossAttributableTo(Redeemable|Nonredeemable)?Noncontrol\w+")
TRADING = _names(
    r"Revenues?(From\w+)?",
    r"Cost(Of|sAnd)\w+",
    r"OperatingIncomeLoss|OperatingExpenses|GrossProfit",
    r"IncomeTaxExpense(Benefit|ContinuingOperations)",
    r"\w*EarningsPerShare\w*|\w+EarningsLossPerShare",
)
OTHER_COMPREHENSIVE = _names(
    "OtherComprehensiveIncome(LossNetOfTax(PortionAttributableToParent)?)?"
)
COMPREHENSIVE = _names(r"ComprehensiveIncome(NetOfTax\w*)?")
EARNINGS_PER_SHARE = {
    "basic": _names("EarningsPerShareBasic(AndDiluted)?", "BasicEarningsLossPerShare"),
    "diluted": _names("EarningsPerShareDiluted", "DilutedEarningsLossPerShare"),
}
WEIGHTED_SHARES = {
    "basic": _names(
        "WeightedAverageNumberOfShare(sOutstandingBasic|OutstandingBasicAndDiluted)",
        "WeightedAverageShares",
    ),
    "diluted": _names(
        "WeightedAverageNumberOfDilutedSharesOutstanding", "AdjustedWeightedAverageShares"
    ),
}

CASH_SECTION = _names(
    r"(NetCashProvidedByUsedIn|CashFlowsFromUsedIn)(Operating|Investing|Financing)Activities"
    r"(ContinuingOperations)?"
)
CASH_CHANGE = _names(r"Cash\w*PeriodIncreaseDecrease\w*", r"IncreaseDecreaseInCashAndCashEquiv\w*")
CASH = _names(
    "CashAndCashEquivalents(AtCarryingValue)?",
    r"CashAndCashEquivalentsAtCarryingValueIncludingDiscontinuedOperations",
    r"CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents\w*",
    "Cash|CashAndDueFromBanks|CashCashEquivalentsAndFederalFundsSold",
)
# Companies coin their own concepts for these, so any name with the words will do.
OTHER_CASH = re.compile(
    r"Restricted\w*(Cash|Deposit)|Cash\w*(Restricted|Segregated|Escrow|HeldFor|Discontinued|Disposal)"
    r"|(Disposal|Discontinued|HeldForSale)\w*Cash|Overdraft|InterestBearingDepositsInBanks"
    r"|FundsHeldFor|^FederalFundsSold|CashEquivalentsAtCarryingValue$"
)

# Totals that any statement which prints them must cast to.
CERTAIN_TOTALS = _names(
    "Assets|AssetsCurrent|CurrentAssets|Liabilities|LiabilitiesCurrent|CurrentLiabilities",
    "GrossProfit",
    CASH_SECTION.pattern,
)
LIKELY_TOTALS = _names(
    r"Revenues|CostsAndExpenses|OperatingExpenses|OperatingIncomeLoss|NonoperatingIncomeExpense",
    r"IncomeLossFromContinuingOperations\w*|IncomeLossIncludingPortion\w*|\w+Net",
    *(p.pattern for p in (EQUITY, PROFIT, COMMON_PROFIT, OTHER_COMPREHENSIVE, COMPREHENSIVE)),
)
