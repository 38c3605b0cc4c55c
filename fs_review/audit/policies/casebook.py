"""What a scripted auditor holds: the free data, its hours, and what the documents have shown."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from fs_review.audit.booking import Gaps
from fs_review.audit.scoring import as_lines
from fs_review.audit.tables import SUMMARY, entry_from_row
from fs_review.audit.task import AuditTask
from fs_review.audit.world.days import from_iso
from fs_review.audit.world.documents import PARTICULARS, Document
from fs_review.audit.world.events import Entry, depreciation, gross_pay, net_price, with_figures
from fs_review.audit.world.kinds import correction
from fs_review.core.episode import Episode
from fs_review.core.task import Task

_MEMOS = {words: memo for memo, words in PARTICULARS.items()}


class Casebook:
    def __init__(self, task: Task, episode: Episode) -> None:
        assert isinstance(task, AuditTask)
        self._episode = episode
        self.company = task.engagement.company
        self.prices = task.engagement.prices
        self.hours = task.engagement.hours
        rows = task.table("entries")[1:]
        self.entries = {row[0]: entry_from_row(row) for row in rows if row[1] != SUMMARY}
        # The true entries that documents have shown. None where there was no such event.
        self.proved: dict[str, Entry | None] = {}
        self.calls = 0

    def by_kind(self) -> dict[str, list[str]]:
        """The entries' numbers, in the order keyed."""
        names = defaultdict(list)
        for name, entry in sorted(self.entries.items(), key=lambda each: each[1][2:4]):
            names[entry.kind].append(name)
        return names

    @property
    def vouches_left(self) -> int:
        return self.hours // self.prices.vouch

    def vouch(self, *names: str) -> None:
        requests = [{"procedure": "vouch", "entry": name} for name in names]
        for name, reply in zip(names, self._request(requests), strict=True):
            papers = reply["documents"]
            self.proved[name] = self._read(self.entries[name], papers) if papers else None

    def trace(self, kind: str, first_document: str) -> list[Document]:
        """For kinds whose numbered document is all that there is."""
        (reply,) = self._request([{"procedure": "trace", "document": first_document}])
        papers: list[Document] = reply["documents"]
        booked = {entry.document for entry in self.entries.values() if entry.kind == kind}
        unbooked = [paper for paper in papers if paper["number"] not in booked]
        for paper in unbooked:
            blank = Entry(kind, 0, 0, 0, paper["site"], "", "", item=paper.get("item", ""))
            if "net_kg" in paper:
                blank = blank._replace(
                    unit_price=self.company.items[blank.item].standard_cost_minor
                )
            self.proved[paper["number"]] = self._read(blank, [paper])
        return unbooked

    def is_wrong(self, name: str) -> bool:
        return self.proved[name] != self.entries[name]

    def submission(self, inferred: Iterable[tuple[str, Entry | None]] = ()) -> dict[str, Any]:
        """What is proved overrides what is inferred. Two inferences on one entry add up."""
        gaps: dict[str, Counter[str]] = defaultdict(Counter)
        unproved = [(name, true) for name, true in inferred if name not in self.proved]
        for name, true in (*unproved, *self.proved.items()):
            gaps[name].update(correction(self.entries.get(name), true, self.company))
        plain: Gaps = {name: dict(gap) for name, gap in gaps.items()}
        return {"lines": as_lines(plain)}

    def _request(self, requests: list[dict[str, str]]) -> list[dict[str, Any]]:
        replies = []
        for start in range(0, len(requests), 50):
            self.calls += 1
            step = self._episode.call(
                "request_evidence", {"requests": requests[start : start + 50]}
            )
            assert step.error is None, step.text
            result = json.loads(step.text)
            self.hours = round(100 * result["hours_left"])
            replies += result["replies"]
        return replies

    def _read(self, booked: Entry, papers: list[Document]) -> Entry:
        first, last = papers[0], papers[-1]
        memo = _MEMOS.get(first.get("particulars", ""), booked.memo)
        true = booked._replace(dated=from_iso(first["date"]), memo=memo)
        if "price_per_100_kg_minor" in last:
            price = net_price(true, last["price_per_100_kg_minor"], self.company)
            return with_figures(true, first["net_kg"], price)
        if "net_kg" in first:
            return with_figures(true, first["net_kg"], true.unit_price)
        if "minutes_worked" in first:
            amount = gross_pay(
                true, first["minutes_worked"], first["piecework_minor"], self.company
            )
        elif "seconds_run" in first:
            amount = depreciation(true, first["seconds_run"], self.company)
        else:
            amount = first["amount_minor"]
        return true._replace(amount=amount)
