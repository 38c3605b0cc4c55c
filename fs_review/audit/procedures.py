"""The five procedures. Each checks a request against what is public, and then prices it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from fs_review.audit.world.company import Company
from fs_review.audit.world.days import iso
from fs_review.audit.world.documents import documents
from fs_review.audit.world.kinds import KINDS, Kind
from fs_review.audit.world.outside import Outside
from fs_review.core.errors import InvalidSubmission, shown

RUN_LENGTH = 10
BANK = "BANK"
_HOW_ROUTES_COUNT = (
    "Days are calendar days. First, previous and earlier go by the time of keying, among "
    "entries of one kind, from the start of the year. An entry with no previous one takes no "
    "route that compares the two, unless the route says so. An order is valued at the list price "
    "of its own day."
)

Reply = dict[str, Any]
Request = Mapping[str, str]


@dataclass(frozen=True)
class Prices:
    """In hundredths of an hour."""

    vouch: int
    trace: int
    confirm: int
    count: int
    inspect_file: int
    inspect_process: int


@dataclass(frozen=True)
class Engagement:
    """What the agent is told."""

    company: Company
    cycles: tuple[str, ...]
    entries: range
    processes: tuple[str, ...]
    prices: Prices
    # In hundredths.
    hours: int

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in KINDS.values() if kind.cycle in self.cycles]


@dataclass(frozen=True)
class Sources:
    """What must be paid for."""

    outside: Outside
    silent_parties: frozenset[str]
    processes: Mapping[str, list[str]]


class Inquiry(NamedTuple):
    """A request that has passed its checks. Equal subjects get equal replies."""

    subject: tuple[str, ...]
    price: int
    answer: Callable[[Sources], Reply]


def inquiry(request: Request, engagement: Engagement) -> Inquiry:
    """Raises InvalidSubmission, on grounds that tell nothing of the outside world."""
    given = {name: value.strip() for name, value in request.items() if value.strip()}
    procedure = given.pop("procedure")
    for fields, check in _FORMS[procedure].items():
        if given.keys() == set(fields):
            subject, price, answer = check(engagement, *(given[name] for name in fields))
            return Inquiry((procedure, *subject), price, answer)
    forms = "; or ".join(", ".join(fields) for fields in _FORMS[procedure])
    raise InvalidSubmission(f"{procedure} takes exactly these fields: {forms}")


def _vouch(engagement: Engagement, entry: str) -> Inquiry:
    name = entry.upper()
    if not (re.fullmatch("E[0-9]{6}", name) and int(name[1:]) in engagement.entries):
        raise InvalidSubmission(f"no entry in scope is numbered {shown(entry)}")

    def answer(sources: Sources) -> Reply:
        if event := sources.outside.behind(name):
            return {"entry": name, "documents": documents(event, engagement.company)}
        return {"entry": name, "documents": [], "note": "no documents can be found"}

    return Inquiry((name,), engagement.prices.vouch, answer)


def _trace(engagement: Engagement, document: str) -> Inquiry:
    series = [kind.series for kind in engagement.kinds if kind.series]
    number = re.fullmatch("([A-Z]{2})([0-9]{1,5})", document.upper())
    if not number or number[1] not in series:
        raise InvalidSubmission(
            f"{shown(document)} is not a document number. The series are {', '.join(series)}"
        )
    run = [f"{number[1]}{int(number[2]) + step:05d}" for step in range(RUN_LENGTH)]

    def answer(sources: Sources) -> Reply:
        found = {name: sources.outside.numbered(name) for name in run}
        return {
            "documents": [
                documents(each, engagement.company)[0] for each in found.values() if each
            ],
            "cancelled_or_unused": [name for name, event in found.items() if not event],
        }

    return Inquiry((run[0],), engagement.prices.trace, answer)


def _confirm(engagement: Engagement, party: str, first_day: str, last_day: str) -> Inquiry:
    name = _one_of([BANK, *engagement.company.parties], party, "party")
    days = _days(engagement.company, first_day, last_day)

    def answer(sources: Sources) -> Reply:
        asked = {"party": name, "first_day": iso(days[0]), "last_day": iso(days[1])}
        if name in sources.silent_parties:
            return asked | {"note": "no reply was received"}
        if name == BANK:
            return asked | {"net_movement_minor": sources.outside.banked(*days)}
        return asked | {"invoiced_minor": sources.outside.invoiced(name, *days)}

    return Inquiry((name, *map(iso, days)), engagement.prices.confirm, answer)


def _count_stock(engagement: Engagement, site: str, item: str) -> Inquiry:
    company = engagement.company
    materials = (each.item for each in company.items.values() if each.role == "material")
    place = _one_of(company.sites, site, "site"), _one_of(materials, item, "material")

    def answer(sources: Sources) -> Reply:
        return {"site": place[0], "item": place[1], "net_kg": sources.outside.stock(*place)}

    return Inquiry(place, engagement.prices.count, answer)


def _count_asset(engagement: Engagement, item: str) -> Inquiry:
    asset = engagement.company.assets[_one_of(engagement.company.assets, item, "asset")]

    def answer(sources: Sources) -> Reply:
        seconds = sources.outside.seconds_run(asset.asset)
        return {"item": asset.asset, "seen_at": asset.site, "seconds_run_in_the_year": seconds}

    return Inquiry((asset.asset,), engagement.prices.count, answer)


def _total(engagement: Engagement, site: str, kind: str, first_day: str, last_day: str) -> Inquiry:
    site = _one_of(engagement.company.sites, site, "site")
    kind = _one_of((each.name for each in engagement.kinds), kind, "kind in scope")
    days = _days(engagement.company, first_day, last_day)

    def answer(sources: Sources) -> Reply:
        asked = {"site": site, "kind": kind, "first_day": iso(days[0]), "last_day": iso(days[1])}
        return asked | {"amount_minor": sources.outside.site_total(site, kind, *days)}

    return Inquiry((site, kind, *map(iso, days)), engagement.prices.count, answer)


def _inspect(engagement: Engagement, subject: str) -> Inquiry:
    company = engagement.company
    subjects = [*engagement.processes, *company.parties, *company.staff, *company.prices]
    name = _one_of(subjects, subject, "party, member of staff, item, grade or process")
    if name not in engagement.processes:
        file = {"subject": name} | _file(company, name)
        return Inquiry((name,), engagement.prices.inspect_file, lambda _: file)

    def answer(sources: Sources) -> Reply:
        routes = {"special_routes": list(sources.processes[name]), "note": _HOW_ROUTES_COUNT}
        return {"subject": name, "document": "process description", **routes}

    return Inquiry((name,), engagement.prices.inspect_process, answer)


def _file(company: Company, name: str) -> Reply:
    if party := company.parties.get(name):
        terms = ("name", "currency", "discount_bp", "carriage_bp", "credit_days")
        contract = {term: getattr(party, term) for term in terms}
        owner = {"subsidiary_of": party.parent} if party.parent else {}
        return {"document": "contract", "signed": iso(party.opened_on), **contract, **owner}
    if staff := company.staff.get(name):
        terms = ("role", "site", "grade", "shift_premium_bp", "approval_limit_minor")
        held = {term: value for term in terms if (value := getattr(staff, term))}
        return {"document": "personnel file", "hired": iso(staff.hired_on), **held}
    history = company.prices[name]
    prices = [{"first_day": iso(day), "price_minor": price} for _, day, price in history]
    return {"document": "price list", "prices": prices}


def _one_of(names: Iterable[str], given: str, what: str) -> str:
    for name in names:
        if name.casefold() == given.casefold():
            return name
    raise InvalidSubmission(f"no {what} is named {shown(given)}")


def _days(company: Company, first_day: str, last_day: str) -> tuple[int, int]:
    try:
        first, last = (date.fromisoformat(day).toordinal() for day in (first_day, last_day))
    except ValueError:
        raise InvalidSubmission("first_day and last_day must be dates, as YYYY-MM-DD") from None
    if first > last:
        raise InvalidSubmission("first_day is after last_day")
    if first < company.first_day or last > company.last_day:
        span = f"{iso(company.first_day)} to {iso(company.last_day)}"
        raise InvalidSubmission(f"totals can be had only for the days of these books, {span}")
    return first, last


# The fields of each form that a procedure takes.
_FORMS: dict[str, dict[tuple[str, ...], Callable[..., Inquiry]]] = {
    "vouch": {("entry",): _vouch},
    "trace": {("document",): _trace},
    "confirm": {("party", "first_day", "last_day"): _confirm},
    "count": {
        ("site", "item"): _count_stock,
        ("item",): _count_asset,
        ("site", "kind", "first_day", "last_day"): _total,
    },
    "inspect": {("subject",): _inspect},
}
PROCEDURES = {procedure: tuple(forms) for procedure, forms in _FORMS.items()}
