"""A task never changes. If a digest moves, add a generator version instead of a new digest."""

import json
import os
import subprocess
import sys

import pytest

REVIEW_SCRIPT = """
import json, fs_review
from fs_review.tieout.text import render_statements
from fs_review.core.seeding import digest

def content(split, index):
    spec = fs_review.load_task("fs-review", split, index).spec
    task = fs_review.task_from_spec(spec | ({"generator": 1} if "generator" in spec else {}))
    key = [[(b.kind, str(b.difference), str(b.tolerance)) for b in d.breaks] for d in task.defects]
    return [task.spec, task.prompt, render_statements(task.statements), key]

sizes = {"train": 4, "test": 4} | {f"test-{level}": 40 for level in (1, 2, 3, 4, 5)}
print(json.dumps({s: digest([content(s, i) for i in range(n)]) for s, n in sizes.items()}))
"""
REVIEW_DIGESTS = {
    "train": "05736e97e3363af8",
    "test": "a2a633279a1ecd01",
    "test-1": "a2f18d1e01d85320",
    "test-2": "a0fc50dc39964c57",
    "test-3": "c889506394f02136",
    "test-4": "ac0e08635d87d5ce",
    "test-5": "3a9b950743d7d928",
}
RECONCILE_SCRIPT = """
import json, fs_review
from fs_review.core.seeding import digest

def content(split, index):
    spec = fs_review.load_task("spreadsheet-ops", split, index).spec
    task = fs_review.task_from_spec(spec | {"generator": 1})
    return [task.prompt, task.answer, task.sheets]

sizes = {"train": 96, "test": 24, "test-5": 1} | {f"test-{level}": 50 for level in (1, 2, 3, 4)}
print(json.dumps({s: digest([content(s, i) for i in range(n)]) for s, n in sizes.items()}))
"""
RECONCILE_DIGESTS = {
    "train": "a1064011e5222917",
    "test": "c7a4a8431fd52811",
    "test-5": "4b9c4acf5881d43d",
    "test-1": "855e09358835ef2a",
    "test-2": "c481c361b53c25eb",
    "test-3": "5ee95b7f1aba7f6a",
    "test-4": "790f1c88bb5a819c",
}


@pytest.mark.parametrize(
    ("script", "digests"),
    [(REVIEW_SCRIPT, REVIEW_DIGESTS), (RECONCILE_SCRIPT, RECONCILE_DIGESTS)],
    ids=["fs-review", "spreadsheet-ops"],
)
@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_digests_are_pinned_in_a_fresh_process(script, digests, hash_seed, pytestconfig):
    output = subprocess.check_output(
        [sys.executable, "-c", script],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        cwd=pytestconfig.rootpath,
    )
    assert json.loads(output) == digests
