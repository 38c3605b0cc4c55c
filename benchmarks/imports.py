"""What work, and what shortcuts, earn on tasks imported from a folder of real filings.

python -m benchmarks.imports [FOLDER] [--seed N]
"""

import argparse
import asyncio
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.filings_served import served_rewards
from fs_review import cli
from fs_review.core.spec import Spec
from fs_review.core.task_files import read_task_file
from fs_review.readers import read_statements
from fs_review.review.excerpt import excerpts
from fs_review.review.stored import open_stored
from tests.filings import shortcuts
from tests.filings.solver import solve

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "filings"


def tasks_by_file(folder):
    tasks = defaultdict(list)
    for stored in map(read_task_file, sorted(folder.iterdir())):
        spec = Spec(stored.environment, folder.name, id=stored.id)
        tasks[stored.source.files].append(open_stored(spec, stored.task))
    return tasks


def measure(filings, folder):
    means = defaultdict(list)
    for name, tasks in tasks_by_file(folder).items():
        selections = {shortcuts.shape(s): s for s in excerpts(read_statements(filings / name))}
        for task, earned in zip(tasks, shortcuts.rewards(tasks, selections.values()), strict=True):
            earned["always clean"] = task.grade({"findings": []}).reward
            earned["independent solver"] = task.grade(solve(task.prompt)).reward
            if earned["independent solver"] < 1:
                print(f"  the solver fails on {task.spec['id']}, from {name}")
            for way, reward in earned.items():
                means[f"Reward, {way}"].append(reward)
            source = selections[shortcuts.shape(task.statements)]
            for figure, ratio in shortcuts.survivors(task, source):
                means["Share of figures unchanged"].append(figure)
                means["Share of ratios unchanged"].append(ratio)
    for name, values in means.items():
        print(f"{name}: {fmean(values):.4f} of {len(values):,}", flush=True)
    served = asyncio.run(served_rewards(folder))
    print(f"Reward, reference through the server: {fmean(served):.4f} of {len(served):,}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER)
    parser.add_argument("--seed", default="1729", help="default: %(default)s")
    options = parser.parse_args()
    paths = sorted(options.folder.glob("*.htm*"))
    if not paths:
        print(f"Skipped: {options.folder} holds no filings (.htm or .htm.gz).")
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder, started = Path(scratch) / "filings", time.process_time()
        status = cli.main(
            ["import", *map(str, paths), "--out", str(folder), "--seed", options.seed]
        )
        print(f"CPU seconds for a file: {(time.process_time() - started) / len(paths):.1f}")
        if status == 0:
            measure(options.folder, folder)


if __name__ == "__main__":
    main()
