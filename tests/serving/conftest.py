from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.serving.wire import Wire


@pytest.fixture
def wire(server):
    with closing(Wire(server.url)) as opened:
        yield opened


@pytest.fixture
def gate(tmp_path):
    """Holds a rigged task's call in flight until the test opens it."""
    started, release = tmp_path / "started", tmp_path / "release"
    arguments = {"started": str(started), "release": str(release)}
    yield SimpleNamespace(arguments=arguments, reached=started.exists, open=release.touch)
    release.touch()
