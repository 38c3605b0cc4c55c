"""Solves level 1 as a small model could: a few short queries and one vouch, with no Python."""

import csv
import json
import re
from fractions import Fraction

_TERMS = "(1 - discount_bp / 1e4) * (1 + carriage_bp / 1e4)"
_LIST = (
    "(SELECT price_minor FROM prices p WHERE p.item = e.item AND first_day <= ordered_on "
    "ORDER BY first_day DESC LIMIT 1)"
)
_BOOKS = (
    f"WITH b AS (SELECT *, unit_price_minor / ({_LIST} * {_TERMS}) - 1 AS price, "
    "1.0 * quantity / planned_quantity - 1 AS weight FROM entries e JOIN parties USING (party) "
    "JOIN items USING (item) JOIN sites USING (site) WHERE kind IN ('purchase', 'sale')) "
)
_GROUPS = ("site", "channel", "clerk", "party", "item", "site || channel")
# The figure that each likely slip changes, and booked over true.
_SLIPS = (
    ("unit_price_minor", "1e4 / (1e4 - discount_bp)"),
    ("unit_price_minor", "1e4 / (1e4 + carriage_bp)"),
    ("unit_price_minor", "1 + sales_tax_bp / 1e4"),
    ("quantity", "1 + tare_bp / 1e4"),
)


def solve(prompt, call):
    def query(sql):
        return list(csv.reader(call("query_books", {"sql": _BOOKS + sql}).splitlines()[1:-1]))

    year_end = re.search(r"The year ends on ([\d-]{10})", prompt)[1]
    scans = (
        f"SELECT '{group}', {group}, sum({lean}) * sum({lean}) / count(*) FROM b GROUP BY 2"
        for group in _GROUPS
        for lean in ("price", "weight")
    )
    ((group, value, _),) = query(f"{' UNION '.join(scans)} ORDER BY 3 DESC LIMIT 1")
    chosen = f"FROM b WHERE {group} = '{value}' AND dated <= '{year_end}'"
    guesses = ", ".join(f"{figure} / ({ratio})" for figure, ratio in _SLIPS)
    ((entry, *guessed),) = query(
        f"SELECT entry, {guesses} {chosen} ORDER BY max(abs(price), abs(weight)) DESC LIMIT 1"
    )
    reply = call("request_evidence", {"requests": [{"procedure": "vouch", "entry": entry}]})
    invoice = json.loads(reply)["replies"][0]["documents"][1]
    terms = (10**4 - invoice["discount_bp"]) * (10**4 + invoice["carriage_bp"])
    true = {
        "unit_price_minor": Fraction(invoice["price_per_100_kg_minor"] * terms, 10**10),
        "quantity": invoice["net_kg"],
    }
    (booked,) = query(f"SELECT unit_price_minor, quantity FROM b WHERE entry = '{entry}'")
    wrong = {
        name for name, kept in zip(true, booked, strict=True) if abs(true[name] - int(kept)) > 1
    }
    _, figure, ratio = min(
        (abs(float(guess) - true[figure]), figure, ratio)
        for guess, (figure, ratio) in zip(guessed, _SLIPS, strict=True)
        if figure in wrong
    )
    change = f"(round({figure} / ({ratio})) - {figure})"
    stock = f"{change} * standard_cost_minor" if figure == "quantity" else "0"
    rows = query(
        f"SELECT entry, kind = 'sale', {change} * amount_minor / {figure}, {stock}, sales_tax_bp "
        f"{chosen} AND {change}"
    )
    lines = []
    for entry, *figures in rows:
        is_sale, amount, stock, tax_bp = (round(float(each)) for each in figures)
        tax = round(amount * tax_bp / 10**4)
        sale = {"1100": amount + tax, "4000": -amount, "2300": -tax}
        changes = sale if is_sale else {"1200": stock, "5100": amount - stock, "2000": -amount}
        lines += [
            {"entry": entry, "account": a, "amount_minor": n} for a, n in changes.items() if n
        ]
    return {"lines": lines}
