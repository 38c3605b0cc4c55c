"""The package as users install it, run from a folder outside the checkout."""

import subprocess
import sys
import zipfile

import pytest

from tests.servers import ROOT, running_server

pytestmark = pytest.mark.integration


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


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_server_runs_an_episode(source, wheel, client, tmp_path):
    import httpx

    programs = tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", programs.parent)
    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(programs / "pip", "install", "--disable-pip-version-check", "--no-compile", package)
    with running_server(command=(programs / "fs-review", "serve"), cwd=tmp_path) as server:
        environment = client.environments.get(name="fs-review", base_url=server.url)
        with environment.session(task=environment.list_tasks(split="test")[0]) as session:
            assert "Saltmarsh" in session.get_prompt()[0].text
            answer = {"findings": ["retained_earnings_mismatch"]}
            assert session.call_tool("submit_findings", answer).reward == 1
        assert "<html" in httpx.get(server.url).text
