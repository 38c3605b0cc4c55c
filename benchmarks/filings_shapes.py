"""The shapes of real annual reports, beside level 6's: python -m benchmarks.filings_shapes [FOLDER]

The odds in fs_review/review/annual/style.py come from the first column.
"""

import re
import sys
from pathlib import Path
from statistics import fmean, quantiles

from fs_review.core.errors import InputError
from fs_review.readers import read_statements
from tests.review import measures

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "filings"
TAX = re.compile(r"(?i)income tax|taxation|tax (charge|expense)|taxes on")
STATEMENTS = ("income", "comprehensive", "balance", "equity", "cash_flow")


def depth(line):
    return 1 + max(depth(part) for _, part in line.terms) if line.terms else 0


def shape(statements):
    """Yes-or-no habits, and counts. None where the report says nothing of one."""
    tables, lines = {}, {}
    for table in statements.tables:
        for line in table.lines:
            lines.setdefault(line.role, line)
        families = [line.role.split(".")[0] for line in table.lines if line.role]
        if families and (name := max(families, key=families.count)) in STATEMENTS:
            tables.setdefault(name, table)
    if not {"income", "balance", "cash_flow"} <= tables.keys():
        return {}
    order = list(tables)
    taxes = [line for line in tables["income"].lines if TAX.search(line.label) and not line.terms]
    totals = [line for table in tables.values() for line in table.lines if line.terms]
    years = [column.period.end for column in tables["income"].columns if column.period]
    labels = " ".join(line.label for line in tables["cash_flow"].lines)
    found = {
        "balance sheet first": order[0] == "balance",
        "cash flows before equity": "equity" in order
        and order.index("cash_flow") < order.index("equity"),
        "comprehensive income apart": "comprehensive" in order,
        "oldest year first": years[0] < years[-1] if years else None,
        "any unlabelled total": any(line.label in ("", "(no label)") for line in totals),
        "expenses negative": any((1, tax) in total.terms for tax in taxes for total in totals),
        "total liabilities shown": "balance.total_liabilities" in lines,
        "in millions": "million" in (tables["balance"].caption + statements.caption).lower(),
        "direct cash flows": bool(
            re.search(r"(?i)(receipts|received|collected) from (customers|tenants)", labels)
        ),
    }
    for name in ("income", "balance", "cash_flow"):
        found[f"{name} lines"] = sum(bool(line.figures) for line in tables[name].lines)
        found[f"{name} depth of subtotals"] = max(map(depth, tables[name].lines))
    return found


def summary(shapes, name):
    values = [each[name] for each in shapes if each.get(name) is not None]
    if isinstance(values[0], bool):
        return f"{fmean(values):.0%}"
    tenths = quantiles(values, n=10)
    return f"{tenths[4]:.0f} ({tenths[0]:.0f} to {tenths[8]:.0f})"


def filings(folder):
    for path in sorted(folder.glob("*10-[Kk]*.htm*")):
        try:
            yield read_statements(path)
        except InputError:
            continue


if __name__ == "__main__":
    real = [found for each in filings(Path(*sys.argv[1:] or [FOLDER])) if (found := shape(each))]
    ours = [shape(task.statements) for task in measures.tasks(6, 300)]
    print(f"| shape | {len(real)} annual filings | {len(ours)} tasks of train-6 |")
    for name in real[0]:
        print(f"| {name} | {summary(real, name)} | {summary(ours, name)} |")
