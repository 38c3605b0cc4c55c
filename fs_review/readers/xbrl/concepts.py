"""The standard concepts that the reader knows, in US GAAP and IFRS. Each matches a whole name."""

import re
from functools import lru_cache

_WHOLE_EQUITY = (
    "(StockholdersEquity|PartnersCapital|LimitedLiabilityCompanyLlcMembersEquity)"
    "IncludingPortionAttributableToNoncontrollingInterest|Equity"
)
_SECTION = "(NetCashProvidedByUsedIn|CashFlowsFromUsedIn){}Activities(ContinuingOperations)?"
_SHARES = "WeightedAverageNumberOf"

# Each component of equity: its member in the statement of equity, and its balance-sheet concept.
COMPONENTS = {
    "retained_earnings": (
        r"RetainedEarnings(?!Appropriated)\w*|\w*DistributionsInExcessOf\w+"
        "|Accumulated(Deficit|Earnings)|(Retained|Reinvested)(Deficit|Earnings|Income)",
        "RetainedEarnings(AccumulatedDeficit|Unappropriated)?"
        "|AccumulatedDistributionsInExcessOfNetIncome",
    ),
    "aoci": (
        r"AccumulatedOtherComprehensiveIncome|AociIncludingPortion\w*",
        "AccumulatedOtherComprehensiveIncome(LossNetOfTax)?",
    ),
    "share_capital": ("CommonStock|IssuedCapital", "CommonStockValue(Outstanding)?|IssuedCapital"),
    "apic": (
        "AdditionalPaidInCapital|SharePremium",
        "AdditionalPaidInCapital(CommonStock)?|SharePremium",
    ),
    "capital": (
        "CommonStockIncludingAdditionalPaidInCapital",
        "CommonStocksIncludingAdditionalPaidInCapital",
    ),
    "preferred": ("PreferredStock", "PreferredStockValue(Outstanding)?"),
    "treasury": ("Treasury(Stock(Common)?|Shares)", "TreasuryStock(Common)?Value|TreasuryShares"),
    "nci": (
        "NoncontrollingInterests?",
        "MinorityInterest|NoncontrollingInterests|NonredeemableNoncontrollingInterest",
    ),
}
PARENT_MEMBERS = ("ParentMember", "EquityAttributableToOwnersOfParentMember")
COMPONENT_AXES = ("StatementEquityComponentsAxis", "ComponentsOfEquityAxis")

# By the engine's name for what a line means.
_MEANINGS = {name: concept for name, (_, concept) in COMPONENTS.items()} | {
    "total_assets": "Assets",
    "total_liabilities": "Liabilities",
    "total_liabilities_and_equity": "LiabilitiesAndStockholdersEquity|EquityAndLiabilities",
    "total_equity": f"{_WHOLE_EQUITY}|StockholdersEquity|PartnersCapital|MembersEquity"
    "|EquityAttributableToOwnersOfParent",
    "mezzanine": r"TemporaryEquity\w*(CarryingAmount|Value)\w*|RedeemableNoncontrolling\w*",
    "cash": "CashAndCashEquivalents(AtCarryingValue(IncludingDiscontinuedOperations)?)?"
    r"|CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents\w*"
    "|Cash|CashAndDueFromBanks|CashCashEquivalentsAndFederalFundsSold",
    # Companies coin their own concepts for these, so any name with the words will do.
    "other_cash": r"\w*(Restricted\w*(Cash|Deposit)|(Disposal|Discontinued|HeldForSale)\w*Cash"
    r"|Cash\w*(Restricted|Segregated|Escrow|HeldFor|Discontinued|Disposal)|Overdraft|FundsHeldFor"
    r"|InterestBearingDepositsInBanks)\w*|FederalFundsSold\w*|\w*CashEquivalentsAtCarryingValue",
    "overdraft": r"\w*Overdraft\w*",
    "net_income": r"ProfitLoss|NetIncomeLossIncludingPortionAttributableTo\w+",
    "parent_income": "NetIncomeLoss|ProfitLossAttributableToOwnersOfParent",
    "common_income": "NetIncomeLossAvailableToCommonStockholdersBasic",
    "continuing_income": r"IncomeLossFromContinuingOperations(IncludingPortion\w+)?",
    "nci_income": r"(NetIncome|Profit)LossAttributableTo(Redeemable|Nonredeemable)?Noncontrol\w+",
    "trading": r"Revenues?(From\w+)?|Cost(Of|sAnd)\w+|OperatingIncomeLoss|OperatingExpenses"
    r"|GrossProfit|IncomeTaxExpense(Benefit|ContinuingOperations)"
    r"|\w*EarningsPerShare\w*|\w+EarningsLossPerShare",
    "oci": "OtherComprehensiveIncome(LossNetOfTax(PortionAttributableToParent)?)?",
    "comprehensive_income": r"ComprehensiveIncome(NetOfTax\w*)?",
    "basic_eps": "EarningsPerShareBasic(AndDiluted)?|BasicEarningsLossPerShare",
    "diluted_eps": "EarningsPerShareDiluted|DilutedEarningsLossPerShare",
    "basic_eps_part": r"(IncomeLossFromContinuing|\w*Discontinued)Operation\w*PerBasicShare",
    "diluted_eps_part": r"(IncomeLossFromContinuing|\w*Discontinued)Operation\w*PerDilutedShare",
    "basic_shares": f"{_SHARES}Share(sOutstandingBasic|OutstandingBasicAndDiluted)"
    "|WeightedAverageShares",
    "diluted_shares": f"{_SHARES}DilutedSharesOutstanding|AdjustedWeightedAverageShares",
    "diluted_shares_part": rf"{_SHARES}SharesOutstandingBasic|IncrementalCommonShares\w+"
    r"|\w+DilutedSharesOutstandingAdjustment",
    # What shows that earnings per share divide something other than the printed profit.
    "adjusts_basic": r"PreferredStock\w*Dividends\w*(IncomeStatementImpact|OtherAdjustments)"
    r"|UndistributedEarnings\w*Basic|ParticipatingSecurities\w*Basic|TemporaryEquityAccretion\w+",
    "adjusts_diluted": r"(AmountOf)?DilutiveSecurities\w*|InterestOnConvertibleDebtNetOfTax",
    "diluted_income": "NetIncomeLossAvailableToCommonStockholdersDiluted",
    "operating": _SECTION.format("Operating"),
    "investing": _SECTION.format("Investing"),
    "financing": _SECTION.format("Financing"),
    "net_change": r"Cash\w*PeriodIncreaseDecrease\w*|IncreaseDecreaseInCashAndCashEquiv\w*",
    # Totals that any statement which prints them must cast to, and lines that are often totals.
    "certain_total": "Assets|AssetsCurrent|CurrentAssets|Liabilities|LiabilitiesCurrent"
    f"|CurrentLiabilities|GrossProfit|{_SECTION.format('(Operating|Investing|Financing)')}",
    "likely_total": "Revenues|CostsAndExpenses|OperatingExpenses|OperatingIncomeLoss"
    r"|NonoperatingIncomeExpense|IncomeLossFromContinuingOperations\w*"
    r"|IncomeLossIncludingPortion\w*|\w+Net",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _MEANINGS.items()}
PROFITS = ("net_income", "parent_income", "common_income")
SECTIONS = ("operating", "investing", "financing")


@lru_cache(maxsize=2**14)
def meanings(concept: str) -> frozenset[str]:
    return frozenset(name for name, pattern in _PATTERNS.items() if pattern.fullmatch(concept))


@lru_cache(maxsize=2**10)
def component_of(member: str) -> str | None:
    named = (x for x, (known, _) in COMPONENTS.items() if re.fullmatch(f"({known})Member", member))
    return "parent_equity" if member in PARENT_MEMBERS else next(named, None)
