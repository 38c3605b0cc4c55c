"""How well `fs-review check` does on a folder of real workbooks.

python -m benchmarks.workbooks [FOLDER] [--only NAME...] [--findings N]

The folder's SOURCES.tsv has the columns file, balances (yes or no), sheet and line_cell.
"""

import argparse
import csv
import io
import re
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

from fs_review.core.errors import InputError
from fs_review.readers.tables.sheet import column_index
from fs_review.readers.tables.xlsx_package import Package
from fs_review.readers.workbooks.statements import read_spreadsheet
from fs_review.tieout.tie_out import tie_out

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "workbooks"
UNBALANCED = "unbalanced_balance_sheet"


def raised(text):
    return repr(round(float(text.replace(",", "")) * 1.2 + 25))


def with_changed_line(path, sheet, cell, scratch):
    """A copy in which one cell is typed over, and nothing is recalculated."""
    copy = scratch / path.name
    if not sheet:
        rows = list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
        letters, number = re.fullmatch(r"([A-Z]+)(\d+)", cell).groups()
        row = rows[int(number) - 1]
        row[column_index(letters)] = raised(row[column_index(letters)])
        with copy.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return copy
    parts = Package(str(path), path.read_bytes()).worksheets
    part = next(part for name, part in parts.items() if name.strip() == sheet.strip())
    pattern = rf'(<c [^>]*?\br="{cell}"[^>]*>|<c r="{cell}"[^>]*>).*?<v>([^<]*)</v>'
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if name == part:
                typed = lambda x: f"{x[1]}<v>{raised(x[2])}</v>"  # noqa: E731
                data, count = re.subn(pattern, typed, data.decode(), count=1, flags=re.DOTALL)
                assert count == 1
            target.writestr(name, data)
    return copy


def outcome(path, source, scratch, shown):
    try:
        report = tie_out(read_spreadsheet(path))
    except InputError as error:
        return f"refused ({str(error).removeprefix(f'{path.parent}/')[:200]})"
    for finding in report.findings[:shown]:
        print(f"    {finding.kind}: {finding.workings[:500]}")
    kinds = Counter(finding.kind for finding in report.findings)
    print(f"{path.name}: {report.verdict()} {dict(kinds) or ''}")
    if source["balances"] == "no":
        return "unbalanced, found" if UNBALANCED in kinds else "unbalanced, MISSED"
    if report.statements.unbalanced or UNBALANCED not in report.checked:
        return "balanced, BALANCE NOT CHECKED"
    if kinds:
        return "balanced, FINDINGS"
    copy = with_changed_line(path, source["sheet"], source["line_cell"], scratch)
    is_caught = tie_out(read_spreadsheet(copy)).findings
    return "balanced, passes, change " + ("caught" if is_caught else "MISSED")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="files whose names start so")
    parser.add_argument("--findings", type=int, default=0, metavar="N", help="print N of each")
    options = parser.parse_args()
    if not (options.folder / "SOURCES.tsv").is_file():
        print(f"Skipped: {options.folder} has no SOURCES.tsv.")
        return
    with (options.folder / "SOURCES.tsv").open(encoding="utf-8") as file:
        sources = list(csv.DictReader(file, delimiter="\t"))
    outcomes = {}
    with tempfile.TemporaryDirectory() as scratch:
        for source in sources:
            if source["file"].startswith(tuple(options.only or [""])):
                path = options.folder / source["file"]
                result = outcome(path, source, Path(scratch), options.findings)
                outcomes.setdefault(result, []).append(path.stem)
    for result, names in sorted(outcomes.items()):
        print(f"{len(names):3} {result}: {' '.join(names)}")


if __name__ == "__main__":
    main()
