"""Imported tasks hold a user's own books. By default only their machine can read them."""

from contextlib import closing

import pytest

from fs_review.cli import main, serve
from fs_review.core.errors import InputError
from tests.servers import ROOT, running_server
from tests.serving.wire import Wire

VIEW = "/page/private/view?environment=spreadsheet-ops&split=books&index=0"


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks") / "books"
    files = [str(ROOT / "examples" / name) for name in ("ledger.csv", "settlements.csv")]
    assert main(["import", *files, "--variants", "2", "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def local(books):
    with running_server("--tasks", books, "--workers", 1, host=None) as running:
        yield running


@pytest.fixture
def wire(local):
    with closing(Wire(local.url)) as opened:
        yield opened


@pytest.mark.parametrize(
    ("has_tasks", "key", "flags", "host"),
    [
        (True, "", [], "127.0.0.1"),
        (True, " ", [], "127.0.0.1"),
        (True, "secret", [], "0.0.0.0"),
        (True, "", ["--host", "0.0.0.0"], "0.0.0.0"),
        (False, "", [], "0.0.0.0"),
    ],
)
def test_where_it_listens(books, monkeypatch, capsys, has_tasks, key, flags, host):
    def listen(*address):
        raise InputError(f"would listen on {address}")

    monkeypatch.setattr(serve, "listen", listen)
    monkeypatch.setenv("FS_REVIEW_API_KEY", key)
    assert main(["serve", *flags, *(["--tasks", str(books)] if has_tasks else [])]) == 2
    assert f"would listen on {(host, 8080)}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("127.0.0.1:{port}", None, 200),
        ("LOCALHOST:{port}", "http://localhost:{port}", 200),
        ("[::1]:9000", "http://[::1]:9000", 200),
        ("books.example:{port}", None, 403),
        ("books.example:{port}", "http://books.example:{port}", 403),
        ("localhost.books.example", None, 403),
        ("localhost:{port}@books.example", None, 403),
        ("", None, 403),
        ("localhost:{port}", "http://books.example", 403),
        ("localhost:{port}", "http://localhost:1", 403),
        ("localhost:{port}", "null", 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused(local, wire, host, origin, status):
    port, named = local.url.rpartition(":")[2], {"Host": host, "Origin": origin}
    headers = {name: value.format(port=port) for name, value in named.items() if value is not None}
    for path in (VIEW, "/", "/splits", "/metrics"):
        assert wire.request("GET", path, headers=headers).status == status, path


def test_with_host_given_any_name_is_answered(server):
    with closing(Wire(server.url)) as wire:
        assert wire.request("GET", "/splits", headers={"Host": "books.example"}).status == 200


def test_no_reply_names_a_task_file_that_has_gone_bad(wire, books):
    listed = wire.request("POST", "/spreadsheet-ops/task", {"split": "books", "index": 1})
    spec = listed.json["task"]
    (path,) = books.rglob(f"{spec['id']}.json")
    for spoil in (lambda: path.write_text("{"), path.unlink):
        spoil()
        for reply in (wire.create(spec), wire.request("GET", VIEW.replace("=0", "=1"))):
            assert (reply.status, "changed or removed" in reply.json["detail"]) == (400, True)
            assert "/" not in reply.json["detail"]
