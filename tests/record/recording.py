"""What each split shows and pays, as digests. Run as a module, it prints the record."""

import hashlib
import json

import fs_review

REVIEW_CALLS = [
    ("list_sections", {}),
    ("read_section", {"section": 2}),
    ("read_section", {"section": 99}),
    ("search_report", {"query": "cash"}),
    ("calculate", {"expression": "(1,250 - 300) / 4"}),
]
WHOLE_REPORT = [*REVIEW_CALLS, *(("read_section", {"section": n}) for n in range(1, 40))]
SHEET_CALLS = [
    ("describe_sheets", {}),
    ("read_sheet", {"sheet": "bank", "offset": 3, "limit": 20}),
    ("read_sheet", {"sheet": "nowhere", "offset": 0, "limit": 1}),
    ("query_sheets", {"sql": "SELECT currency, sum(amount_minor) FROM ledger GROUP BY 1"}),
    ("query_sheets", {"sql": "DELETE FROM ledger"}),
]
MALFORMED = [None, {}, {"findings": 1, "rows": 1}]


def wrong_reviews(answer):
    invented = {"kind": "cash_mismatch", "difference": 7}
    return [
        {"findings": []},
        {"findings": [*answer["findings"], invented]},
        {"findings": answer["findings"][1:]},
        {"findings": ["cash_mismatch"]},
    ]


def wrong_reports(answer):
    matched = [row | {"status": "matched"} for row in answer["rows"]]
    return [
        {"rows": [], "totals": [], "exceptions": []},
        answer | {"rows": matched},
        answer | {"totals": [], "exceptions": answer["exceptions"][1:]},
    ]


def levels(*numbers):
    return [f"{use}-{number}" for number in numbers for use in ("train", "test")]


# Environment, splits, tasks of each, tool calls, wrong answers.
RECORDED = [
    ("fs-review", ["train", "test"], 4, [], wrong_reviews),
    ("fs-review", levels(1, 2, 3, 4), 20, [], wrong_reviews),
    ("fs-review", levels(5), 10, REVIEW_CALLS, wrong_reviews),
    ("fs-review", [*levels(6), "transfer-6"], 5, WHOLE_REPORT, wrong_reviews),
    ("spreadsheet-ops", ["train", "test", *levels(1, 2, 3, 4)], 20, [], wrong_reports),
    ("spreadsheet-ops", levels(5), 1, SHEET_CALLS, wrong_reports),
]


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def refusal(task, arguments):
    try:
        task.grade(arguments)
    except fs_review.InvalidSubmission as error:
        return str(error)
    raise AssertionError(f"{arguments} was graded")


def aspects(task, calls, wrong_answers):
    grades = [task.grade(answer) for answer in (task.answer, *wrong_answers(task.answer))]
    tools = (task.submit_tool, *task.working_tools)
    return {
        "prompts": task.prompt,
        "answers": task.answer,
        "tools": [[tool.name, tool.description, tool.schema] for tool in tools],
        "outputs": [task.call(name, arguments) for name, arguments in calls],
        "rewards": [grade.reward for grade in grades],
        "details": [grade.details for grade in grades],
        "refusals": [refusal(task, arguments) for arguments in MALFORMED],
    }


def record():
    rows = {}
    for environment, splits, count, calls, wrong_answers in RECORDED:
        for split in splits:
            tasks = [fs_review.load_task(environment, split, index) for index in range(count)]
            seen = [aspects(task, calls, wrong_answers) for task in tasks]
            rows[f"{environment}/{split}"] = {
                aspect: digest([each[aspect] for each in seen]) for aspect in seen[0]
            }
    return rows


if __name__ == "__main__":
    print(json.dumps(record(), indent=1))
