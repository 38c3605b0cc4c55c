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
    "train": "a1064011e5222917",
    "test": "c7a4a8431fd52811",
    "test-5": "4b9c4acf5881d43d",
    "test-1": "855e09358835ef2a",
    "test-2": "c481c361b53c25eb",
    "test-3": "5ee95b7f1aba7f6a",
    "test-4": "790f1c88bb5a819c",
}


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_digests_are_pinned_in_a_fresh_process(hash_seed, pytestconfig):
    output = subprocess.check_output(
        [sys.executable, "-c", SCRIPT],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        cwd=pytestconfig.rootpath,
    )
    assert json.loads(output) == DIGESTS
