"""Ties between the notes and the primary statements, and among the notes."""

from itertools import combinations

from .primary import fall_in
from .ties import minus, ratio, tie

TO_FACE = "note_to_face_mismatch"


def cost(report, name, year):
    """An expense of the income statement, as a positive amount."""
    figure = report["income"].get(name, year)
    return None if figure is None else report.expense_sign * figure


def current_assets(report):
    balance, allowance = report["balance"], report["allowance"]
    for year in report.years:
        for name in ("receivables", "inventory"):
            yield tie(
                TO_FACE, f"{name}, {year}", report[name].get(name, year), balance.get(name, year)
            )
        deducted = minus(report["receivables"].get("allowance", year))
        for name, column in (("closing", year), ("opening", year + 1)):
            rolled = allowance.get(name, column)
            yield tie("allowance_mismatch", f"{name}, {column}", deducted, rolled)


def fixed_assets(report):
    note, flows, year = report["fixed assets"], report["cash flows"], report.years[-1]
    for row in note.rows:
        if row.name == "carrying amount":
            face = report["balance"].get("fixed assets", row.year)
            yield tie(TO_FACE, f"fixed assets, {row.year}", row.cells["total"], face)
    due = [note.get("additions", "total"), *fall_in(report, "capital expenditure payable", year)]
    yield tie("capex_mismatch", str(year), minus(flows.get("capex", year)), due)


def depreciation(report):
    for year in report.years:
        charges = {
            "cash flows": report["cash flows"].get("depreciation", year),
            "income statement": cost(report, "depreciation", year),
        }
        if year == report.years[-1]:
            charges["note"] = report["fixed assets"].get("depreciation for the year", "total")
        for one, other in combinations(charges, 2):
            where = f"{one} against {other}, {year}"
            yield tie("depreciation_mismatch", where, charges[one], charges[other])


def debt(report):
    note, maturities, balance = report["debt"], report["maturities"], report["balance"]
    for year in note.columns:
        for name in ("debt raised", "debt repaid"):
            flow = report["cash flows"].get(name, year)
            yield tie("borrowings_mismatch", f"{name}, {year}", flow, note.get(name, year))
        current, closing = balance.get("current debt", year), note.get("closing", year)
        face = [current, balance.get("long-term debt", year)]
        yield tie(TO_FACE, f"debt, {year}", closing, face)
        yield tie(TO_FACE, f"opening debt, {year + 1}", note.get("opening", year + 1), face)
        yield tie(TO_FACE, "maturities", maturities.get("total debt", year), face)
        kind = "debt_maturity_mismatch"
        yield tie(kind, "total", maturities.get("total debt", year), closing)
        yield tie(kind, "within one year", maturities.get("due within one year", year), current)


def tax(report):
    note, rates = report["tax"], report["tax rate"]
    for year in note.columns:
        total, reconciled = note.get("tax expense", year), rates.get("tax expense", year)
        charged = cost(report, "tax expense", year)
        yield tie(TO_FACE, f"tax expense, {year}", total, charged)
        yield tie(TO_FACE, f"reconciled tax expense, {year}", reconciled, charged)
        name = "deferred tax expense"
        yield tie(
            TO_FACE, f"{name}, {year}", note.get(name, year), report["cash flows"].get(name, year)
        )
        name = "profit before tax"
        profit = rates.get(name, year)
        yield tie(TO_FACE, f"{name}, {year}", profit, report["income"].get(name, year))
        yield tie("tax_reconciliation_mismatch", str(year), reconciled, total)
        rate = rates.get("effective tax rate (%)", year)
        yield ratio("tax_rate_error", str(year), rate, reconciled, profit, scale=100)


def segments(report):
    faces = {
        "revenue": ("income", "revenue"),
        "operating profit": ("income", "operating profit"),
        "assets at year end": ("balance", "total assets"),
    }
    for row in report["segments"].rows:
        if row.name in faces:
            statement, name = faces[row.name]
            face = report[statement].get(name, row.year)
            yield tie("segment_mismatch", f"{name}, {row.year}", row.cells["total"], face)


RULES = (current_assets, fixed_assets, depreciation, debt, tax, segments)
