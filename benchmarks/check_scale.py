"""Whether `fs-review check` takes time in proportion to a statement's rows.

python -m benchmarks.check_scale [--rows N]
"""

import argparse
import csv
import tempfile
import time
from pathlib import Path

from fs_review.core.seeding import Stream
from fs_review.readers.workbooks.statements import read_spreadsheet
from fs_review.tieout.tie_out import tie_out


def items(count, name):
    draws = Stream("scale", name, count)
    return [[f"  {name} {n}x", *(draws.between(100, 99_999) for _ in "ab")] for n in range(count)]


def total(label, rows, less=0):
    return [label, *(sum(row[at] for row in rows) - less for at in (1, 2))]


def balanced(rows, assets):
    claims = [["Total liabilities", 50, 50], total("Total equity", assets, 50)]
    return [["Balance sheet"], ["", 2024, 2023], *rows, total("Total assets", assets), *claims]


def one_long_sum(count):
    rows = items(count, "Account")
    return balanced(rows, rows)


def many_subtotals(count):
    groups = {f"Group {n}x": items(3, f"Account {n}") for n in range(count // 5)}
    rows = [x for name, own in groups.items() for x in ([name], *own, total(f"Total {name}", own))]
    return balanced(rows, [row for own in groups.values() for row in own])


def long_income_statement(count):
    rows = items(count, "Cost")
    top = [["Income statement"], ["", 2024, 2023], total("Revenue", rows, -900), ["Expenses"]]
    return [*top, *rows, total("Total expenses", rows), ["Net income", 900, 900]]


def seconds(rows, path):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    started = time.process_time()
    report = tie_out(read_spreadsheet(path))
    report.to_text()
    assert report.ties and not report.findings
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=4000, help="default: %(default)s")
    count = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "a.csv"
        for shape in (one_long_sum, many_subtotals, long_income_statement):
            short, long = (seconds(shape(n), path) for n in (count // 10, count))
            print(f"{shape.__name__}: {long:.1f} s of CPU, {long / short:.1f} times a tenth's")


if __name__ == "__main__":
    main()
