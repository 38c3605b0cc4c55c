"""The tagged numbers of a filing, with their contexts and units."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from fs_review.core.errors import InputError, shown
from fs_review.readers.xbrl.concepts import meanings
from fs_review.readers.xbrl.document import Element
from fs_review.tieout.model import Number, Period

Unit = Literal["money", "shares", "per_share", "other"]
NUMBER_TAG = "{*}nonFraction"

_DIGITS = re.compile(r"\d{1,24}(\.\d{1,12})?|\.\d{1,12}", re.ASCII)
_COMMA_DECIMAL = re.compile(r"num-?(comma-?decimal|dotcomma|spacecomma|comma$)")
_NIL = re.compile(r"zero|dash")
_LARGEST_SCALE = 15
_ONES = (
    "no one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {"zero": 0, "none": 0, "nil": 0, "and": 0}
_WORDS |= {x: n for n, x in enumerate(f"{_ONES} sixteen seventeen eighteen nineteen".split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_POWERS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

# (axis, member) pairs without their prefixes, sorted.
Dimensions = tuple[tuple[str, str], ...]
Context = tuple[Period, Dimensions]


@dataclass(frozen=True, slots=True)
class Fact:
    concept: str
    period: Period
    dimensions: Dimensions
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

    @property
    def table(self) -> Element | None:
        return table_of(self.element)

    def means(self, *names: str) -> bool:
        return not meanings(self.concept).isdisjoint(names)


class FactIndex:
    def __init__(self, root: Element) -> None:
        self.root = root
        self._contexts = {node.get("id"): node for node in root.iter("{*}context")}
        self._parsed: dict[str | None, Context | None] = {}
        self._units = {node.get("id"): _unit(node) for node in root.iter("{*}unit")}
        self.has_contexts = bool(self._contexts)
        # The formats of the numbers that were asked for and could not be read.
        self.unread: dict[str, None] = {}
        self.names: dict[str, list[Element]] = {}
        for node in root.iter(NUMBER_TAG):
            self.names.setdefault(_local(node.get("name")), []).append(node)

    def fact(self, node: Element) -> Fact | None:
        """None for a nil fact, or one whose context is missing."""
        context, text = self._context(node.get("contextRef")), text_of(node)
        digits = _digits(text, node.get("format", ""))
        if digits is None and text:
            self.unread[node.get("format", "")] = None
        if context is None or digits is None:
            return None
        unit, scale = self._units.get(node.get("unitRef"), "other"), _scale(node.get("scale", "0"))
        if unit == "per_share" and scale < 1:
            # It is printed in cents.
            digits, scale = digits * scale, Decimal(1)
        sign = -1 if node.get("sign") == "-" else 1
        return Fact(_local(node.get("name")), *context, unit, digits, scale, sign, node)

    def of(self, concept: str) -> Iterator[Fact]:
        return filter(None, map(self.fact, self.names.get(concept, ())))

    def meaning(self, *names: str) -> Iterator[Fact]:
        for concept in self.names:
            if not meanings(concept).isdisjoint(names):
                yield from self.of(concept)

    def cover(self) -> dict[str, str]:
        """The cover page's facts, such as EntityRegistrantName. The first of each counts."""
        rests = {node.get("id"): node for node in self.root.iter("{*}continuation")}
        found: dict[str, str] = {}
        for node in self.root.iter("{*}nonNumeric"):
            if node.get("name", "").startswith("dei:"):
                parts = [node]
                while (rest := rests.pop(parts[-1].get("continuedAt", ""), None)) is not None:
                    parts.append(rest)
                found.setdefault(_local(node.get("name")), " ".join(map(text_of, parts)))
        return found

    def _context(self, name: str | None) -> Context | None:
        if name not in self._parsed:
            node = self._contexts.get(name)
            self._parsed[name] = None if node is None else _parse_context(node)
        return self._parsed[name]


def text_of(node: Element) -> str:
    return " ".join("".join(map(str, node.itertext())).replace("\u200b", "").split())


def table_of(node: Element) -> Element | None:
    return next(node.iterancestors("{*}table"), None)


def whole_or_decimal(number: Decimal) -> Number:
    """An int where no decimals are printed."""
    return int(number) if last_digit(number) == 1 else number


def last_digit(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(min(0, int(number.as_tuple().exponent)))


def _local(name: str | None) -> str:
    return (name or "").strip().rpartition(":")[2]


def _digits(text: str, number_format: str) -> Decimal | None:
    """A number in any format of the transformation registry, or in the SEC's English words."""
    if "numwordsen" in number_format and not re.search(r"\d", text):
        return _in_words(re.findall("[a-z]+", text.lower()))
    if not any(character.isdigit() for character in text):
        return Decimal(0) if _NIL.search(number_format) else None
    # What is printed counts, even under a format that says the value is always zero.
    text = re.sub(r"[\s'’´`′＇]", "", unicodedata.normalize("NFKC", text.replace("´", "")))
    if re.search("unit-?decimal", number_format):
        # As in "5 dollars 25 cents".
        units = re.fullmatch(r"([\d.,]+)[^\d.,]\D*(\d\d?)?\D*", text)
        text = f"{re.sub('[.,]', '', units[1])}.{(units[2] or '').zfill(2)}" if units else text
    elif _COMMA_DECIMAL.search(number_format):
        text = text.replace(".", "").replace(",", ".")
    text = text.replace(",", "").removesuffix(".")
    return Decimal(text) if _DIGITS.fullmatch(text) else None


def _in_words(words: list[str]) -> Decimal | None:
    done = group = 0
    for word in words[:40]:
        if word in _POWERS:
            done, group = done + group * _POWERS[word], 0
        elif word == "hundred" and group < 100:
            group *= 100
        elif word in _WORDS:
            group += _WORDS[word]
        else:
            return None
    return Decimal(done + group) if words else None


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
    return period, tuple(pairs)


def _day(text: str | None) -> date:
    return date.fromisoformat((text or "").strip()[:10])


def _unit(node: Element) -> Unit:
    measures = [text_of(measure) for measure in node.iter("{*}measure")]
    if not measures:
        return "other"
    if re.fullmatch(r"[A-Z]{3}", _local(measures[0])):
        return "money" if len(measures) == 1 else "per_share"
    return "shares" if _local(measures[0]) == "shares" else "other"
