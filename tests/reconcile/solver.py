"""Solves a task from its prompt alone. It imports nothing of the package."""

import csv
import io
import re
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

ACCOUNT = ("account_fee", "reserve_hold", "reserve_release", "payout", "transfer", "conversion")
ACCOUNT += ("account_adjustment",)
DISPUTES = ("chargeback", "chargeback_reversal")


def read_sheets(prompt):
    blocks = re.findall(r"^## (\w+)\n\n(`{3,})csv\n(.*?)^\2$", prompt, re.S | re.M)
    return {name: list(csv.DictReader(io.StringIO(text, newline=""))) for name, _, text in blocks}


def read_cut_off(prompt):
    """The as-of date, the N of T+N and the holidays."""
    as_of = date.fromisoformat(re.search(r"as-of date is ([\d-]{10})", prompt)[1])
    holidays = re.findall(r"[\d-]{10}", re.search(r"holidays: (.*)", prompt)[1])
    return as_of, int(re.search(r"T\+(\d)", prompt)[1]), holidays


def solve_any(prompt, call):
    """Where the sheets are not printed, it pages through them with `call(name, arguments)`."""
    if read_sheets(prompt):
        return solve(prompt)
    sheets = {}
    for name in re.findall(r"^- (\w+): \w+_id,", prompt, re.M):
        rows, total = sheets.setdefault(name, []), 1
        while len(rows) < total:
            page = call("read_sheet", {"sheet": name, "offset": len(rows), "limit": 200})
            text, _, footer = page.rpartition("\n")
            rows += csv.DictReader(io.StringIO(text, newline=""))
            total = int(re.search(r"of (\d+)", footer)[1])
    report = solve(prompt, sheets)
    return report | {"rows": [row for row in report["rows"] if row["status"] != "matched"]}


def solve(prompt, sheets=None):
    sheets = sheets or read_sheets(prompt)
    ledger = sheets["ledger"] + sheets.get("open_items", [])
    settlements = sheets["settlements"]
    owned = assign(ledger, settlements)
    rows, exceptions, totals = [], [], {}
    for entry in ledger:
        name, amount = entry["transaction_id"], int(entry["amount_minor"])
        parts = sorted(owned[name], key=lambda line: int(line.get("part", 1)))
        status = status_of(entry, parts, sheets, prompt)
        ids = [line["settlement_id"] for line in parts]
        cited = ids[0] if status == "matched" else None
        rows.append(
            {
                "transaction_id": name,
                "status": status,
                "settlement_id": cited,
                "amount_minor": amount,
            }
        )
        code = entry["currency"]
        total = totals.setdefault(code, {"currency": code, "expected_minor": 0, "settled_minor": 0})
        total["expected_minor"] += amount
        if status == "matched":
            total["settled_minor"] += sum(map(gross, parts))
        elif status != "in_transit":
            exceptions.append(exception(status, [name], ids))

    taken = {line["settlement_id"] for lines in owned.values() for line in lines}
    for line in settlements:
        if line["settlement_id"] not in taken and line.get("event") not in ACCOUNT:
            kind = "unrecorded_chargeback" if line.get("event") in DISPUTES else "orphan_settlement"
            exceptions.append(exception(kind, [], [line["settlement_id"]]))
    if "bank" in sheets:
        exceptions += payout_exceptions(settlements, sheets["bank"])
    return {"rows": rows, "totals": list(totals.values()), "exceptions": exceptions}


def exception(kind, ledger_ids, settlement_ids):
    return {"type": kind, "ledger_ids": ledger_ids, "settlement_ids": settlement_ids}


def gross(line):
    return int(line.get("gross_minor") or line["amount_minor"])


def assign(ledger, settlements):
    typed = "event" in ledger[0]

    def key(line):
        return line["reference"], typed and line["event"]

    owned = {}
    for wanted in set(map(key, ledger)):
        entries = [entry for entry in ledger if key(entry) == wanted]
        lines = [
            line
            for line in settlements
            if wanted[0] and key(line) == wanted and (typed or line.get("event") not in ACCOUNT)
        ]
        unusual = not typed and any(line.get("event", "") not in ("", "payment") for line in lines)
        if len(entries) > 1 or unusual:
            owned |= deal(entries, lines)
        else:
            owned[entries[0]["transaction_id"]] = lines
    return owned


def deal(entries, lines):
    """Steps (a) to (c) for a shared reference."""

    def money(line):
        return line["currency"], gross(line)

    entries = sorted(entries, key=lambda entry: entry["transaction_id"])
    lines = sorted(lines, key=lambda line: (line.get("event") in DISPUTES, line["settlement_id"]))
    hands = [[] for _ in entries]
    for entry, hand in zip(entries, hands, strict=True):
        if line := next((line for line in lines if money(line) == money(entry)), None):
            hand.append(line)
            lines.remove(line)
    for line in list(lines):
        for hand in reversed(hands):
            if hand and money(hand[0]) == money(line) and hand[0].get("event") == line.get("event"):
                hand.append(line)
                lines.remove(line)
                break
    for negative in (True, False):
        empty = [
            hand
            for entry, hand in zip(entries, hands, strict=True)
            if not hand and (gross(entry) < 0) == negative
        ]
        if len(empty) == 1:
            empty[0] += [
                line
                for line in lines
                if (gross(line) < 0) == negative and line.get("event") not in DISPUTES
            ]
    return {entry["transaction_id"]: hand for entry, hand in zip(entries, hands, strict=True)}


def status_of(entry, parts, sheets, prompt):
    if not parts:
        waiting = "# Cut-off" in prompt and is_undue(entry["booked_on"], *read_cut_off(prompt))
        return "in_transit" if waiting else "missing_settlement"
    numbers = [line.get("part") for line in parts]
    if any(numbers.count(number) > 1 for number in numbers):
        return "duplicate_settlement"
    if {line["currency"] for line in parts} != {entry["currency"]}:
        return "currency_mismatch"
    if sum(map(gross, parts)) != gross(entry):
        return "amount_mismatch"
    if "fees" in sheets:
        if not all(is_converted_right(line, sheets) for line in parts):
            return "fx_mismatch"
        if not all(is_charged_right(line, sheets["fees"]) for line in parts):
            return "fee_mismatch"
    return "matched"


def is_undue(booked_on, as_of, terms, holidays):
    booked = date.fromisoformat(booked_on)
    since = [booked + timedelta(days) for days in range(1, (as_of - booked).days + 1)]
    return sum(day.isoweekday() <= 5 and str(day) not in holidays for day in since) < terms


def rounded(value):
    return int(value.quantize(Decimal(1), ROUND_HALF_UP))


def is_converted_right(line, sheets):
    currencies = {row["currency"]: row for row in sheets["currencies"]}
    source = currencies[line["currency"]]
    target = currencies[source["payout_currency"]]
    value = Decimal(line["gross_minor"])
    if target is not source:
        (rate,) = (
            row["rate"]
            for row in sheets["fx_rates"]
            if row["currency"] == line["currency"]
            and row["first_day"] <= line["settled_on"] <= row["last_day"]
        )
        value = (value * Decimal(rate)).scaleb(int(target["decimals"]) - int(source["decimals"]))
    printed = line["payout_currency"], int(line["payout_gross_minor"])
    return printed == (target["currency"], rounded(value))


def is_charged_right(line, fees):
    base = Decimal(line["payout_gross_minor"])
    fee = sum(
        rounded(abs(base) * int(row["basis_points"]) / 10000) + int(row["fixed_minor"])
        for row in fees
        if (row["event"], row["currency"]) == (line["event"], line["currency"])
    )
    return int(line["fee_minor"]) == fee and int(line["net_minor"]) == base - fee


def payout_exceptions(settlements, bank):
    moves = [(s["payout_id"], s["payout_currency"], int(s["net_minor"])) for s in settlements]
    moves += [(b["payout_id"], b["currency"], -int(b["amount_minor"])) for b in bank]
    gaps = {}
    for payout, currency, amount in moves:
        gaps[payout, currency] = gaps.get((payout, currency), 0) + amount
    return [
        exception(
            "payout_mismatch",
            [],
            [payout, *(b["line_id"] for b in bank if b["payout_id"] == payout)],
        )
        for payout in {payout for (payout, _), gap in gaps.items() if payout and gap}
    ]
