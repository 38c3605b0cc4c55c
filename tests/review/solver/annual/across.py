"""Ties from one table to another."""

from itertools import combinations

from .reading import Table, minus, ratio, tie
from .sums import cells, minority_share
from .vocabulary import WORKING, WORKING_ASSETS, meaning

TO_FACE = "note_to_face_mismatch"


def agree(kind, *figures):
    return [tie(kind, one, other) for one, other in combinations(figures, 2)]


def fall(report, name, year):
    """Last year's balance less this year's; None where last year's is not printed."""
    if not report["balance"].named(name):
        return []
    if year == report.years[0]:
        return None
    return report.held(name, year - 1) + minus(report.held(name, year))


def paid_against(kind, report, flow, due, owed, year):
    fallen = fall(report, owed, year)
    if fallen is not None and due:
        return tie(kind, [abs(paid) for paid in report.flow(flow, year)], due + fallen)
    return None


def equity_year(report, year):
    """That year's movements, with a column for each component."""
    table = report["equity"]
    start, end = (
        next(i for i, row in enumerate(table.rows) if row.year == each) for each in (year - 1, year)
    )
    names = {column: meaning("equity section", column) or "parent" for column in table.columns}
    names[table.columns[-1]] = "total equity"
    rows = [
        type(row)(**vars(row) | {"cells": {names[c]: cell for c, cell in row.cells.items()}})
        for row in table.rows[start : end + 1]
    ]
    return Table("", None, list(names.values()), rows)


def comprehensive(report):
    return report["comprehensive"] if report["comprehensive"].rows else report["income"]


def parents_profit(report, year):
    return report["income"]("parent", year) or report["income"]("net income", year)


def cash(report):
    flows, note = report["cash flows"], report["cash note"]
    for year in report.years:
        noted = [row.cells[year] for row in note.rows]
        held, restricted = report.held("cash", year), report.held("restricted cash", year)
        for stated in (flows("closing", year), flows("opening", year + 1)):
            yield tie("cash_mismatch", stated, held + (restricted or noted[1:2]))
            yield tie("cash_mismatch", stated, noted[2:])
        yield tie("cash_mismatch", noted[:1], held)
        yield tie("cash_mismatch", noted[1:2], restricted)


def profit_and_equity(report):
    income, other = report["income"], comprehensive(report)
    for year in report.years:
        moved, kind = equity_year(report, year), "net_income_mismatch"
        whole = (
            income("net income", year),
            other("net income", year),
            report.flow("net income", year),
        )
        yield from agree(kind, *whole, moved("net income", "total equity"))
        shares = moved("net income", "retained"), moved("net income", "parent")
        yield from agree(kind, parents_profit(report, year), *shares)
        yield tie(kind, minority_share(report, year), moved("net income", "nci"))
        yield tie("oci_mismatch", other("oci", year), moved("oci", "total equity"))
        minority = moved("net income", "nci") + moved("oci", "nci")
        yield tie("oci_mismatch", other("comprehensive nci", year), minority)
        for row in moved.named("balance"):
            for column in moved.columns:
                face = report["balance"](column, row.year)
                yield tie("equity_balance_mismatch", cells([row], column), face)
        for name in ("share pay", "share issue", "buyback", "nci distribution"):
            yield tie("equity_flow_mismatch", report.flow(name, year), moved(name, "total equity"))
        declared = minus(moved("dividends", "retained"))
        yield paid_against(
            "dividends_mismatch", report, "dividends", declared, "dividends payable", year
        )
        yield tie(TO_FACE, report["share pay"].total(year), moved("share pay", "total equity"))


def per_share(report):
    income = report["income"]
    for year in report.years:
        for basis in ("basic", "diluted"):
            [shares] = report["shares"](basis, year)
            for name, left_out in (("eps", []), ("continuing eps", income("discontinued", year))):
                earned = sum(parents_profit(report, year)) - sum(left_out)
                for printed in income(f"{basis} {name}", year):
                    yield ratio("eps_error", printed, earned * report.unit / (shares * 1000))


def add_backs(report):
    income = report["income"]
    for year in report.years:
        for name in ("pretax", "continuing"):
            yield tie("add_back_mismatch", report.flow(name, year), income(name, year))
        for name in ("tax", "interest"):
            yield tie("add_back_mismatch", report.flow(name, year), report.cost(name, year))
        for name in ("earned", "discontinued", "associates"):
            yield tie("add_back_mismatch", minus(report.flow(name, year)), income(name, year))


def wear(report, year):
    return [
        report.flow(name, year) for name in ("depreciation", "leased depreciation", "amortisation")
    ]


def depreciation(report):
    kind = "depreciation_mismatch"
    for year in report.years:
        first, *others = wear(report, year)
        owned = [
            abs(f) for f in report["fixed assets"]("charge", "Total") if year == report.years[1]
        ]
        charges = [minus(report[name]("charge", year)) for name in ("leased", "intangibles")]
        unlisted = [
            f for line, charge in zip(others, charges, strict=True) if not line for f in charge
        ]
        yield from (tie(kind, line, charge) for line, charge in zip(others, charges, strict=True))
        yield tie(kind, first, owned and owned + unlisted)
        expensed = report.cost("depreciation", year)
        yield tie(kind, expensed, first + others[0] + others[1])
        yield tie(kind, expensed, owned and owned + charges[0] + charges[1])


def payments(report):
    year = report.years[-1]
    for name in WORKING:
        if stated := report.flow(f"change in {name}", year):
            fallen = fall(report, name, year)
            inflow = fallen if name in WORKING_ASSETS else minus(fallen)
            yield tie(
                "working_capital_mismatch", stated, inflow + report["acquisition"](name, year)
            )
    costs = report["finance costs"]
    interest = costs("debt interest", year) + costs("lease interest", year)
    for kind, flow, due, owed in (
        ("interest_paid_mismatch", "interest paid", interest, "interest payable"),
        ("tax_paid_mismatch", "tax paid", report["tax"]("current", year), "tax payable"),
        ("capex_mismatch", "capex", report["fixed assets"]("additions", "Total"), "capex payable"),
    ):
        yield paid_against(kind, report, flow, due, owed, year)


def notes_to_face(report):
    income, rates = report["income"], report["tax rate"]
    for year in report.years:
        pretax, *_, reconciled, rate = ([row.cells.get(year)] for row in rates.rows)
        tax = report.cost("tax", year), report.flow("tax", year)
        sold = income("discontinued", year), minus(report.flow("discontinued", year))
        for noted, faces in (
            (report["revenue"].total(year), [income("revenue", year)]),
            (
                report["finance costs"].total(year),
                [report.cost("interest", year), report.flow("interest", year)],
            ),
            (report["tax"].total(year), tax),
            (reconciled, tax),
            (report["tax"]("deferred", year), [report.flow("deferred tax", year)]),
            (pretax, [income("pretax", year), report.flow("pretax", year)]),
            (report["discontinued"].total(year), sold),
            (report["discontinued"]("proceeds", year), [report.flow("business sold", year)]),
            (report["share pay"].total(year), [report.flow("share pay", year)]),
            (
                report["intangibles"]("additions", year),
                [minus(report.flow("intangibles bought", year))],
            ),
            (report["reconciliation"].total(year), [report["cash flows"]("operating", year)]),
            (
                report["reconciliation"]("discontinued cash", year),
                [report["cash flows"]("discontinued cash", year)],
            ),
            (report["maturities"].total(year), [report.held("debt", year)]),
        ):
            yield from (tie(TO_FACE, noted, face) for face in faces)
        for name in ("receivables", "inventory", "accrued"):
            yield tie(TO_FACE, report[name].total(year), report.held(name, year))
        for name in (
            "goodwill",
            "intangibles",
            "leased",
            "leases",
            "debt",
            "provisions",
            "associates",
            "pension",
        ):
            for rolled in (report[name]("closing", year), report[name]("opening", year + 1)):
                yield tie(TO_FACE, rolled, report.held(name, year))
        yield tie("tax_reconciliation_mismatch", reconciled, report["tax"].total(year))
        yield ratio("tax_rate_error", rate[0], 100 * reconciled[0] / pretax[0])
    fixed = report["fixed assets"]
    for row in fixed.named("net") or fixed.named("balance"):
        yield tie(TO_FACE, cells([row], "Total"), report.held("fixed assets", row.year))


def between_notes(report):
    leases, debt, maturities = report["leases"], report["debt"], report["maturities"]
    for year in report.years:
        deducted = minus(report["receivables"]("allowance", year))
        for rolled in (
            report["allowance"]("closing", year),
            report["allowance"]("opening", year + 1),
        ):
            yield tie("allowance_mismatch", deducted, rolled)
        for name in ("raised", "repaid"):
            yield tie(
                "borrowings_mismatch", report.flow(f"debt {name}", year), debt(name, year), nil=True
            )
        interest, kind = leases("interest", year), "lease_mismatch"
        yield tie(kind, leases("new", year), report["leased"]("additions", year))
        yield tie(kind, interest, report["finance costs"]("lease interest", year))
        yield tie(kind, report.flow("lease principal", year), leases("payments", year) + interest)
    yield tie("debt_maturity_mismatch", maturities.total(year), debt("closing", year))
    current = [
        abs(row.cells[year])
        for row in report["balance"].named("debt")
        if row.headings.startswith("current") or "within one year" in row.headings
    ]
    yield tie("debt_maturity_mismatch", cells(maturities.rows[:1], year), current)


def acquisition(report):
    note, year, kind = report["acquisition"], report.years[-1], "acquisition_mismatch"
    if not note.rows:
        return
    for noted, rolled in (
        (note("fixed assets", year), report["fixed assets"]("acquired", "Total")),
        (note("intangibles", year), report["intangibles"]("acquired", year)),
        (note("goodwill", year), report["goodwill"]("acquired", year)),
        (minus(note("debt", year)), report["debt"]("acquired", year)),
        (note("shares", year), equity_year(report, year)("acquisition", "total equity")),
    ):
        yield tie(kind, noted, rolled, nil=True)
    acquired, *paid = note("cash", year)
    yield tie(kind, [acquired, *minus(paid)], report.flow("acquisition", year), nil=True)
    yield tie(kind, note("price", year)[:1], note("price", year)[1:])


def segments(report):
    table = report["segments"]
    for row in table.rows:
        revenue = report["income"]("revenue", row.year)
        faces = {
            "external": revenue,
            "revenue": revenue,
            "operating profit": report["income"]("operating profit", row.year),
            "assets": report.held("total assets", row.year),
        }
        yield tie("segment_mismatch", cells([row], table.columns[-1]), faces.get(row.name))


def restatement(report):
    for row in report["restatement"].rows:
        if row.cells:
            before, change, after = (row.cells.get(c, 0) for c in report["restatement"].columns)
            statement = report["income" if "year ended" in row.headings else "balance"]
            face = next(
                abs(each.cells[row.year])
                for each in statement.rows
                if each.label == row.label and each.cells
            )
            yield from agree("comparative_mismatch", [face], [after])
            yield tie("comparative_mismatch", [face], [before, change] if change else [before])


def associates_and_pension(report):
    associates, pension = report["associates"], report["pension"]
    for year in report.years:
        share, kind = associates("share", year), "associates_mismatch"
        yield tie(kind, share, report["income"]("associates", year))
        yield tie(kind, share, minus(report.flow("associates", year)))
        yield tie(
            kind, minus(associates("dividends", year)), report.flow("associate dividends", year)
        )
        kind = "pension_mismatch"
        yield tie(
            kind,
            minus(pension("remeasurement", year)),
            comprehensive(report)("remeasurement", year),
        )
        yield tie(kind, pension("charge", year), report.flow("pension charge", year))
        yield tie(kind, pension("contributions", year), report.flow("contributions", year))
        for rolled in (pension("closing", year), pension("opening", year + 1)):
            yield tie(kind, rolled, pension.total(year))
        yield tie(TO_FACE, pension.total(year), report.held("pension", year))


def adjusted_measures(report):
    for year in report["adjusted"].columns:
        profit, worn, pay, _ = ([row.cells[year]] for row in report["adjusted"].rows)
        kind = "adjusted_profit_mismatch"
        yield tie(kind, profit, report["income"]("operating profit", year))
        yield tie(kind, worn, [figure for line in wear(report, year) for figure in line])
        yield tie(kind, pay, report.flow("share pay", year))
        for row, name in zip(report["net debt"].rows, ("debt", "leases", "cash"), strict=False):
            yield tie("net_debt_mismatch", [abs(row.cells[year])], report.held(name, year))


RULES = (
    cash,
    profit_and_equity,
    per_share,
    add_backs,
    depreciation,
    payments,
    notes_to_face,
    between_notes,
    acquisition,
    segments,
    restatement,
    associates_and_pension,
    adjusted_measures,
)
