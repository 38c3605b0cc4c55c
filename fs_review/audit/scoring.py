"""The reward: misstatement corrected ÷ (misstatement at the start + misstatement added)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fs_review.audit.booking import Gaps
from fs_review.core.errors import InvalidSubmission, shown
from fs_review.core.grade import Grade


class Fault(NamedTuple):
    kind: str
    what: str
    circumstances: tuple[str, ...]
    first_day: str
    last_day: str
    trace: str
    entries: tuple[str, ...]


@dataclass(frozen=True)
class Key:
    gaps: Gaps
    faults: tuple[Fault, ...]
    # A wrong entry may also be named by its document's number.
    aliases: Mapping[str, str]

    def lines(self) -> list[dict[str, Any]]:
        return as_lines(self.gaps)

    def grade(self, lines: Sequence[Mapping[str, Any]]) -> Grade:
        """Raises InvalidSubmission where an entry's lines do not sum to zero."""
        moves: Counter[tuple[str, str]] = Counter()
        sums: Counter[str] = Counter()
        for line in lines:
            name = line["entry"].strip().upper()
            sums[name] += line["amount_minor"]
            moves[self.aliases.get(name, name), line["account"]] += line["amount_minor"]
        for name, total in sums.items():
            if total:
                raise InvalidSubmission(f"the lines of entry {shown(name)} sum to {total}, not 0")

        corrected: Counter[str] = Counter()
        for (name, account), move in moves.items():
            gap = self.gaps.get(name, {}).get(account, 0)
            corrected[name] += min(abs(move), abs(gap)) if move * gap > 0 else 0
        start, right = self.misstatement(self.gaps), corrected.total()
        added = sum(map(abs, moves.values())) - right
        faults = [self._outcome(fault, corrected) for fault in self.faults]
        by_kind: dict[str, dict[str, float]] = {}
        for fault in faults:
            tally = by_kind.setdefault(fault["kind"], {"planted": 0, "found": 0})
            tally["planted"] += 1
            tally["found"] += fault["corrected_share"]
        details = {"misstatement_minor": start, "corrected_minor": right, "added_minor": added}
        return Grade(right / (start + added), details | {"faults": faults, "by_kind": by_kind})

    def misstatement(self, entries: Iterable[str]) -> int:
        return sum(abs(gap) for name in entries for gap in self.gaps[name].values())

    def _outcome(self, fault: Fault, corrected: Counter[str]) -> dict[str, Any]:
        size = self.misstatement(fault.entries)
        share = sum(corrected[name] for name in fault.entries) / size
        figures = {"entries": len(fault.entries), "misstatement_minor": size}
        listed = {"circumstances": list(fault.circumstances)}
        return fault._asdict() | listed | figures | {"corrected_share": round(share, 4)}


def as_lines(gaps: Gaps) -> list[dict[str, Any]]:
    return [
        {"entry": name, "account": account, "amount_minor": amount}
        for name, by_account in gaps.items()
        for account, amount in by_account.items()
    ]
