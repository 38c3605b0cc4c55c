"""The package as users install it, run from a folder outside the checkout."""

import json
import subprocess
import sys
import zipfile

import pytest

from fs_review import load_task
from tests.environments import ENVIRONMENTS
from tests.servers import ROOT, running_server

pytestmark = pytest.mark.integration

FIXED = [(split, index) for split in ("train", "test") for index in range(4)]


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    # With no flag, the wheel is built from the source archive, which tests that too.
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_installs_two_packages_and_no_root_module(wheel):
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {
        "fs_review",
        "spreadsheet_ops_agent",
    }


def require_the_eight_sets(client, server):
    environment = client.environments.get(name="fs-review", base_url=server.url)
    assert [environment.num_tasks(split) for split in ("train", "test")] == [4, 4]
    for split, index in FIXED:
        task = load_task("fs-review", split, index)
        with environment.session(split=split, index=index) as session:
            assert session.get_prompt()[0].text == task.prompt
            assert session.call_tool("submit_findings", task.answer).reward == 1
    # A worker process must find the package, and the grader, too.
    with environment.session(split="test-5", index=0) as session:
        assert session.get_prompt()[0].text == load_task("fs-review", "test-5", 0).prompt


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    """Of a new virtual environment, with the wheel and its dependencies."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    install(folder / "bin", wheel)
    return folder / "bin"


def install(programs, *arguments):
    run(programs / "pip", "install", "--disable-pip-version-check", "--no-compile", *arguments)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_server_serves_the_eight_sets(source, wheel, programs, client, tmp_path):
    import httpx

    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    install(programs, "--force-reinstall", "--no-deps", package)
    with running_server(command=(programs / "fs-review", "serve"), cwd=tmp_path) as server:
        require_the_eight_sets(client, server)
        assert "<html" in httpx.get(server.url).text
        assert "layOut" in httpx.get(f"{server.url}/static/audit.js").text
        for name in ENVIRONMENTS:
            environment = client.environments.get(name=name, base_url=server.url)
            task = load_task(name, "test-1", 0)
            with environment.session(split="test-1", index=0) as session:
                if name == "fs-audit":
                    # The sandbox's worker is a program that pip installs.
                    ran = session.call_tool("run_python", {"code": "print(6 * 7)"})
                    assert ran.blocks[0].text == "42\n"
                assert session.call_tool(task.submit_tool.name, task.answer).reward == 1


def test_the_dockerfile_s_steps_serve_the_eight_sets(programs, client, tmp_path):
    """Without a container engine: its copy, its install and its command."""
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line.startswith("!"):
            run("cp", "-a", ROOT / line[1:], tmp_path)
    install(programs, "--force-reinstall", "--no-deps", tmp_path)
    _python, *arguments = json.loads((ROOT / "Dockerfile").read_text().rpartition("\nCMD ")[2])
    with running_server(command=(programs / "python", *arguments), cwd=tmp_path) as server:
        require_the_eight_sets(client, server)


def test_a_checkout_without_links_builds_the_same_wheel(wheel, tmp_path):
    source = tmp_path / "source"
    run("git", "clone", "--config", "core.symlinks=false", ROOT, source)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source)
    for built in (wheel, next(tmp_path.glob("*.whl"))):
        with zipfile.ZipFile(built) as archive:
            for root, name in (("statements.py", "fixed_sets"), ("grading.py", "fixed_grading")):
                assert archive.read(f"fs_review/review/{name}.py") == (ROOT / root).read_bytes()
