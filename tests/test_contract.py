"""What holds for every task of every environment, the toy one too, whichever host plays it."""

import copy
import json
import pickle
import sys

import pytest

import fs_review
from fs_review.catalog import Catalog
from fs_review.cli import main
from fs_review.integrations.grpo_rollouts import RolloutFactory, score
from fs_review.integrations.replies import grade_reply, respond
from tests import toy
from tests.harnesses.plays import SPLIT, WITH_TOY, tool_plays, tool_plays_of
from tests.harnesses.scripted import assistant_message
from tests.servers import ROOT, running_server

CATALOG = Catalog(toy.environments())
every_environment = pytest.mark.parametrize("environment", WITH_TOY)


def splits():
    """An environment's first three slow levels are checked on their test splits, one by default."""
    for name in CATALOG.environments:
        slow = [s for s in CATALOG.splits(name) if s.slow and s.name.startswith("test")][:3]
        for split in CATALOG.splits(name):
            if not split.slow or split in slow:
                marks = [pytest.mark.integration] if split in slow[1:] else []
                yield pytest.param((name, split.name), marks=marks, id=f"{name}/{split.name}")


@pytest.fixture(scope="module", params=list(splits()))
def task(request):
    return CATALOG.task(*request.param, 2)


def test_the_answer_scores_one_and_is_plain_json(task):
    grade = task.grade(json.loads(json.dumps(task.answer)))
    assert isinstance(task, fs_review.Task) and isinstance(grade, fs_review.Grade)
    assert grade.reward == 1.0 and isinstance(grade.reward, float)
    assert json.loads(json.dumps(grade.details, allow_nan=False)) == grade.details
    counts = grade.details["by_kind"].values()
    assert sum(each["planted"] for each in counts) == len(task.planted)
    assert all(each["found"] == pytest.approx(each["planted"]) for each in counts)


def test_the_spec_is_small_and_rebuilds_the_task(task, with_toy):
    stored = json.dumps(task.spec)
    rebuilt = fs_review.task_from_spec(json.loads(stored))
    assert len(stored) < 200
    assert (rebuilt.spec, rebuilt.prompt, rebuilt.answer) == (task.spec, task.prompt, task.answer)


def test_a_task_can_be_sent_to_another_process(task):
    for copied in (pickle.loads(pickle.dumps(task)), copy.copy(task)):
        assert copied.prompt == task.prompt
        assert copied.start().call(task.submit_tool.name, task.answer).reward == 1


def test_grading_and_editing_a_copy_leave_the_task_as_it_was(task):
    empty = {name: [] for name in task.answer}
    answer, before = json.dumps(task.answer), task.grade(empty)
    for part in task.answer.values():
        part.clear()
    task.spec.clear()
    assert task.grade(empty) == before and json.dumps(task.answer) == answer


def test_a_malformed_submission_raises(task):
    for arguments in (None, [], "text", dict.fromkeys(task.answer, 1), {"x": 1} | task.answer):
        with pytest.raises(fs_review.InvalidSubmission):
            task.grade(arguments)


def test_the_prompt_names_every_tool_and_no_schema_holds_what_a_harness_drops(task):
    for tool in task.tools:
        assert tool.name in task.prompt
        assert not any(word in json.dumps(tool.schema) for word in ("$ref", "anyOf", '"title"'))
    assert task.call("no_such_tool", {}).startswith("Error: ")


@every_environment
def test_splits_have_their_types_and_sizes(environment):
    for split in CATALOG.splits(environment):
        assert (split.type == "train") == split.name.startswith("train")
        assert not split.endless or split.size == {"train": 20_000, "test": 500}[split.type]


@every_environment
def test_a_seed_is_no_offset_of_the_index(environment, with_toy):
    tasks = [
        fs_review.load_task(environment, "train-1", index, seed=seed)
        for seed in (1, 2)
        for index in (0, 1, 2, 10**12)
    ]
    assert len({(task.prompt, json.dumps(task.answer)) for task in tasks}) == len(tasks)


# Each host takes a task and some calls, and gives what the model heard and the reward.


def in_process(task, calls):
    with task.start() as episode:
        steps = [episode.call(*call) for call in calls if episode.result is None]
    return [step.text for step in steps if not step.finished], episode.reward


def in_trl(task, calls):
    rollout = RolloutFactory(fs_review.task_from_spec, task.tools)()
    assert rollout.reset(**task.spec) == task.prompt
    heard = []
    for name, arguments in calls:
        text = getattr(rollout, name)(**arguments)
        heard += [] if rollout.episode.result else [text]
    return heard, score([rollout])[0]


def in_chat(task, calls):
    messages = [assistant_message([call], number) for number, call in enumerate(calls)]
    with task.start() as episode:
        answers = [a for message in messages for a in respond(episode, message, in_text=False)]
    assert grade_reply(task, messages).reward == episode.reward
    return [answer["content"] for answer in answers], episode.reward


def through_the_client(hosted, task, calls):
    with hosted.session(split=SPLIT, index=task.spec["index"]) as session:
        assert session.get_prompt()[0].text == task.prompt
        listed = [(tool.name, tool.input_schema) for tool in session.list_tools()]
        assert listed == [(tool.name, tool.input_schema) for tool in task.tools]
        heard = []
        for call in calls:
            result = session.call_tool(*call)
            if result.finished:
                return heard, result.reward
            heard.append(result.blocks[0].text)
    return heard, 0.0


@pytest.fixture(scope="module")
def toy_server():
    with running_server(command=(sys.executable, "-m", "tests.toy"), cwd=ROOT) as server:
        yield server


@every_environment
def test_the_same_calls_hear_and_earn_the_same_in_every_host(
    environment, client, toy_server, with_toy
):
    """Inspect, verifiers and the real TRL play these scripts too, in tests/harnesses."""
    hosted = client.environments.get(name=environment, base_url=toy_server.url)
    task = next(play.task for play in tool_plays(environment) if play.name == "wrong")
    for play in tool_plays_of(task):
        calls = [call for turn in play.turns if not isinstance(turn, str) for call in turn]
        # The SDK and TRL answer an unknown tool or broken JSON in their own words.
        if play.name.startswith(("unknown tool", "broken JSON")):
            continue
        expected = in_process(task, calls)
        assert expected[1] == play.reward, play.name
        assert in_trl(task, calls) == in_chat(task, calls) == expected, play.name
        assert through_the_client(hosted, task, calls) == expected, play.name
        if len(calls) == 1:
            assert grade_reply(task, f"So: {json.dumps(calls[0][1])}").reward == play.reward


@every_environment
def test_show_and_export_give_the_task(environment, with_toy, capsys):
    task = CATALOG.task(environment, SPLIT, 0)
    assert main(["show", environment, SPLIT, "0", "--answer"]) == 0
    shown = capsys.readouterr().out
    assert task.prompt in shown and task.workings() in shown
    assert main(["export", environment, SPLIT, "--limit", "1"]) == 0
    row = json.loads(capsys.readouterr().out)
    assert row == {"spec": task.spec, "prompt": task.prompt, "answer": task.answer}
