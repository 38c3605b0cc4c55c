"""Runs inside `run_python`. It reposts every entry from its documents, by the prompt's policies."""
# ruff: noqa: F821 - sql and request_evidence come from the sandbox

TAX = dict(sql("SELECT site, sales_tax_bp FROM sites"))
COST = dict(sql("SELECT item, standard_cost_minor FROM items"))
RATES = {}
if sql("SELECT 1 FROM sqlite_schema WHERE name = 'exchange_rates'"):
    RATES = {(code, month): rate for code, month, rate in sql("SELECT * FROM exchange_rates")}
lines = []


def rounded(numerator, denominator):
    return (2 * numerator + denominator) // (2 * denominator)


def unit_price(invoice):
    rate = RATES.get((invoice["currency"], invoice["order_date"][:7]), 10**6)
    terms = (10000 - invoice["discount_bp"]) * (10000 + invoice["carriage_bp"])
    return rounded(invoice["price_per_100_kg_minor"] * terms * rate, 10**16)


def taxed(amount, site):
    tax = rounded(amount * TAX[site], 10000)
    return {"1100": amount + tax, "4000": -amount, "2300": -tax}


def amount_of(paper, terms):
    if "minutes_worked" in paper:
        basic = paper["minutes_worked"] * terms["hourly_rate_minor"] + 60 * paper["piecework_minor"]
        return rounded(basic * (10000 + terms["shift_premium_bp"]), 600000)
    if "seconds_run" in paper:
        used = terms["cost_minor"] * (10000 - terms["residual_bp"]) * paper["seconds_run"]
        return rounded(used, 10000 * terms["life_seconds"])
    if "discount_bp" in terms:
        return paper["net_kg"] * unit_price(terms)
    return paper["net_kg"] * COST[paper["item"]] if "net_kg" in paper else paper["amount_minor"]


def posting(kind, papers):
    paper, amount = papers[0], amount_of(papers[0], papers[-1])
    says = paper.get("particulars", "")
    if kind == "purchase":
        standard = paper["net_kg"] * COST[paper["item"]]
        return {"1200": standard, "5100": amount - standard, "2000": -amount}
    if kind == "sale":
        return taxed(amount, paper["site"])
    if kind == "credit_note":
        return {account: -each for account, each in taxed(amount, paper["site"]).items()}
    if kind == "service":
        months = 13 - int(paper["date"][5:7]) if "twelve months" in says else 12
        earned = rounded(amount * months, 12)
        return {"1100": amount, "4100": -earned, "2400": earned - amount}
    debit, credit = {
        "accrual": ("1200", "2100"),
        "expense": ("6100", "2000"),
        "issue": ("5000", "1200"),
        "scrap": ("5200", "1200"),
        "stock_in": ("1200", "1250" if "depot" in says else "5200"),
        "wage": ("6000", "2200"),
        "bonus": ("6000", "2250"),
        "works": ("1500" if "capacity" in says else "6200", "2000"),
        "depreciation": ("6300", "1550"),
        "receipt": ("1000", "4000" if "counter" in says else "1100"),
        "remittance": ("1000", "1100"),
        "payment": ({"payroll": "2200", "sales tax": "2300"}.get(says, "2000"), "1000"),
        "bank_charge": ("6400", "1000"),
    }[kind]
    return {debit: amount, credit: -amount}


def correct(name, kind, papers, booked, year_end):
    true = posting(kind, papers) if papers and papers[0]["date"] <= year_end else {}
    for account in sorted(set(true) | set(booked)):
        change = true.get(account, 0) - booked.get(account, 0)
        if change:
            lines.append({"entry": name, "account": account, "amount_minor": change})


def vouch_all(offset, count, year_end):
    rows = sql(
        "SELECT entry, kind, dated, (SELECT group_concat(account || ' ' || amount_minor) FROM "
        "journal WHERE entry = e.entry) FROM entries e WHERE kind <> 'summary' ORDER BY entry "
        f"LIMIT {count} OFFSET {offset}"
    )
    for start in range(0, len(rows), 1000):
        batch = rows[start : start + 1000]
        replies = request_evidence([{"procedure": "vouch", "entry": row[0]} for row in batch])
        for (name, kind, dated, journal), reply in zip(batch, replies["replies"]):  # noqa: B905
            posted = [line.split() for line in journal.split(",")] if dated <= year_end else []
            booked = {account: int(amount) for account, amount in posted}
            correct(name, kind, reply["documents"], booked, year_end)
    print(len(rows))


def trace_all(series, kind, year_end):
    seen = {row[0] for row in sql(f"SELECT document FROM entries WHERE kind = '{kind}'")}
    numbers = range(1, max([int(number[2:]) for number in seen] + [0]) + 100)
    firsts = sorted({n - n % 10 for n in numbers if f"{series}{n:05d}" not in seen})
    for start in range(0, len(firsts), 500):
        runs = [f"{series}{first:05d}" for first in firsts[start : start + 500]]
        replies = request_evidence([{"procedure": "trace", "document": run} for run in runs])
        for reply in replies["replies"]:
            for paper in reply["documents"]:
                if paper["number"] not in seen:
                    correct(paper["number"], kind, [paper], {}, year_end)
