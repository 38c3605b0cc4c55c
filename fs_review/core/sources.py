"""Where an imported task came from: enough to know the same books again, without holding them."""

import heapq
import os
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from fs_review.core.errors import InputError
from fs_review.core.seeding import digest

LEGAL_FORMS = (
    "inc|incorporated|corp|corporation|co|company|companies|plc|ltd|limited|llc|llp|lp|pty"
    "|gmbh|ag|sa|nv|bv|ab"
)

_SAMPLE = 128
# Shares of the entries. Last year's report has up to two thirds of its figures in this year's.
_RELATED = 0.3
_NEARLY_ALL = 0.8


@dataclass(frozen=True, slots=True)
class Source:
    # The smallest hashes of its entries. Two such samples show how far two sources overlap.
    sample: tuple[int, ...]
    company: str = ""
    # The latest date of statements, which tells one report of a company from the next.
    period: str = ""
    files: str = ""
    # A digest of the files' full paths.
    place: str = ""

    @classmethod
    def of(
        cls, entries: Iterable[tuple[str, int | Decimal]], company: str = "", period: str = ""
    ) -> "Source":
        """An entry is a name and an amount. Its sign and scale may be corrected, so are ignored."""
        hashes = {
            zlib.crc32(f"{name} {digits}".encode(errors="replace"))
            for name, amount in entries
            if (digits := f"{amount}".replace(".", "").strip("-0"))
        }
        return cls(tuple(heapq.nsmallest(_SAMPLE, hashes)), company, period)

    def read_from(self, *paths: Path) -> "Source":
        files = " and ".join(path.name for path in paths)
        return replace(self, files=files, place=digest([os.path.realpath(p) for p in paths]))

    def corrects(self, earlier: "Source") -> bool:
        """Whether these are the same books, imported again."""
        in_place, same_period = self.place == earlier.place, self.period == earlier.period
        same_company = self.is_company_of(earlier)
        named_apart = bool(self.company and earlier.company) and not same_company
        # In a small set, one correction can carry into most of the figures.
        if in_place and same_period and self.period and not named_apart:
            return True
        if same_period and (in_place or same_company):
            return earlier.share_in(self) >= _RELATED
        alike = in_place or (same_period and not named_apart)
        return alike and earlier.share_in(self) >= _NEARLY_ALL

    def is_company_of(self, other: "Source") -> bool:
        return bool(self.company) and _plain(self.company) == _plain(other.company)

    def share_in(self, other: "Source") -> float:
        """About what share of this source's entries the other has too."""
        reach = other.sample[-1] if len(other.sample) == _SAMPLE else 2**32
        comparable = {entry for entry in self.sample if entry <= reach}
        return len(comparable.intersection(other.sample)) / max(len(comparable), 1)


def require_apart(
    name: str, sources: Sequence[Source], other_name: str, others: Sequence[Source]
) -> None:
    """Refuse a company or a source that is in both a training and a test split."""
    for source in sources:
        for other in others:
            if source.is_company_of(other):
                shared = source.company
            elif max(source.share_in(other), other.share_in(source)) >= _RELATED:
                names = dict.fromkeys(filter(None, (source.files, other.files)))
                shared = " or ".join(names) or source.company or "one source"
                shared = f"the data of {shared}"
            else:
                continue
            raise InputError(
                f"{shared} cannot be in both {name} and {other_name}, since a model would be tested"
                " on what it was trained on; keep it to one of them"
            )


def name_words(company: str) -> list[str]:
    """The words that tell a company from others: ["coca", "cola"] for The Coca-Cola Co."""
    words = re.findall(r"\w+", re.sub(r"['’]|\.(?!com)", "", company.casefold()))
    return [word for word in words if not re.fullmatch(f"the|and|{LEGAL_FORMS}", word)] or words


def _plain(company: str) -> str:
    return "".join(name_words(company))
