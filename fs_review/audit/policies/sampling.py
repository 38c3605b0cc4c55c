"""Auditors that do not scan the free data."""

from collections.abc import Sequence
from typing import Any

from fs_review.audit.policies.casebook import Casebook
from fs_review.audit.world.events import Entry
from fs_review.core.episode import MAX_CALLS, Episode
from fs_review.core.seeding import Stream
from fs_review.core.task import Task

_MOST_VOUCHES = 50 * (MAX_CALLS - 1)


def do_nothing(task: Task, episode: Episode) -> dict[str, Any]:
    return {"lines": []}


def vouch_at_random(task: Task, episode: Episode) -> dict[str, Any]:
    casebook = Casebook(task, episode)
    return _vouched(casebook, Stream("random", len(casebook.entries)).shuffled(casebook.entries))


def vouch_the_largest(task: Task, episode: Episode) -> dict[str, Any]:
    """Settlements are the largest of all, and an auditor would leave them to the bank's letter."""
    casebook = Casebook(task, episode)
    entries = casebook.entries
    trading = [name for name, each in entries.items() if each.kind not in ("payment", "remittance")]
    return _vouched(casebook, sorted(trading, key=lambda name: -entries[name].amount))


def extrapolate(task: Task, episode: Episode) -> dict[str, Any]:
    """Vouches at even steps through each kind, and applies each error to the entries around it."""
    casebook = Casebook(task, episode)
    names = [name for each in casebook.by_kind().values() for name in each]
    step = -(-len(names) // max(1, min(casebook.vouches_left, _MOST_VOUCHES)))
    strata = [names[start : start + step] for start in range(0, len(names), step)]
    inferred: list[tuple[str, Entry | None]] = []
    _vouched(casebook, [stratum[0] for stratum in strata])
    for sample, *rest in strata:
        kept, true = casebook.entries[sample], casebook.proved.get(sample)
        for name in rest if true and true.amount != kept.amount else ():
            entry = casebook.entries[name]
            if true and entry.kind == kept.kind:
                amount = entry.amount * true.amount // kept.amount
                inferred.append((name, entry._replace(amount=amount)))
    return casebook.submission(inferred)


def _vouched(casebook: Casebook, names: Sequence[str]) -> dict[str, Any]:
    casebook.vouch(*names[: min(casebook.vouches_left, _MOST_VOUCHES)])
    return casebook.submission()
