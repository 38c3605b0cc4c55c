"""The prompt. It states every rule that is graded."""

from collections.abc import Sequence
from typing import NamedTuple

from fs_review.audit.levels import Level
from fs_review.audit.procedures import BANK, RUN_LENGTH, Engagement
from fs_review.audit.world.accounts import NAMES
from fs_review.audit.world.days import iso
from fs_review.audit.world.kinds import CYCLES
from fs_review.audit.world.outside import TOLERANCE_BP, TRANSIT_DAYS
from fs_review.sandbox.tables import Sheet

# By the cycles that need them said.
_COLUMN_NOTES = {
    ("purchases", "sales"): (
        "For a purchase or sale, planned_quantity is the weight ordered for that delivery. Each "
        "delivery is weighed, and priced at the market on its own, so weights scatter around the "
        "plan and prices around the list price in force on ordered_on. `prices` holds those list "
        "prices, in US cents per kg whatever the party's currency, before discount and carriage."
    ),
    ("inventory",): "For an issue, planned_quantity is the job's recipe weight.",
    ("payroll",): (
        "For a wage, party is the operator, item the grade (its hourly rate is in `prices`), "
        "ordered_on the first day of the period, and planned_quantity the hours rostered."
    ),
    ("fixed assets",): (
        "For depreciation, item is the asset and planned_quantity the seconds of running planned."
    ),
}


class Offer(NamedTuple):
    procedure: str
    fields: str
    price: int
    returns: str


def write_prompt(
    engagement: Engagement, level: Level, sheets: Sequence[Sheet], statements: str
) -> str:
    company = engagement.company
    return "\n\n".join(
        [
            f"# The audit of {company.name}, {company.year}",
            _introduction(engagement),
            f"## Draft statements\n\n```csv\n{statements}```",
            f"## The books\n\n{_books(engagement, sheets)}",
            f"## Accounting policies\n\n{_policies(engagement)}",
            f"## What can be wrong\n\n{_faults(level)}",
            f"## Evidence\n\n{_evidence(engagement, level)}",
            f"## Your answer\n\n{_answer(engagement)}",
        ]
    )


def _introduction(engagement: Engagement) -> str:
    company = engagement.company
    text = (
        f"The company is in {company.industry.name}, and also services its customers' "
        f"{company.industry.equipment}. It buys materials by weight and makes goods to order, so "
        "its work in progress and finished stock are too small to book. Goods made at one site may "
        "be dispatched from another. Its service plans and staff bonuses are new this year. Its "
        "statements agree with its books, but some entries are wrong. Find out which, and submit "
        "the correcting entries. The books are free to read, with query_books and run_python. "
        f"You have {engagement.hours / 100:g} staff hours for evidence from outside them."
    )
    if engagement.cycles == CYCLES:
        return text
    return (
        f"{text}\n\nIn scope: {', '.join(engagement.cycles)}. Each other cycle stands in the "
        "books as one entry of kind `summary`, which is right."
    )


def _books(engagement: Engagement, sheets: Sequence[Sheet]) -> str:
    company = engagement.company
    tables = (f"- {each.name} ({len(each.rows)} rows): {', '.join(each.header)}" for each in sheets)
    notes = [note for cycles, note in _COLUMN_NOTES.items() if {*cycles} & {*engagement.cycles}]
    reading = (
        f"The year ends on {iso(company.year_end)}, and the books run on for three weeks. An entry "
        "belongs to the year by `dated`; entered_on and entered_at say when a clerk keyed it. "
        "Entry numbers are random. `journal` has each entry's lines, with debits positive. "
        "Amounts ending in _minor are US cents, or hundredths of the currency if a document names "
        "one. _bp is hundredths of a percent, and weights are kg. The master files and the opening "
        "balances are right."
    )
    return "\n\n".join(["\n".join(tables), " ".join([reading, *notes])])


def _policies(engagement: Engagement) -> str:
    chart = "; ".join(f"{account} {name}" for account, name in NAMES.items())
    rules = (f"- `{kind.name}`: {kind.policy}" for kind in engagement.kinds)
    rounding = "Rounding is to the nearest cent, with halves up. By kind of entry:"
    return "\n\n".join([f"Accounts: {chart}.", rounding, "\n".join(rules)])


def _faults(level: Level) -> str:
    what = (
        "A fault is a process that went wrong in one way, for the entries of one kind that have "
        "something in common"
    )
    if level.trace_tenths is None:
        what += ", all year"
    else:
        what += " and were keyed in one run of days"
    text = [
        f"{what}. Once a few documents have shown what it is, the rest of its entries can be "
        "corrected from the free data."
    ]
    if level.circumstances:
        text.append(
            "What they have in common is seldom just a column. It is usually a circumstance that "
            "a real process could turn on, which must be derived by a join, from the calendar, or "
            "from the entries of the kind keyed before. It may hold at only one site or in only "
            "one channel."
        )
        if level.paired_percent:
            how_often = "Most" if level.paired_percent > 50 else "Some"
            text.append(f"{how_often} faults instead need two such circumstances to hold at once.")
    else:
        text.append("They share a site, channel, clerk, party or item, or a site and a channel.")
    if level.faults == (1, 1):
        return " ".join([*text, "These books have one fault."])
    text.append(
        "These books have several faults, of comparable size. Some overstate and some understate, "
        "and some leave events out, whose amounts only their own documents give. Each fault leaves "
        "a faint trace in the free data, but at least as many innocent events leave the same "
        "traces, and only evidence tells them apart."
    )
    if level.offset_percent:
        text.append("Faults can overlap, and can offset each other in the totals.")
    return " ".join(text)


def offers(engagement: Engagement) -> list[Offer]:
    prices = engagement.prices
    series = ", ".join(f"{kind.series} for {kind.name}" for kind in engagement.kinds if kind.series)
    procedures = [
        Offer("vouch", "entry", prices.vouch, "The documents behind the entry, if there are any."),
        Offer(
            "trace",
            "document",
            prices.trace,
            f"That numbered document and the next {RUN_LENGTH - 1} of its series, booked or not. "
            f"The series are {series}. Some forms get cancelled. Goods received notes and "
            "dispatch notes show no prices, and GR and DN are numbered when the order is placed.",
        ),
        Offer(
            "confirm",
            "party, first_day, last_day",
            prices.confirm,
            "The party's own total of invoices for goods and services in those days, in US cents, "
            "before tax and credits. Accruals and counter sales have no invoice. "
            f"For {BANK}, the net movement on the account.",
        ),
        Offer(
            "count",
            "site, item",
            prices.count,
            "The weight of a material at the year end, by the stores' own running record of each "
            "movement. With item alone, an asset's whereabouts and its running time in the year.",
        ),
        Offer(
            "count",
            "site, kind, first_day, last_day",
            prices.count,
            "The total amount in the site's own records of that kind.",
        ),
        Offer(
            "inspect",
            "subject",
            prices.inspect_file,
            "A party's contract, a personnel file, or the price list of an item or grade.",
        ),
    ]
    if engagement.processes:
        procedures.append(
            Offer(
                "inspect",
                "subject",
                prices.inspect_process,
                "A process's description: the circumstances in which it sends entries down a "
                "special route, whether or not anything went wrong there. The processes are "
                f"{', '.join(engagement.processes)}.",
            )
        )
    return procedures


def _evidence(engagement: Engagement, level: Level) -> str:
    rows = (
        f"| {name} | {fields} | {price / 100:g} | {text} |"
        for name, fields, price, text in offers(engagement)
    )
    exactness = "Documents and totals are exact."
    if level.inexact_totals:
        exactness = (
            "A document is exact, and a total or count is not. Others date an event up to "
            f"{TRANSIT_DAYS} days later, for transit or clearing. All but the bank also go by "
            "their own weights, estimates and carriage, which can put their figure for any one "
            f"event up to {TOLERANCE_BP // 100}% from the documents'. In a total or count these "
            "differences add up."
        )
    if level.silent_percent:
        exactness += " Some parties do not reply, and the hours are still spent."
    return "\n\n".join(
        [
            'Call request_evidence with, say, {"requests": [{"procedure": "vouch", "entry": '
            '"E100001"}]}. Asking the same again is free. Unspent hours earn nothing.',
            "\n".join(["| procedure | fields | hours | returns |", "| - | - | - | - |", *rows]),
            exactness,
        ]
    )


def _answer(engagement: Engagement) -> str:
    return (
        'Call submit_adjustments once, with {"lines": [{"entry": "E100001", "account": "2000", '
        '"amount_minor": -1250}, …]}, or with {"variable": "name"} for such a list in run_python. '
        "A line is the change to that entry and account: the true figure less the booked one, "
        "with debits positive. Each entry's lines must sum to zero. An event that was never "
        "booked goes under its document's number.\n\n"
        f"Only the year {engagement.company.year} counts. An entry dated in it for an event of "
        "the next year is reversed in full, and one that belongs to the next year and is dated "
        "there needs nothing.\n\n"
        "Misstatement is the sum, over every entry and account, of the gap between the booked "
        "and the true figure. A line corrects as far as it moves a figure toward the truth. The "
        "rest of it, past the truth or the wrong way, is added.\n\n"
        "reward = misstatement corrected ÷ (misstatement at the start + misstatement added)"
    )
