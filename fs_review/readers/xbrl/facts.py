"""The tagged numbers of a filing, with their contexts and units."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal, NamedTuple

from fs_review.core.errors import InputError, shown
from fs_review.readers.xbrl.document import Element
from fs_review.tieout.model import Period

Unit = Literal["money", "shares", "per_share", "other"]
NUMBER_TAG = "{*}nonFraction"

_DIGITS = re.compile(r"\d{1,24}(\.\d{1,12})?|\.\d{1,12}", re.ASCII)
_COMMA_DECIMAL = re.compile(r"num-?(comma-?decimal|dotcomma|spacecomma|comma$)")
_NIL = re.compile(r"zero|dash")
_LARGEST_SCALE = 15


class Context(NamedTuple):
    period: Period
    # (axis, member) pairs without their prefixes, sorted.
    dimensions: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Fact:
    concept: str
    period: Period
    dimensions: tuple[tuple[str, str], ...]
    unit: Unit
    # The digits as printed, without a sign, and what one printed unit stands for.
    digits: Decimal
    scale: Decimal
    # The sign of the concept's value, which is not always the printed one.
    sign: int
    element: Element

    @property
    def amount(self) -> Decimal:
        return self.sign * self.digits * self.scale

    @property
    def precision(self) -> Decimal:
        return last_digit(self.digits) * self.scale


class FactIndex:
    def __init__(self, root: Element) -> None:
        self.root = root
        self._contexts = {node.get("id"): node for node in root.iter("{*}context")}
        self._parsed: dict[str | None, Context | None] = {}
        self._units = {node.get("id"): _unit(node) for node in root.iter("{*}unit")}
        self._by_concept: dict[str, list[Element]] = {}
        for node in root.iter(NUMBER_TAG):
            self._by_concept.setdefault(_local(node.get("name")), []).append(node)

    def fact(self, node: Element) -> Fact | None:
        """None for a nil fact, a number in words, or one whose context is missing."""
        context = self._context(node.get("contextRef"))
        digits = _digits(text_of(node), node.get("format", ""))
        if context is None or digits is None:
            return None
        return Fact(
            _local(node.get("name")),
            *context,
            self._units.get(node.get("unitRef"), "other"),
            digits,
            _scale(node.get("scale", "0")),
            -1 if node.get("sign") == "-" else 1,
            node,
        )

    def of(self, concept: str) -> Iterator[Fact]:
        return filter(None, map(self.fact, self._by_concept.get(concept, ())))

    def matching(self, pattern: re.Pattern[str]) -> Iterator[Fact]:
        for concept in self._by_concept:
            if pattern.search(concept):
                yield from self.of(concept)

    def cover(self) -> dict[str, str]:
        """The cover page's facts, such as EntityRegistrantName. The first of each counts."""
        found: dict[str, str] = {}
        for node in self.root.iter("{*}nonNumeric"):
            if node.get("name", "").startswith("dei:"):
                found.setdefault(_local(node.get("name")), text_of(node))
        return found

    def _context(self, name: str | None) -> Context | None:
        if name not in self._parsed:
            node = self._contexts.get(name)
            self._parsed[name] = None if node is None else _parse_context(node)
        return self._parsed[name]


def text_of(node: Element) -> str:
    return " ".join("".join(map(str, node.itertext())).replace("\u200b", "").split())


def last_digit(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(min(0, int(number.as_tuple().exponent)))


def _local(name: str | None) -> str:
    return (name or "").strip().rpartition(":")[2]


def _digits(text: str, number_format: str) -> Decimal | None:
    if not any(character.isdigit() for character in text):
        return Decimal(0) if _NIL.search(number_format) else None
    # What is printed counts, even under a format that says the value is always zero.
    if _COMMA_DECIMAL.search(number_format):
        text = text.replace(".", "").replace(",", ".")
    text = re.sub(r"[,\s']", "", text)
    return Decimal(text) if _DIGITS.fullmatch(text) else None


def _scale(text: str) -> Decimal:
    if not re.fullmatch(r"[-+]?\d{1,2}", text.strip()) or abs(int(text)) > _LARGEST_SCALE:
        raise InputError(f"a number has the scale {shown(text)}, which is no usable power of ten")
    return Decimal(10) ** int(text)


def _parse_context(node: Element) -> Context | None:
    try:
        if (instant := node.findtext(".//{*}instant")) is not None:
            period = Period(None, _day(instant))
        else:
            first = _day(node.findtext(".//{*}startDate"))
            period = Period(first - timedelta(days=1), _day(node.findtext(".//{*}endDate")))
    except (ValueError, OverflowError):
        return None
    members = node.iter("{*}explicitMember", "{*}typedMember")
    pairs = sorted((_local(member.get("dimension")), _local(text_of(member))) for member in members)
    return Context(period, tuple(pairs))


def _day(text: str | None) -> date:
    return date.fromisoformat((text or "").strip()[:10])


def _unit(node: Element) -> Unit:
    measures = [text_of(measure) for measure in node.iter("{*}measure")]
    if not measures:
        return "other"
    if re.fullmatch(r"[A-Z]{3}", _local(measures[0])):
        return "money" if len(measures) == 1 else "per_share"
    return "shares" if _local(measures[0]) == "shares" else "other"
