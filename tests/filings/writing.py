"""A small inline XBRL filing of an invented company, which a test may alter before writing it."""

from dataclasses import dataclass, field
from decimal import Decimal
from html import escape

Y24, Y23 = "2024-01-01/2024-12-31", "2023-01-01/2023-12-31"
D24, D23, D22 = "2024-12-31", "2023-12-31", "2022-12-31"
EQUITY = "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest"
ALL_CASH = "CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents"
MEMBERS = ("CommonStockMember", "RetainedEarningsMember", "NoncontrollingInterestMember", None)


@dataclass
class Row:
    label: str
    concept: str = ""
    values: list = field(default_factory=list)
    periods: tuple = ()
    members: tuple = ()
    unit: str = "usd"


@dataclass
class Sheet:
    title: str
    headers: list
    rows: list

    def row(self, label, nth=0):
        return [row for row in self.rows if row.label == label][nth]


def rows(periods, *specs):
    return [Row(spec) if isinstance(spec, str) else _row(periods, *spec) for spec in specs]


def _row(periods, label, concept, *values):
    unit = "pershare" if "PerShare" in concept else "shares" if "Shares" in concept else "usd"
    return Row(label, concept, list(values), periods, unit=unit)


def balance_sheet():
    lines = rows(
        (D24, D23),
        "Current assets:",
        ("Cash and cash equivalents", "CashAndCashEquivalentsAtCarryingValue", 5210, 4105),
        ("Receivables", "AccountsReceivableNetCurrent", 7342, 6890),
        ("Inventories", "InventoryNet", 3118, 3377),
        ("Total current assets", "AssetsCurrent", 15670, 14372),
        ("Equipment, at cost", "PropertyPlantAndEquipmentGross", 30411, 27209),
        ("Less: accumulated depreciation", "AccumulatedDepreciation", 12260, 10145),
        ("Equipment, net", "PropertyPlantAndEquipmentNet", 18151, 17064),
        ("Other assets", "OtherAssetsNoncurrent", 1933, 1720),
        ("Total assets", "Assets", 35754, 33156),
        "Current liabilities:",
        ("Payables", "AccountsPayableCurrent", 4871, 5013),
        ("Accrued expenses", "AccruedLiabilitiesCurrent", 2269, 1987),
        ("Total current liabilities", "LiabilitiesCurrent", 7140, 7000),
        ("Long-term debt", "LongTermDebtNoncurrent", 8455, 9255),
        "Equity:",
        ("Common stock", "CommonStockValue", 6412, 6150),
        ("Retained earnings", "RetainedEarningsAccumulatedDeficit", 12862, 10037),
        ("Total stockholders' equity", "StockholdersEquity", 19274, 16187),
        ("Noncontrolling interests", "MinorityInterest", 885, 714),
        ("Total equity", EQUITY, 20159, 16901),
        ("Total liabilities and equity", "LiabilitiesAndStockholdersEquity", 35754, 33156),
    )
    return Sheet("Consolidated Balance Sheets", ["2024", "2023"], lines)


def income_statement():
    lines = rows(
        (Y24, Y23),
        ("Revenue", "Revenues", 48213, 44106),
        ("Cost of revenue", "CostOfRevenue", 30127, 28340),
        ("Gross profit", "GrossProfit", 18086, 15766),
        ("Selling and administrative", "SellingGeneralAndAdministrativeExpense", 9418, 8873),
        ("Research", "ResearchAndDevelopmentExpense", 2731, 2502),
        ("Operating income", "OperatingIncomeLoss", 5937, 4391),
        ("Interest expense", "InterestExpense", -512, -577),
        ("Income before taxes", "IncomeLossFromContinuingOperationsBeforeIncomeTaxes", 5425, 3814),
        ("Income taxes", "IncomeTaxExpenseBenefit", 1229, 871),
        ("Net income", "ProfitLoss", 4196, 2943),
        (
            "Less: noncontrolling share",
            "NetIncomeLossAttributableToNoncontrollingInterest",
            171,
            96,
        ),
        ("Net income of the parent", "NetIncomeLoss", 4025, 2847),
        ("Basic earnings per share", "EarningsPerShareBasic", Decimal("3.22"), Decimal("2.30")),
        ("Basic shares", "WeightedAverageNumberOfSharesOutstandingBasic", 1250, 1238),
    )
    return Sheet("Consolidated Statements of Income", ["2024", "2023"], lines)


def equity_by_component():
    def line(label, concept, period, *values):
        return Row(label, concept, list(values), (period,) * 4, MEMBERS)

    lines = [
        line("Balance at December 31, 2022", EQUITY, D22, 5921, 8290, 618, 14829),
        line("Net income", "ProfitLoss", Y23, None, 2847, 96, 2943),
        line("Dividends", "Dividends", Y23, None, -1100, 0, -1100),
        line("Stock issued", "StockIssued", Y23, 229, None, None, 229),
        line("Balance at December 31, 2023", EQUITY, D23, 6150, 10037, 714, 16901),
        line("Net income", "ProfitLoss", Y24, None, 4025, 171, 4196),
        line("Dividends", "Dividends", Y24, None, -1200, 0, -1200),
        line("Stock issued", "StockIssued", Y24, 262, None, None, 262),
        line("Balance at December 31, 2024", EQUITY, D24, 6412, 12862, 885, 20159),
    ]
    headers = ["Common stock", "Retained earnings", "Noncontrolling", "Total"]
    return Sheet("Consolidated Statements of Equity", headers, lines)


def equity_by_period():
    def section(name, member, opening, movements, closing):
        lines = [
            *rows((D23, D22), ("Beginning balance", EQUITY, *opening)),
            *rows((Y24, Y23), *movements),
            *rows((D24, D23), ("Ending balance", EQUITY, *closing)),
        ]
        for line in lines:
            line.members = (member, member)
        return [Row(name), *lines]

    issued = [("Stock issued", "StockIssued", 262, 229)]
    earned = [("Net income", "NetIncomeLoss", 4025, 2847), ("Dividends", "Dividends", -1200, -1100)]
    shared = [("Net income", "ProfitLoss", 171, 96)]
    lines = [
        *section("Common stock:", MEMBERS[0], (6150, 5921), issued, (6412, 6150)),
        *section("Retained earnings:", MEMBERS[1], (10037, 8290), earned, (12862, 10037)),
        *section("Noncontrolling:", MEMBERS[2], (714, 618), shared, (885, 714)),
        *rows((D24, D23), ("Total equity", EQUITY, 20159, 16901)),
    ]
    return Sheet("Consolidated Statements of Equity", ["2024", "2023"], lines)


def cash_flows():
    section = "NetCashProvidedByUsedIn{}Activities".format
    lines = rows(
        (Y24, Y23),
        "Operating activities:",
        ("Net income", "ProfitLoss", 4196, 2943),
        ("Depreciation", "Depreciation", 2115, 1964),
        ("Working capital", "IncreaseDecreaseInOperatingCapital", -211, -638),
        ("Net cash from operating activities", section("Operating"), 6100, 4269),
        "Investing activities:",
        ("Equipment bought", "PaymentsToAcquirePropertyPlantAndEquipment", -3202, -2750),
        ("Other", "PaymentsForProceedsFromOtherInvestingActivities", 0, 143),
        ("Net cash used in investing activities", section("Investing"), -3202, -2607),
        "Financing activities:",
        ("Debt repaid", "RepaymentsOfDebt", -800, -450),
        ("Dividends paid", "PaymentsOfDividends", -1200, -1100),
        ("Stock issued", "ProceedsFromIssuanceOfCommonStock", 262, 229),
        ("Net cash used in financing activities", section("Financing"), -1738, -1321),
        ("Net change in cash", f"{ALL_CASH}PeriodIncreaseDecrease", 1160, 341),
    )
    lines += rows((D23, D22), ("Cash and restricted cash, opening", ALL_CASH, 4417, 4076))
    lines += rows((D24, D23), ("Cash and restricted cash, closing", ALL_CASH, 5577, 4417))
    lines += rows((Y24, Y23), "Supplemental:", ("Interest paid", "InterestPaidNet", 498, 561))
    return Sheet("Consolidated Statements of Cash Flows", ["2024", "2023"], lines)


class Filing:
    def __init__(self):
        self.entity = "Harbour Tools Inc."
        self.balance = balance_sheet()
        self.income = income_statement()
        self.equity = equity_by_component()
        self.flows = cash_flows()
        self.sheets = None
        self.notes = rows((D24, D23), ("Restricted cash", "RestrictedCashNoncurrent", 367, 312))
        self._contexts = {}

    def write(self, path):
        path.write_text(self.html(), encoding="utf-8")
        return path

    def html(self):
        sheets = self.sheets or [self.balance, self.income, self.equity, self.flows]
        body = "".join(map(self._table, sheets))
        notes = self._table(Sheet("Note 1", ["2024", "2023"], self.notes))
        year = self._context(Y24, None)
        return f"""<?xml version="1.0" encoding="UTF-8"?>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"
 xmlns:x="http://www.xbrl.org/2003/instance" xmlns:d="http://xbrl.org/2006/xbrldi">
<body><ix:header><ix:resources>{"".join(xml for _, xml in self._contexts.values())}
<x:unit id="usd"><x:measure>iso4217:USD</x:measure></x:unit>
<x:unit id="shares"><x:measure>x:shares</x:measure></x:unit>
<x:unit id="pershare"><x:divide><x:measure>iso4217:USD</x:measure><x:measure>x:shares</x:measure>
</x:divide></x:unit></ix:resources></ix:header>
<p><ix:nonNumeric name="dei:EntityRegistrantName" contextRef="{year}">{escape(self.entity)}
</ix:nonNumeric></p>
{body}
<ix:nonNumeric name="us-gaap:NotesTextBlock" contextRef="{year}">{notes}</ix:nonNumeric>
</body></html>
"""

    def _table(self, sheet):
        headers = "".join(f'<td colspan="3">{header}</td>' for header in sheet.headers)
        lines = "\n".join(
            f"<tr><td>{escape(row.label)}</td>"
            + "".join(self._cells(row, column) for column in range(len(row.values)))
            + "</tr>"
            for row in sheet.rows
        )
        return (
            f"<hr/><p>{sheet.title}</p><p>(in thousands)</p>\n"
            f"<table><tr><td></td>{headers}</tr>\n{lines}</table>\n"
        )

    def _cells(self, row, column):
        value = row.values[column]
        if value is None:
            return '<td colspan="3"></td>'
        context = self._context(row.periods[column], row.members[column] if row.members else None)
        form, text = ("num-dot-decimal", f"{abs(value):,}") if value else ("fixed-zero", "—")
        sign = ' sign="-"' if value < 0 else ""
        fact = (
            f'<ix:nonFraction name="us-gaap:{row.concept}" contextRef="{context}"{sign}'
            f' unitRef="{row.unit}" scale="{0 if row.unit == "pershare" else 3}"'
            f' format="ixt:{form}">{text}</ix:nonFraction>'
        )
        opening, closing = ("(", ")") if value < 0 else ("", "")
        return f"<td>$</td><td>{opening}{fact}</td><td>{closing}</td>"

    def _context(self, period, member):
        if (period, member) not in self._contexts:
            name = f"c{len(self._contexts)}"
            start, _, end = period.rpartition("/")
            when = f"<x:instant>{end}</x:instant>"
            if start:
                when = f"<x:startDate>{start}</x:startDate><x:endDate>{end}</x:endDate>"
            part = member and (
                '<x:segment><d:explicitMember dimension="us-gaap:StatementEquityComponentsAxis">'
                f"us-gaap:{member}</d:explicitMember></x:segment>"
            )
            self._contexts[period, member] = (
                name,
                f'<x:context id="{name}"><x:entity>{part or ""}</x:entity>'
                f"<x:period>{when}</x:period></x:context>\n",
            )
        return self._contexts[period, member][0]
