"""A task never changes. If a digest moves, add a generator version instead of a new digest."""

import json
import os
import subprocess
import sys

import pytest

SCRIPT = """
import json, fs_review
from fs_review.seeding import digest

def content(split, index):
    task = fs_review.load_task("spreadsheet-ops", split, index)
    return [task.prompt, task.answer, task.sheets]

sizes = {"train": 96, "test": 24, "test-5": 1} | {f"test-{level}": 50 for level in (1, 2, 3, 4)}
print(json.dumps({s: digest([content(s, i) for i in range(n)]) for s, n in sizes.items()}))
"""
DIGESTS = {
    "train": "599f3ca4851ddef8",
    "test": "1298ea90602a429b",
    "test-5": "eec789b0cbcd96eb",
    "test-1": "b266769679d4d604",
    "test-2": "f651fca4dd256eff",
    "test-3": "834a85367cb2e80d",
    "test-4": "d399fc37ed6db3b0",
}


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_digests_are_pinned_in_a_fresh_process(hash_seed, pytestconfig):
    output = subprocess.check_output(
        [sys.executable, "-c", SCRIPT],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        cwd=pytestconfig.rootpath,
    )
    assert json.loads(output) == DIGESTS
