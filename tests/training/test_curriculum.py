"""The curriculum. Most tests only choose specs, which builds no task."""

import json
import random
from collections import Counter

import pytest

from benchmarks.curriculum import simulate
from fs_review import Curriculum, load_task, task_from_spec


def draw(curriculum, count, reward_of=None):
    specs = []
    for _ in range(count):
        specs.append(curriculum.choose(0))
        curriculum.drawn += 1
        for _ in range(8 if reward_of else 0):
            curriculum.record(specs[-1].to_json(), reward_of(specs[-1]))
    return specs


def clean_share(curriculum, specs):
    return sum(map(curriculum.environment.is_clean, specs)) / len(specs)


@pytest.mark.parametrize("environment", ["fs-review", "spreadsheet-ops", "fs-audit"])
def test_it_starts_with_new_tasks_of_level_1(environment):
    curriculum = Curriculum(environment)
    tasks = [curriculum.next() for _ in range(3)]
    assert {task.spec["split"] for task in tasks} == {"train-1"}
    assert all(task.planted for task in tasks) and len({task.prompt for task in tasks}) == 3
    assert task_from_spec(tasks[2].spec).prompt == tasks[2].prompt


def test_it_settles_where_the_policy_sometimes_succeeds_and_comes_back_down():
    curriculum = Curriculum("spreadsheet-ops")
    for edge in (3, 2):
        specs = draw(curriculum, 400, lambda s, edge=edge: {edge: 0.4}.get(s.level, s.level < edge))
        assert Counter(spec.level for spec in specs[-100:])[edge] > 70
        assert max(spec.level for spec in specs) == 3


def test_it_takes_hours_away_from_a_policy_that_needs_few():
    curriculum = Curriculum("fs-audit")
    specs = draw(curriculum, 300, lambda spec: 1.0 if (spec.budget or 1) > 0.5 else 0.3)
    assert specs[0].budget == 2
    assert Counter((s.level, s.budget) for s in specs[-100:]).most_common(1)[0][0] == (6, 0.5)


def test_clean_sets_wait_until_trying_pays_more_than_they_do():
    curriculum = Curriculum("fs-review")
    assert clean_share(curriculum, draw(curriculum, 200, lambda _: 0.14)) == 0
    draw(curriculum, 150, lambda _: 0.45)
    assert 0.1 < clean_share(curriculum, draw(curriculum, 400)) < 0.2


def test_what_clean_sets_pay_does_not_count_as_trying():
    curriculum, clean = Curriculum("fs-review"), Curriculum("fs-review").state
    spec = next(
        t.spec for i in range(20) if not (t := load_task("fs-review", "train-1", i)).planted
    )
    curriculum.record(spec, 1.0)
    assert curriculum.state == clean


def test_rewards_may_come_late_and_in_any_order_and_after_a_restart():
    first, draws = Curriculum("fs-review", seed=5), random.Random(0)
    draw(first, 60, lambda _: 0.7)
    records = [(spec.to_json(), draws.random()) for spec in draw(first, 50) for _ in range(4)]
    second = Curriculum("fs-review", state=json.loads(json.dumps(first.state)))
    for spec, reward in records:
        first.record(spec, reward)
    for spec, reward in draws.sample(records, len(records)):
        second.record(spec, reward)
    for name, rewards in first.state["rungs"].items():
        assert second.state["rungs"][name] == pytest.approx(rewards)
    assert draw(first, 30) == draw(second, 30)


@pytest.mark.parametrize("reward", [None, "1", -0.1, 1.1, float("nan")])
def test_a_reward_that_is_none_is_refused(reward):
    curriculum = Curriculum("fs-review")
    with pytest.raises(ValueError, match="reward must be"):
        curriculum.record(curriculum.choose(0).to_json(), reward)


def test_another_curriculums_task_or_state_is_refused():
    curriculum, other = Curriculum("fs-review"), Curriculum("spreadsheet-ops")
    for spec in (other.choose(0).to_json(), load_task("fs-review", "test-1", 0).spec):
        with pytest.raises(ValueError, match="draws no such task"):
            curriculum.record(spec, 1)
    for state, cause in (
        (other.state, "spreadsheet-ops"),
        (curriculum.state | {"format": 2}, "format"),
    ):
        with pytest.raises(ValueError, match=cause):
            Curriculum("fs-review", state=state)


@pytest.mark.integration
def test_a_policy_that_seldom_hits_keeps_trying():
    result = simulate(0.02, 450, 0, with_curriculum=True)
    assert result["tries"] > 0.7 and result["hit rate, level 1"] > 0.02
