"""fs-audit's tasks change only to correct something wrong, and CHANGELOG.md then says so."""

import json
from pathlib import Path

import pytest

from tests.record.audit_recording import QUICK, SLOW, aspects

PINNED = json.loads(Path(__file__).with_name("audit_record.json").read_text())


@pytest.mark.parametrize(
    "split", [*QUICK, *(pytest.param(split, marks=pytest.mark.integration) for split in SLOW)]
)
def test_a_split_shows_and_pays_what_is_pinned(split):
    assert aspects(split) == PINNED[split]
