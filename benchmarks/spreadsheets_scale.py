"""Time and memory of `fs-review reconcile` on large files, and how they grow with the rows.

python -m benchmarks.spreadsheets_scale [--rows 1000000] [--xlsx]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter, defaultdict
from multiprocessing import Process
from pathlib import Path

HEADER = ("id", "date", "reference", "amount", "currency")
CURRENCIES = ("USD", "USD", "EUR", "GBP")
COMMAND = "import sys; from fs_review.cli import main; sys.exit(main())"
# The yardstick, which does no more than load both plain files.
LOAD = "import csv, sys; rows = [list(csv.DictReader(open(path))) for path in sys.argv[2:4]]"
FAULTS = ("missing_settlement", "duplicate_settlement", "amount_mismatch", "orphan_settlement")


def make_rows(count):
    """Both files' rows, with about 2% faults, and how many of each fault there are."""
    draws = random.Random(count)
    ledger, settlements, planted = [], [], Counter()
    for number in range(count):
        reference, currency = f"ORD-{draws.getrandbits(60):015x}", draws.choice(CURRENCIES)
        cents = draws.randrange(100, 5_000_000) * (-1 if draws.random() < 0.05 else 1)
        fault = draws.choice(FAULTS) if draws.random() < 0.02 else None
        planted[fault] += 1
        ledger.append((f"L{number:09d}", "2025-03-04", reference, cents, currency))
        settled = {
            None: [(reference, cents)],
            "missing_settlement": [],
            "duplicate_settlement": [(reference, cents)] * 2,
            "amount_mismatch": [(reference, cents + 7)],
            "orphan_settlement": [(reference, cents), (f"X{reference}", cents)],
        }
        for pair in settled[fault]:
            settlements.append((f"S{len(settlements):09d}", "2025-03-06", *pair, currency))
    draws.shuffle(settlements)
    del planted[None]
    return ledger, settlements, planted


def write_csv(path, rows, amount):
    with open(path, "w") as file:
        file.write(",".join(HEADER) + "\n")
        file.writelines(f"{a},{b},{c},{amount(cents)},{d}\n" for a, b, c, cents, d in rows)


def write_plain(path, rows):
    write_csv(path, rows, lambda cents: f"{cents / 100:.2f}")


def write_formatted(path, rows):
    def amount(cents):
        text = f"{abs(cents) / 100:,.2f}".translate({ord(","): ".", ord("."): ","})
        return f'"({text})"' if cents < 0 else f'"{text}"'

    write_csv(path, rows, amount)


def write_xlsx(path, rows):
    """openpyxl makes the package, and the rows are written as text: it would take minutes."""
    import openpyxl

    def row_xml(number, row):
        cells = (
            f'<c r="{letter}{number}"><v>{value / 100}</v></c>'
            if isinstance(value, int)
            else f'<c r="{letter}{number}" t="inlineStr"><is><t>{value}</t></is></c>'
            for letter, value in zip("ABCDE", row, strict=True)
        )
        return f'<row r="{number}">{"".join(cells)}</row>'.encode()

    empty, sheet = f"{path}.empty", "xl/worksheets/sheet1.xml"
    openpyxl.Workbook().save(empty)
    with (
        zipfile.ZipFile(empty) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in set(source.namelist()) - {sheet}:
            target.writestr(name, source.read(name))
        with target.open(sheet, "w") as part:
            part.write(b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/')
            part.write(b'main"><sheetData>')
            for number, row in enumerate([HEADER, *rows], 1):
                part.write(row_xml(number, row))
            part.write(b"</sheetData></worksheet>")


FORMS = {"plain CSV": write_plain, "CSV like (1.234,50)": write_formatted, "XLSX": write_xlsx}


def prepare(folder, form, count):
    ledger, settlements, planted = make_rows(count)
    FORMS[form](folder / "ledger", ledger)
    FORMS[form](folder / "settlements", settlements)
    (folder / "planted").write_text(json.dumps(planted))


def measure(folder, options, program=COMMAND):
    """CPU seconds and peak MB of one run, start-up included."""
    arguments = ["reconcile", folder / "ledger", folder / "settlements", *options]
    with open(folder / "output", "w") as output:
        child = subprocess.Popen(
            [sys.executable, "-c", program, *arguments], stdout=output, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) == (program == COMMAND)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def require_right(folder):
    """The summary must list exactly the faults that were planted."""
    summary = (folder / "output").read_text()
    for kind, count in json.loads((folder / "planted").read_text()).items():
        assert f"\n{kind} ({count:,})\n" in summary, kind


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--xlsx", action="store_true", help="measure workbooks too")
    options = parser.parse_args()
    print(f"| {options.rows:,} rows a side | CPU | ÷ yardstick | peak | CPU ÷ that of a tenth |")
    print("| --- | --- | --- | --- | --- |")
    yardstick = None
    for form in list(FORMS)[: 2 + options.xlsx]:
        results = defaultdict(list)
        for count in (options.rows // 10, options.rows):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                # In a process of its own, as a child's peak memory starts from its parent's.
                writer = Process(target=prepare, args=(folder, form, count))
                writer.start()
                writer.join()
                if form == "plain CSV":
                    results["csv.DictReader alone"].append(measure(folder, [], LOAD))
                    results[f"{form}, --json"].append(measure(folder, ["--json"]))
                results[form].append(measure(folder, []))
                require_right(folder)
        for label, ((tenth, _), (cpu, peak)) in results.items():
            yardstick = yardstick or cpu
            figures = f"{cpu:.1f} s | {cpu / yardstick:.2f} | {peak:,.0f} MB | {cpu / tenth:.1f}"
            print(f"| {label} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
