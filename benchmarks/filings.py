"""How well `fs-review check` does on a folder of real filings.

python -m benchmarks.filings [FOLDER] [--changes N]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.filings_changes import changed_copies
from fs_review.core.errors import InputError
from fs_review.readers import read_statements
from fs_review.tieout.tie_out import tie_out

BASIC = {"unbalanced_balance_sheet", "retained_earnings_mismatch", "cash_mismatch"}
FOLDER = Path(__file__).resolve().parents[2] / "shared" / "filings"


def share(count, whole):
    return f"{count:,} of {whole:,} ({count / max(whole, 1):.1%})"


def check_all(paths):
    reports, seconds = {}, []
    for path in paths:
        started = time.process_time()
        try:
            reports[path] = tie_out(read_statements(path))
        except InputError as error:
            print(f"  refused: {str(error).removeprefix(f'{path.parent}/')}")
        else:
            seconds.append(time.process_time() - started)
    print(f"Read: {share(len(reports), len(paths))}")
    for path, report in reports.items():
        if missing := BASIC - set(report.checked):
            print(f"  not checked in {path.name}: {', '.join(sorted(missing))}")
    basic = sum(set(report.checked) >= BASIC for report in reports.values())
    print(f"All three basic identities checked: {share(basic, len(reports))}")
    for path, report in reports.items():
        for finding in report.findings:
            print(f"  finding in {path.name}: {finding.kind}: {finding.workings}")
    print(f"No finding: {share(sum(not r.findings for r in reports.values()), len(reports))}")
    if reports:
        print(f"Median comparisons: {statistics.median(len(r.ties) for r in reports.values()):.0f}")
        print(f"CPU seconds: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}")
    return reports


def time_command(paths):
    wall, cpu = [], []
    for path in paths:
        started, before = time.perf_counter(), sum(os.times()[2:4])
        command = [Path(sys.executable).with_name("fs-review"), "check", path]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
        wall.append(time.perf_counter() - started)
        cpu.append(sum(os.times()[2:4]) - before)
    middle = statistics.median
    print(f"The whole command, median seconds: {middle(cpu):.2f} CPU, {middle(wall):.2f} wall")


def catch_changes(reports, count, scratch):
    """A change is caught only by a finding that the unchanged filing lacks."""
    missed = Counter()
    for source, copy, concept in changed_copies(list(reports), count, scratch):
        before = {finding.workings for finding in reports[source].findings}
        if not {finding.workings for finding in tie_out(read_statements(copy)).findings} - before:
            missed[concept] += 1
    for concept, times in missed.most_common():
        print(f"  missed {times}: {concept}")
    print(f"Changed figures caught: {share(count - missed.total(), count)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER)
    parser.add_argument("--changes", type=int, default=1000, help="default: %(default)s")
    options = parser.parse_args()
    paths = sorted(options.folder.glob("*.htm*"))
    if not paths:
        print(f"Skipped: {options.folder} holds no filings (.htm or .htm.gz).")
        return
    if reports := check_all(paths):
        time_command(reports)
        with tempfile.TemporaryDirectory() as scratch:
            catch_changes(reports, options.changes, Path(scratch))


if __name__ == "__main__":
    main()
