"""New names and dates for a real set of statements, and new numbers in its labels."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import cycle

from fs_review.core.seeding import Stream
from fs_review.core.sources import LEGAL_FORMS, name_words
from fs_review.review.redrawing import WHOLE
from fs_review.tieout.model import Column, Line, Period, Statements

_STARTS = (
    "Alder Barrow Cran Dray East Fair Glen Hart Ing Kirk Lind Mill Nether Over Pem Rother Sel Tam"
    " Upper Ver Whit Wood"
)
_ENDS = "bourne bury by cliff cote den hurst leigh marsh minster moor shaw stoke thorpe ton well"
_NAMES = tuple(start + end for start in _STARTS.split() for end in _ENDS.split())
_LEGAL_FORMS = ("Inc.", "Corporation", "Company", "Holdings, Inc.", "Group", "Limited")
_YEARS_BACK = range(4, 29)
_YEARS = range(1950, 2100)

# Alone, these are words of the statements even where they begin a company's name.
_ORDINARY = re.compile(
    r"(?:accounts?|balance|bank|basic|capital|cash|common|consolidated|credit|current|digital"
    r"|equity|financial|first|general|home|income|international|net|new|operating|other|profit"
    r"|research|sales|service|share|statements?|total|trade|treasury|unaudited)",
    re.I,
)
_BETWEEN_WORDS = r"(?:[ ,.&-]{0,3}|\sand\s)"
# "Acme Tools Ltd", wherever it stands.
_WITH_LEGAL_FORM = re.compile(
    r"\b(?!(?i:total)\b)((?:[A-Z][\w&-]*,? ){1,3})"
    r"(?i:inc|incorporated|corp|corporation|ltd|llc|plc|gmbh)\b\.?"
)
# "Acquisition of Acme Tools", among labels whose other words are in lower case.
_AFTER_A_PREPOSITION = re.compile(
    r"(?<= )(?:of|in|to|from|with|by) (?:the )?"
    r"((?:[A-Z][a-z]\w+|[A-Z]{5,})(?: [A-Z][a-z]\w+)*)\b(?!-)"
)
_MONTHS = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_NO_NAME = re.compile(
    rf"{_MONTHS}(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b|class\b|series\b|.*notes?\b"
    r"|.*\b(?:loans?|facility|stock|shares?|company|parent|group|plans?|year|period|balance"
    r"|statements?|options?|bitcoin|\w*holders?|\w*owners?)\b",
    re.I,
)

_YEAR = re.compile(
    r"(?<![\d$€£])(?<!\d,)((?:19|20)\d\d)(?!\d|[,.]\d{3}\b)(?:([/–-])(\d\d)(?![/.-]?\d))?"
)
_SHORT_DATE = re.compile(r"(?<![\d.,])(\d\d?([/.-])(?:\d\d?|[A-Za-z]{3})\2)(\d\d)(?![\d,])")
_FISCAL_YEAR = re.compile(r"\b(FY ?['’]?|[QH][1-4][ '’-]*|[1-4][QH] ?)(\d\d(?:[/-]\d\d)?)\b")
_SHORT_YEAR = re.compile(r"(?<![\d$€£])(?<!\d[.,])\d\d(?![\d%]|[.,]\d)")
_DAY_OF_A_MONTH = re.compile(rf"(?<!\d )\b{_MONTHS}[a-z]*\.? \d\d$", re.I)
_NUMBER = re.compile(
    r"(?P<before>\b(?:in|notes?|ASU|ASC|IFRS|IAS) |^|[$€£] ?\(?)?"
    r"(?<![\w./])(?P<number>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)(?![\d/]|\.\d)"
    r"(?P<after>[a-z]|\(k\)| ?%| (?:day|week|month|year)| (?:share|million|billion))?",
    re.I,
)


class Renamer:
    """Gives each task of one source a name and years that its siblings lack, while they last."""

    def __init__(self, statements: Statements, company: str, draws: Stream) -> None:
        texts = list(_texts(statements))
        self._own = _own_name(company, texts)
        self._others = _other_names(statements, texts)
        own = set(name_words(statements.entity))
        self._names = cycle(draws.shuffled(name for name in _NAMES if name.lower() not in own))
        # The end of February stays the end of February only in a year of the same kind.
        leaps = any(day.month == 2 and day.day >= 28 for day in _days(statements)) or any(
            re.search(r"(?i)feb\w*\.? 29|29\W(feb|0?2\b)|\b0?2\W29", text) for text in texts
        )
        self._years_back = cycle(draws.shuffled(_YEARS_BACK[:: 4 if leaps else 1]))

    def rename(self, statements: Statements, factor: int, draws: Stream) -> None:
        """`factor` is the thousandths by which the company's figures grew."""
        name, back = next(self._names), next(self._years_back)
        statements.entity = f"{name} {draws.choice(_LEGAL_FORMS)}"
        spare = [each for each in _NAMES if each != name]
        others: defaultdict[str, str] = defaultdict(lambda: draws.choice(spare))
        factors: defaultdict[str, int] = defaultdict(
            lambda: factor * draws.between(970, 1_030) // WHOLE
        )

        def renamed(text: str, period: Period | None = None) -> str:
            if self._own:
                text = self._own.sub(
                    lambda found: _in_case_of(found, statements.entity if found[1] else name), text
                )
            if self._others:
                text = self._others.sub(lambda found: others[found[0].casefold()], text)
            return _earlier_years(text, back, period)

        whole = Period(None, max(_days(statements), default=date.min))
        statements.caption = renamed(statements.caption, whole)
        for table in statements.tables:
            table.title, table.caption = renamed(table.title), renamed(table.caption, whole)
            for line in table.lines:
                line.label = _NUMBER.sub(lambda found: _redrawn(found, factors), line.label)
            for each in _dated(table.columns, table.lines):
                each.label = renamed(each.label, each.period)
                if each.period:
                    start, end = each.period
                    each.period = Period(start and _earlier(start, back), _earlier(end, back))


def company_named_in(statements: Statements) -> str:
    """The first name with a legal form among the titles, for statements that give no entity."""
    titles = [statements.caption, *(f"{t.title} / {t.caption}" for t in statements.tables)]
    return next((found[0] for text in titles if (found := _WITH_LEGAL_FORM.search(text))), "")


def _own_name(company: str, texts: list[str]) -> re.Pattern[str] | None:
    """The name from its first word on, or its initials. Group 1 is its legal form, if printed."""
    words = name_words(company)
    if not words:
        return None
    spelt = ["['’]?".join(map(re.escape, word)) for word in words]
    is_ordinary = _ORDINARY.fullmatch(words[0]) or len(words[0]) == 1
    is_ordinary = is_ordinary or any(re.search(rf"\b{spelt[0]}\b", text) for text in texts)
    lengths = range(len(words), 1 if is_ordinary else 0, -1)
    forms = [_BETWEEN_WORDS.join(spelt[:length]) for length in lengths]
    if is_ordinary:
        forms.append(rf"{spelt[0]}(?=,? (?:{LEGAL_FORMS})\b)")
    if len(words) > 1:
        forms.append(f"(?-i:{'&?'.join(re.escape(word[0].upper()) for word in words)})")
    return re.compile(
        rf"(?<![\w&])(?:(?-i:The|THE) )?(?:{'|'.join(forms)})(?![\w&])(,? (?:{LEGAL_FORMS})\b\.?)?",
        re.I,
    )


def _other_names(statements: Statements, texts: list[str]) -> re.Pattern[str] | None:
    """Subsidiaries, investees and lenders, as far as their capitals show them."""
    lower_case = {word for text in texts for word in re.findall(r"\b[a-z]+\b", text)}
    found = [match[1].strip(", ") for text in texts for match in _WITH_LEGAL_FORM.finditer(text)]
    for table in statements.tables:
        later = [word for line in table.lines for word in re.findall(r" (\w{5,})", line.label)]
        if sum(word.islower() for word in later) >= 0.8 * len(later):
            labels = (line.label for line in table.lines)
            found += [match[1] for text in labels for match in _AFTER_A_PREPOSITION.finditer(text)]
    names = {
        name
        for name in found
        if not _NO_NAME.match(name)
        and not _ORDINARY.fullmatch(name.split()[0])
        and name.split()[0].lower() not in lower_case
    }
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b") if names else None


def _in_case_of(found: re.Match[str], name: str) -> str:
    return name.upper() if found.string.isupper() else name


def _earlier_years(text: str, back: int, period: Period | None) -> str:
    def short(digits: str) -> str:
        return f"{(int(digits) - back) % 100:02d}"

    def full(found: re.Match[str]) -> str:
        year, joint, following = int(found[1]), found[2], found[3]
        if year not in _YEARS:
            return found[0]
        if joint and int(following) == (year + 1) % 100:
            following = short(following)
        return f"{year - back}{joint}{following}" if joint else f"{year - back}"

    if _YEAR.search(text) or _FISCAL_YEAR.search(text):
        return _FISCAL_YEAR.sub(
            lambda found: found[1] + re.sub(r"\d\d", lambda year: short(year[0]), found[2]),
            _YEAR.sub(full, text),
        )
    if _SHORT_DATE.search(text):
        return _SHORT_DATE.sub(lambda found: found[1] + short(found[3]), text)
    # In "Dec-23" or "31 Dec 23", only the period shows which two digits are a year.
    years = {f"{day.year % 100:02d}" for day in period or () if day and day.year in _YEARS}
    found = [each for each in _SHORT_YEAR.finditer(text) if each[0] in years]
    if period and _DAY_OF_A_MONTH.search(text) and int(text[-2:]) == period.end.day:
        return text
    is_span = len({each[0] for each in found}) > 1
    for each in found if is_span else found[-1:]:
        text = f"{text[: each.start()]}{short(each[0])}{text[each.end() :]}"
    return text


def _earlier(day: date, back: int) -> date:
    return day.replace(year=day.year - back) if day.year in _YEARS else day


def _redrawn(found: re.Match[str], factors: defaultdict[str, int]) -> str:
    """An amount or a count in a label. Dates, terms, rates, references and par values stay."""
    before, text, after = found["before"], found["number"], found["after"] or ""
    is_money = bool(before) and before[0] in "$€£"
    is_count = bool(re.match(r" (share|million|billion)", after, re.I))
    is_bare = text.isdigit() and (len(text) < 3 or int(text) in _YEARS)
    value = Decimal(text.replace(",", ""))
    is_par = value <= 1 and len(value.normalize().as_tuple().digits) == 1
    if is_par or not (is_money or is_count or (before is None and not after and not is_bare)):
        return found[0]
    # It keeps its last significant digit, so that a round number stays round.
    new = value * factors[text] / WHOLE
    last = value if "." in text or value < 100_000 else value.normalize()
    new = max(new.quantize(last), Decimal(1).scaleb(int(last.as_tuple().exponent)))
    return f"{before or ''}{new:,f}{after}"


def _dated(columns: list[Column], lines: list[Line]) -> list[Column | Line]:
    return [*columns, *lines]


def _texts(statements: Statements) -> Iterator[str]:
    yield statements.caption
    for table in statements.tables:
        yield from (table.title, table.caption)
        yield from (each.label for each in _dated(table.columns, table.lines))


def _days(statements: Statements) -> Iterator[date]:
    for table in statements.tables:
        for each in _dated(table.columns, table.lines):
            yield from filter(None, each.period or ())
