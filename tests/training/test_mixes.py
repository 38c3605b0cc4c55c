"""Splits defined in a mix file."""

import json
from collections import Counter

import pytest

from fs_review import load_task, task_from_spec
from fs_review.cli import main
from fs_review.loading import open_catalog
from fs_review.review.task import ReviewTask


@pytest.fixture
def mix(tmp_path):
    def write(body, environment="fs-review", name="mine"):
        path = tmp_path / "mix.toml"
        path.write_text(f'format = 1\n[splits.{name}]\nenvironment = "{environment}"\n{body}')
        return path

    return write


def tasks_of(path, environment="fs-review", **settings):
    catalog = open_catalog(environment, mix=path, **settings)
    size = catalog.split(environment, "mine").size
    return [catalog.task(environment, "mine", index) for index in range(size)]


def test_weights_and_the_clean_share_are_exact_and_hold_for_any_stretch(mix):
    tasks = tasks_of(mix("from = { train-1 = 3, train-2 = 1 }\nsize = 80\nclean_share = 0.05"))
    assert Counter(task.spec["split"] for task in tasks) == {"train-1": 60, "train-2": 20}
    assert sum(not task.planted for task in tasks) == 4
    assert len({task.prompt for task in tasks}) == 80
    for start in (0, 31):
        assert 3 <= sum(task.spec["split"] == "train-2" for task in tasks[start : start + 20]) <= 7


def test_a_filter_on_kinds_leaves_the_share_of_clean_sets_as_it_was(mix):
    tasks = tasks_of(mix('from = { train-1 = 1 }\nsize = 20\nkinds = ["cash_mismatch"]'))
    assert Counter(task.planted for task in tasks) == {("cash_mismatch",): 17, (): 3}


def test_kinds_and_profiles_can_be_left_out(mix):
    body = 'from = { train-1 = 1 }\nsize = 30\nwithout_kinds = ["cash_mismatch"]\n'
    tasks = tasks_of(mix(f'{body}without_profiles = ["retailer"]'))
    assert len({kind for task in tasks for kind in task.planted} - {"cash_mismatch"}) == 2
    assert not any("cash_mismatch" in t.planted or t.profile == "retailer" for t in tasks)
    kept = tasks_of(mix('from = { train-1 = 1 }\nsize = 5\nprofiles = ["retailer"]'))
    assert {task.profile for task in kept} == {"retailer"}


def test_a_late_index_builds_none_before_it_and_its_spec_needs_no_mix(mix, monkeypatch):
    path = mix('from = { train-1 = 1 }\nsize = 10_000_000\nwithout_kinds = ["cash_mismatch"]')
    built, build = [], ReviewTask.__init__
    monkeypatch.setattr(ReviewTask, "__init__", lambda *a, **k: built.append(build(*a, **k)))
    task = load_task("fs-review", "mine", 9_999_999, mix=path)
    assert len(built) < 20
    assert (task.spec["mix"], task.spec["split"]) == ("mine", "train-1")
    assert task_from_spec(task.spec).prompt == task.prompt
    assert load_task("fs-review", "train-1", task.spec["index"]).prompt == task.prompt
    with pytest.raises(ValueError, match="past the end"):
        load_task("fs-review", "mine", 10_000_000, mix=path)


def test_fixed_sets_are_drawn_without_repeats(mix):
    tasks = tasks_of(mix("from = { train = 1, train-1 = 1 }\nsize = 8"))
    assert len({task.spec["id"] for task in tasks if task.spec["split"] == "train"}) == 4


def test_a_mix_takes_the_side_and_the_settings_of_its_splits(mix):
    path = mix("from = { train-1 = 1 }\nsize = 2", "fs-audit")
    assert open_catalog("fs-audit", mix=path).split("fs-audit", "mine").type == "train"
    spec = load_task("fs-audit", "mine", 1, mix=path, budget=0.5, seed=3).spec
    assert (spec["budget"], spec["seed"]) == (0.5, 3)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("from = { train-1 = 1 }\nclean = 0.1", "unknown field 'splits.mine.clean'"),
        ("size = 5", "lacks splits.mine.from"),
        ("from = { train-9 = 1 }", "no split 'train-9'"),
        ("from = { train-1 = 0 }", "greater than 0"),
        ("from = { train-1 = nan }", "finite"),
        ("from = { train-1 = 1 }\nclean_share = 5", "clean_share"),
        ("from = { train-1 = 1 }\nsize = true", "size"),
        ("from = { train-1 = 1, test-1 = 1 }", "both train-1 and test-1"),
        ("from = { train-1 = 99, train-2 = 1 }\nsize = 5", "no task for train-2"),
        ("from = { train = 1 }\nsize = 5", "needs 5 tasks from train, which has 4"),
        ('from = { train-1 = 1 }\nkinds = ["eps"]', "no kind is named 'eps'; use"),
        ('from = { train-1 = 1 }\nkinds = ["eps_error"]', "faulty tasks of train-1 passes"),
        ('from = { train-1 = 1 }\nprofiles = ["utility"]\nwithout_profiles = ["x"]', "not both"),
        ("from = { train-1 = 1", "cannot be read as TOML"),
    ],
)
def test_a_mix_that_cannot_be_met_is_refused_with_the_cause(mix, body, cause, monkeypatch):
    monkeypatch.setattr("fs_review.training.mixes._TRIALS", 20)
    with pytest.raises(ValueError, match=cause):
        load_task("fs-review", "mine", 0, mix=mix(body))


@pytest.mark.parametrize(
    ("environment", "name", "body", "cause"),
    [
        ("fs-review", "train-2", "", "that name already"),
        ("fs-review", "test-mine", "", "its name says test"),
        ("spreadsheet-ops", "mine", "clean_share = 0.1", "no clean tasks"),
        ("spreadsheet-ops", "mine", 'profiles = ["shop"]', "has none"),
    ],
)
def test_so_is_one_that_its_environment_cannot_have(mix, environment, name, body, cause):
    with pytest.raises(ValueError, match=cause):
        open_catalog(environment, mix=mix(f"from = {{ train-1 = 1 }}\n{body}", environment, name))


def test_show_and_export_take_a_mix_as_notepad_saves_it(mix, capsys):
    path = mix("from = { train-1 = 1, train-2 = 1 }\nsize = 3")
    expected = tasks_of(path)
    path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    assert main(["export", "fs-review", "mine", "--mix", str(path), "--limit", "9"]) == 0
    rows = capsys.readouterr().out.splitlines()
    assert [json.loads(row)["spec"] for row in rows] == [task.spec for task in expected]
    assert main(["show", "fs-review", "mine", "2", "--mix", str(path)]) == 0
    assert expected[2].prompt in capsys.readouterr().out


@pytest.mark.integration
def test_the_server_lists_a_mix_and_logs_its_name(mix, client):
    from tests.servers import running_server, wait_until

    path = mix('from = { train-1 = 1 }\nsize = 12\nwithout_kinds = ["cash_mismatch"]')
    expected = tasks_of(path)
    with running_server("--mix", path) as server:
        hosted = client.environments.get(name="fs-review", base_url=server.url)
        assert [t.task_spec for t in hosted.list_tasks("mine")] == [t.spec for t in expected]
        with hosted.session(split="mine", index=5) as session:
            assert session.call_tool("submit_findings", expected[5].answer).reward == 1
        assert wait_until(server.log, "the log")[0]["spec"] == expected[5].spec
