"""Whole episodes through the real OpenReward client."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from openreward.api.errors import ToolCallError

from fs_review import load_task, task_from_spec
from statements import TEST_STATEMENTS, TRAIN_STATEMENTS

KINDS = ("unbalanced_balance_sheet", "retained_earnings_mismatch", "cash_mismatch")
ANSWERS = [kinds for count in range(4) for kinds in itertools.combinations(KINDS, count)]
SETS = {"train": TRAIN_STATEMENTS, "test": TEST_STATEMENTS}
CLEAN = {"findings": []}


@pytest.fixture
def review(client, server):
    return client.environments.get(name="fs-review", base_url=server.url)


def test_the_readme_snippet(review):
    tasks = review.list_tasks(split="test")
    with review.session(task=tasks[0]) as session:
        assert TEST_STATEMENTS[0].company in session.get_prompt()[0].text
        result = session.call_tool("submit_findings", {"findings": []})
    assert result.finished
    assert result.reward == (0.0 if TEST_STATEMENTS[0].defects else 1.0)


@pytest.mark.parametrize("index", range(4))
@pytest.mark.parametrize("split", SETS)
def test_each_fixed_set_against_all_eight_answers(review, split, index):
    planted, task, texts = set(SETS[split][index].defects), review.get_task(split, index), set()
    for answer in ANSWERS:
        with review.session(task=task) as session:
            findings = [{"kind": kind} for kind in answer]
            result = session.call_tool("submit_findings", {"findings": findings})
        both = len(planted) + len(answer)
        f1 = 2 * len(planted & set(answer)) / both if both else 1.0
        assert (result.reward, result.finished) == (pytest.approx(f1), True)
        assert {missed["kind"] for missed in result.metadata["missed"]} == planted - set(answer)
        texts.add(result.blocks[0].text)
    assert len(texts) == 1, "what the model reads must not depend on the key"


def test_a_bare_string_stands_for_a_finding(review):
    index, planted = next((i, s.defects) for i, s in enumerate(TEST_STATEMENTS) if s.defects)
    with review.session(split="test", index=index) as session:
        assert session.call_tool("submit_findings", {"findings": list(planted)}).reward == 1.0


@pytest.mark.parametrize(
    "malformed",
    [{}, {"findings": "none"}, {"findings": [{"kind": "typo"}]}, {"findings": [], "extra": 1}],
)
def test_a_malformed_submission_is_not_graded_and_a_good_one_follows(review, malformed):
    with review.session(split="test", index=1) as session:
        refused = session.call_tool("submit_findings", malformed)
        graded = session.call_tool("submit_findings", load_task("fs-review", "test", 1).answer)
    assert (refused.reward, refused.finished, refused.metadata) == (None, False, None)
    assert refused.blocks[0].text.startswith("Error: ")
    assert (graded.reward, graded.finished) == (1.0, True)


def test_a_second_submission_is_refused_unless_it_is_the_first_again(review):
    with review.session(split="test", index=0) as session:
        first = session.call_tool("submit_findings", {"findings": list(KINDS)})
        with pytest.raises(ToolCallError) as refusal:
            session.call_tool("submit_findings", load_task("fs-review", "test", 0).answer)
        assert session.call_tool("submit_findings", {"findings": list(KINDS)}) == first
    assert refusal.value.reason == "episode_finished"


@pytest.mark.parametrize(("name", "split"), [("fs-review", "test"), ("spreadsheet-ops", "test-5")])
def test_of_submissions_sent_at_once_exactly_one_is_graded(client, server, name, split):
    task = load_task(name, split, 0)
    environment = client.environments.get(name=name, base_url=server.url)

    nothing = {part: [] for part in task.answer}

    def submit(number):
        try:
            arguments = task.answer if number % 2 else nothing
            return session.call_tool(task.submit_tool.name, arguments).reward
        except ToolCallError as refusal:
            return refusal.reason

    with environment.session(split=split, index=0) as session, ThreadPoolExecutor(8) as pool:
        results = list(pool.map(submit, range(8)))
        sid = session.sid
    (line,) = server.logged(sid)
    assert (line["event"], line["spec"]) == ("episode", task.spec)
    assert sorted(results, key=str) == [line["reward"]] * 4 + ["episode_finished"] * 4


@pytest.mark.parametrize("split", ["train", "test-1", "train-2", "test-3", "test-4", "test-5"])
@pytest.mark.parametrize("name", ["fs-review", "spreadsheet-ops"])
def test_a_served_task_is_the_library_s_task(client, server, name, split):
    environment = client.environments.get(name=name, base_url=server.url)
    listed = environment.get_task(split, 0)
    task = task_from_spec(listed.task_spec)
    with environment.session(task=listed) as session, task.start() as local:
        assert [block.text for block in session.get_prompt()] == [task.prompt]
        assert session.get_messages("openai") == [{"role": "user", "content": task.prompt}]
        assert [(t.name, t.description, t.input_schema) for t in session.list_tools()] == [
            (t.name, t.description, t.input_schema) for t in task.tools
        ]
        for tool in task.working_tools:
            reading = session.call_tool(tool.name, {})
            assert (reading.blocks[0].text, reading.reward) == (
                local.call(tool.name, {}).text,
                None,
            )
        result = session.call_tool(task.submit_tool.name, task.answer)
        graded = local.call(task.submit_tool.name, task.answer)
    assert (result.reward, result.metadata) == (1.0, graded.details)


def test_a_task_run_many_times_is_built_once(review, server):
    with review.session(split="train", index=2):
        builds = server.metric("fs_review_task_builds_total")
    for _ in range(3):
        with review.session(split="train", index=2) as session:
            assert session.call_tool("submit_findings", CLEAN).finished
    assert server.metric("fs_review_task_builds_total") == builds


def test_metrics_follow_episodes(review, server):
    def read():
        of = {"environment": "fs-review", "split": "train"}
        return [
            server.metric("fs_review_episodes_total", outcome="graded", **of),
            server.metric("fs_review_episodes_total", outcome="abandoned", **of),
            server.metric("fs_review_reward_sum", **of),
            server.metric("fs_review_request_seconds_count", route="call"),
            server.metric("fs_review_refusals_total", reason="invalid_submission"),
            server.metric("fs_review_open_sessions"),
        ]

    with review.session(split="train", index=0):
        before = read()
        with review.session(split="train", index=0) as session:
            session.call_tool("submit_findings", {})
            session.call_tool("submit_findings", load_task("fs-review", "train", 0).answer)
    assert [now - then for now, then in zip(read(), before, strict=True)] == [1, 1, 1, 2, 1, -1]
