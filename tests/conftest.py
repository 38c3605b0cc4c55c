"""Settings and fixtures for the whole suite."""

import os
import resource
from contextlib import contextmanager

import pytest

from tests.servers import LOCAL_ONLY, running_server

os.environ.update(LOCAL_ONLY)
for name in ("FS_REVIEW_API_KEY", "OPENREWARD_API_KEY", "OPENREWARD_OTLP_ENDPOINT"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def server():
    """`python server.py` with its default settings, shared by every test."""
    with running_server() as running:
        yield running


@pytest.fixture(scope="session")
def client():
    """The real OpenReward client."""
    from openreward import OpenReward

    with OpenReward() as opened:
        yield opened


@pytest.fixture
def full_disk():
    """`with full_disk(size):` fails every write that takes a file past that many bytes."""

    @contextmanager
    def limited(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited


@pytest.fixture
def with_toy(monkeypatch):
    """The toy environment is one of the package's, and no episode of it is left open."""
    from tests import toy

    monkeypatch.setattr("fs_review.catalog.built_in", toy.environments)
    toy.still_open.clear()
    yield
    assert not toy.still_open
