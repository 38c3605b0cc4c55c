"""What fs-audit's splits show and pay, as digests. Run as a module, it prints the record."""

import json

import fs_review
from tests.record.recording import MALFORMED, digest, refusal

QUICK = ("train-1", "test-1", "train-2", "test-2", "test-3")
SLOW = ("test-4", "test-5", "transfer-5", "test-6", "transfer-6")


def requests(task):
    company = task.engagement.company
    site, series = next(iter(company.sites)), task.engagement.kinds[0].series
    days = {"first_day": f"{company.year}-03-01", "last_day": f"{company.year}-09-30"}
    wrong = next(line["entry"] for line in task.answer["lines"] if line["entry"][0] == "E")
    return [
        *({"procedure": "vouch", "entry": entry} for entry in (wrong, "E100001", "E100002")),
        {"procedure": "trace", "document": f"{series}00007"},
        {"procedure": "confirm", "party": "C001", **days},
        {"procedure": "count", "site": site, "item": "M001"},
        {"procedure": "inspect", "subject": "S001"},
    ]


def aspects(split):
    task = fs_review.load_task("fs-audit", split, 0)
    with task.start() as episode:
        evidence = episode.call("request_evidence", {"requests": requests(task)})
        assert evidence.error is None, evidence.text
        doubled = episode.call("submit_adjustments", {"lines": task.answer["lines"] * 2})
    seen = {
        "prompts": task.prompt,
        "answers": task.answer,
        "tools": [[tool.name, tool.description, tool.schema] for tool in task.tools],
        "free data": task.free_data(),
        "outputs": evidence.text,
        "grades": [doubled.reward, doubled.details],
        "refusals": [refusal(task, arguments) for arguments in MALFORMED],
    }
    return {aspect: digest(value) for aspect, value in seen.items()}


if __name__ == "__main__":
    print(json.dumps({split: aspects(split) for split in (*QUICK, *SLOW)}, indent=1))
