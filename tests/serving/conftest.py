from contextlib import closing

import pytest

from tests.serving.rigged import Gate
from tests.serving.wire import Wire


@pytest.fixture
def wire(server):
    with closing(Wire(server.url)) as opened:
        yield opened


@pytest.fixture
def gate(tmp_path):
    """Holds a rigged task's calls in flight until the test opens it."""
    held = Gate(tmp_path)
    yield held
    held.open()
