"""What a line's label and role say about its place in a sum."""

import re
from dataclasses import dataclass
from enum import IntEnum

from fs_review.tieout.model import Line


class Totality(IntEnum):
    UNKNOWN = 0
    LIKELY = 1
    # It calls itself a total, so it is reported if nothing explains it.
    NAMED = 2
    # Every statement of its kind sums to it, so that failing in every column is a finding.
    CERTAIN = 3


@dataclass(frozen=True, slots=True)
class Hint:
    """What a reader knows of a line beyond its label, such as a rule drawn above it."""

    totality: Totality = Totality.UNKNOWN
    # It may be printed without brackets and still be subtracted, as treasury stock is.
    deducted: bool = False
    # It reads like a total but is printed without its parts, as discontinued cash flows often are.
    stands_alone: bool = False


_CERTAIN_ROLES = re.compile(
    r"balance\.total_(assets|liabilities_and_equity)|cash_flow\.(net_change|closing)"
)
_NAMED = re.compile(
    r"^(sub-?)?total\b|\btotal$|^gross (profit|margin)|^net (current )?(assets|liabilities)$"
    r"|^(net )?cash\b.*\b(operating|investing|financing) activities"
)
_LIKELY = re.compile(
    r"^$|\btotal\b|\bnet\b|\bbefore\b|^operating (income|profit|loss|earnings)|comprehensive"
    r"|\bfrom (continuing )?operations|\bfor the (year|period)|^ebit"
)
_DEDUCTED = re.compile(
    r"\bless\b|\bdeduct|treasury|accumulated (depreciation|amorti|depletion)|allowance|unearned"
)
_RESULT = re.compile(
    r"\bbefore\b|^(total |net )?(operating )?(income|earnings|profit|loss)$|^gross"
)
_COST = re.compile(
    r"\b(costs?|expenses?|provision|tax(es|ation)?|depreciation|amorti[sz]ation|research|selling"
    r"|marketing|administrative|impairments?|restructuring|charges?|salaries|wages|rent|less"
    r"|non-?controlling|minority|dividends)\b"
)


def hint_for(line: Line, given: Hint | None) -> Hint:
    label = " ".join(line.label.lower().split()).rstrip(":")
    if _CERTAIN_ROLES.fullmatch(line.role or ""):
        totality = Totality.CERTAIN
    elif _NAMED.search(label):
        totality = Totality.NAMED
    else:
        totality = Totality.LIKELY if _LIKELY.search(label) else Totality.UNKNOWN
    given = given or Hint()
    totality = max(totality, given.totality)
    if given.stands_alone or ("discontinued" in label and totality is Totality.NAMED):
        totality = Totality.LIKELY
    return Hint(totality, given.deducted or bool(_DEDUCTED.search(label)))


def is_cost(label: str) -> bool:
    """Whether a positive figure lowers profit. Words in brackets describe the negative figures."""
    plain = " ".join(re.sub(r"\([^()]*\)|, net of .*", " ", label.lower()).split())
    return not _RESULT.search(plain) and bool(_COST.search(plain))
