"""The amounts and changes that the annual report's prose quotes."""

import re

from .tables import parse_figure
from .ties import tie
from .vocabulary import line_name

CLAIM = re.compile(r"(?:Compared with \d{4}, )?(?P<subject>.+?) (?P<verb>rose|fell) ")
AMOUNT = r"\D{0,5}(\d[\d,]*\d|\d)"
LEVEL = re.compile(rf"\bto {AMOUNT}")
CHANGE = re.compile(rf"\b(?:by|increase of|decrease of) {AMOUNT}")
EXPENSES = ("interest expense", "tax expense")
LOSSES = {"the net loss": "net income", "the operating loss": "operating profit"}


def claims(report):
    year = report.years[-1]
    for sentence in report.prose:
        if not (claim := CLAIM.match(sentence)):
            continue
        subject = line_name(claim["subject"])
        name = LOSSES.get(subject, subject)
        table = next(report[t] for t in ("income", "balance", "cash flows") if name in report[t])
        sign = report.expense_sign if name in EXPENSES else -1 if subject in LOSSES else 1
        now, before = sign * table.get(name, year), sign * table.get(name, year - 1)
        level, change = (parse_figure(part.search(sentence)[1]) for part in (LEVEL, CHANGE))
        change = change if claim["verb"] == "rose" else -change
        yield tie("narrative_mismatch", f"{name}: amount", level, now)
        yield tie("narrative_mismatch", f"{name}: change", change, [now, -before])


RULES = (claims,)
