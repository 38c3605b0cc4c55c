"""How often the intervals of `fs-review report` cover the truth, and its memory on long logs.

python -m benchmarks.report [--runs N]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from fs_review.training.episode_logs import log_line
from tests.training.simulated import SHAPES, coverage


def peak_memory(episodes, folder):
    """Each episode has a task of its own, which is the most that there can be to remember."""
    draws, path = random.Random(0), folder / "log.jsonl"
    with path.open("w") as file:
        for index in range(episodes):
            spec = {"format": 1, "environment": "fs-review", "split": f"train-{index % 6 + 1}"}
            found = draws.random() < 0.4
            by_kind = {f"kind_{draws.randrange(30)}": {"planted": 1, "found": int(found)}}
            print(
                log_line(spec | {"index": index}, float(found), {"by_kind": by_kind}, (), 0),
                file=file,
            )
    code = "import sys; from fs_review.cli import main; sys.exit(main())"
    with (folder / "out.json").open("w") as out:
        process = subprocess.Popen(
            [sys.executable, "-c", code, "report", path, "--json"], stdout=out
        )
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    assert json.loads((folder / "out.json").read_text())["environments"][0]["tasks"] == episodes
    return usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=4000)
    options = parser.parse_args()
    for name, shape in SHAPES.items():
        covered = coverage(shape, options.runs)
        print(f"{name}: " + ", ".join(f"{what} {share:.1%}" for what, share in covered.items()))
    with tempfile.TemporaryDirectory() as folder:
        for episodes in (100_000, 1_000_000):
            mib, seconds = peak_memory(episodes, Path(folder))
            print(f"{episodes:,} episodes: peak {mib:.0f} MiB, {seconds:.0f} s of CPU")


if __name__ == "__main__":
    main()
