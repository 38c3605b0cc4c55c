"""The manual's links and examples."""

import re
import shlex

import pytest

from fs_review.catalog import Catalog
from fs_review.cli import main
from fs_review.readers.workbooks.mapping import Mapping
from tests.servers import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def first_block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_python_examples_run():
    scope = {}
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, scope)
    assert scope["task"].spec["index"] == 17
    task = Catalog([scope["FOOTING"]]).task("footing", "test-2", 0)
    assert task.start().call("submit_total", task.answer).reward == 1


def test_the_spreadsheet_commands_run(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    *commands, _serve = first_block("docs/spreadsheets.md", "sh").splitlines()
    assert [main(shlex.split(command)[1:]) for command in commands] == [0, 1, 0]


def test_the_mapping_example_is_valid(tmp_path):
    path = tmp_path / "mapping.toml"
    path.write_text(first_block("docs/spreadsheets.md", "toml"))
    assert Mapping(path).look_up("totals", "net sales") == ["Sales", "-Returns"]


@pytest.mark.integration
def test_the_import_commands_run(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    *commands, _serve = first_block("docs/import.md", "sh").splitlines()
    assert [main(shlex.split(command)[1:]) for command in commands] == [0, 0, 0, 0]
