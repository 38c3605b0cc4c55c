"""The notes that roll a balance forward."""

from typing import NamedTuple

from fs_review.review.annual.report import Page, Report
from fs_review.review.layout.sheet import across, with_total
from fs_review.tieout.model import Line, Period, Table


class Movement(NamedTuple):
    name: str
    events: tuple[str, ...]
    # The role's value is the movement negated, as a charge is.
    reduces: bool = False


class Roll(NamedTuple):
    accounts: tuple[str, ...]
    # -1 for a credit balance.
    sign: int
    movements: tuple[Movement, ...]


_ACQUIRED = Movement("acquired", ("acquisition",))
_FX = Movement("fx", ("translation",))
_DISPOSALS = Movement("disposals", ("disposal",))
_ADDITIONS = Movement("additions", ("addition",))
_ROLLS = {
    "allowance": Roll(
        ("allowance",),
        -1,
        (Movement("charged", ("bad_debts",)), Movement("written_off", ("write_off",))),
    ),
    "goodwill": Roll(("goodwill",), 1, (_ACQUIRED, _FX)),
    "intangibles": Roll(
        ("intangibles",),
        1,
        (
            Movement("additions", ("intangibles_bought",)),
            _ACQUIRED,
            Movement("amortisation", ("amortisation",), reduces=True),
        ),
    ),
    "right_of_use": Roll(
        ("right_of_use",),
        1,
        (
            Movement("additions", ("new_leases",)),
            Movement("depreciation", ("depreciation",), reduces=True),
        ),
    ),
    "leases": Roll(
        ("leases",),
        -1,
        (
            Movement("new_leases", ("new_leases",)),
            Movement("lease_interest", ("interest",)),
            Movement("lease_payments", ("lease_principal", "interest_paid")),
        ),
    ),
    "debt": Roll(
        ("current_debt", "long_term_debt"),
        -1,
        (Movement("raised", ("debt_raised",)), _ACQUIRED, Movement("repaid", ("debt_repaid",))),
    ),
    "provisions": Roll(
        ("provisions",),
        -1,
        (
            Movement("charged", ("provided",)),
            Movement("used", ("payments",)),
            Movement("unwinding", ("interest",)),
        ),
    ),
    "associates": Roll(
        ("associates",),
        1,
        (
            Movement("share_of_profit", ("associates",)),
            Movement("dividends_received", ("associate_dividends",), reduces=True),
        ),
    ),
    "pension": Roll(
        ("pension",),
        -1,
        (
            Movement("pension_charge", ("pension_charge",)),
            Movement("contributions", ("contributions",)),
            Movement("remeasurement", ("remeasurement",), reduces=True),
        ),
    ),
}


def roll_forward(report: Report, family: str, caption: str = "") -> Page:
    accounts, sign, movements = _ROLLS[family]
    page, words = report.yearly(family, caption), report.words
    lines = page.item("opening", report.opening(*accounts, sign=sign), words["roll.opening"])
    for name, events, reduces in movements:
        amounts = [
            sign * sum(year.moved(event, *accounts) for event in events) for year in report.accounts
        ]
        label = words.fresh(
            "roll.assumed" if (family, name) == ("debt", "acquired") else f"roll.{name}"
        )
        if reduces:
            lines += page.taken_off(name, [-amount for amount in amounts], label)
        else:
            lines += page.item(name, amounts, label)
    page.sum("closing", lines, words["roll.closing"])
    return page


def fixed_assets(report: Report) -> Table:
    """By class, for the latest year: as cost less depreciation, or as carrying amounts."""
    words, year = report.words, report.latest
    labels = [words.label(label) for label, _, _ in report.industry.asset_classes]
    page = Page(report, "fixed_assets", across(labels))
    start, end = year.period
    assert start is not None
    page.period = year.period
    cost, worn = (
        [[name] for name in names] for names in (report.cost_accounts, report.worn_accounts)
    )

    def moved(event: str, classes: list[list[str]], sign: int = 1) -> list[int]:
        return with_total([sign * year.accounts.moved(event, *names) for names in classes])

    def opening(role: str, classes: list[list[str]], sign: int = 1) -> list[Line]:
        amounts = [sign * sum(year.accounts.opening[name] for name in names) for names in classes]
        return page.item(f"{role}.opening", with_total(amounts), f"At {report.day(start)}")

    def rows(role: str, classes: list[list[str]], sign: int, *movements: Movement) -> list[Line]:
        return [
            line
            for name, (event,), _ in movements
            for line in page.item(
                f"{role}.{name}", moved(event, classes, sign), words[f"roll.{name}"]
            )
        ]

    def charge() -> tuple[str, list[int], str]:
        return "depreciation.charge", moved("depreciation", worn, -1), words["roll.depreciation"]

    closing = f"At {report.day(end)}"
    if "net_roll_forward" in report.habits:
        page.table.caption = "Carrying amounts, at cost less accumulated depreciation."
        net = [one + other for one, other in zip(cost, worn, strict=True)]
        lines = opening("fixed_assets", net) + rows("cost", net, 1, _ADDITIONS)
        lines += rows("fixed_assets", net, 1, _ACQUIRED, _DISPOSALS) + page.taken_off(*charge())
        page.sum("closing", lines + rows("fixed_assets", net, 1, _FX), closing)
        return page.table
    page.open("cost")
    gross_before = opening("cost", cost)
    lines = rows("cost", cost, 1, _ADDITIONS) + rows("fixed_assets", cost, 1, _ACQUIRED)
    gross = page.close(
        "cost.closing", gross_before + lines + rows("cost", cost, 1, _DISPOSALS, _FX), closing
    )
    page.open("depreciation")
    used_before = opening("depreciation", worn, -1)
    lines = page.item(*charge()) + rows("depreciation", worn, -1, _DISPOSALS, _FX)
    used = page.close("depreciation.closing", used_before + lines, closing)
    for day, add, less in ((end, gross, used), (start, gross_before, used_before)):
        page.period = Period(None, day)
        page.sum("net", add, f"{words['roll.net']} at {report.day(day)}", less=less)
    return page.table


def pension(report: Report) -> Table:
    page = roll_forward(report, "pension", "The deficit of the group's defined benefit scheme.")
    deficits = report.balance("pension", sign=-1)
    held = [max(deficits) * report.draws.between(38_000, 44_000) // 10_000 for _ in deficits]
    page.open("funded")
    owed = [deficit + assets for deficit, assets in zip(deficits, held, strict=True)]
    lines = page.item("obligation", owed, report.words["note.obligation"])
    lines += page.taken_off("plan_assets", held, report.words["note.plan_assets"])
    page.close("deficit", lines, report.words.fresh("noun.pension"))
    return page.table
