"""What the entries of a fault have in common, where no column shows it.

Each is a test that a real process could turn on. It reads only the master files and the fields
that no mechanism changes, so the kept books are enough to work it out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from fs_review.audit.world.company import Company
from fs_review.audit.world.days import FRIDAY, HOUR, SATURDAY, month_of, on, weekday
from fs_review.audit.world.events import Entry

# It gets the entry, the master files, and the entries of its kind and key that were keyed before.
Test = Callable[[Entry, Company, Sequence[Entry]], bool]
Needs = Literal["clerk", "party", "item", "order"]

_WITH_PARTY = ("accrual", "expense", "credit_note", "service", "works", "receipt")
_WITH_ITEM = ("accrual", "issue", "scrap", "stock_in")
_WITH_ORDER = ("purchase", "sale")


@dataclass(frozen=True)
class Circumstance:
    name: str
    # The process whose description tells of it.
    process: str
    # Completes "entries …".
    words: str
    needs: Needs
    # The field by which earlier entries are gathered, if it looks at any.
    key: str
    test: Test

    def suits(self, kind: str) -> bool:
        others = {"party": _WITH_PARTY, "item": _WITH_ITEM, "order": (), "clerk": (kind,)}
        return kind in _WITH_ORDER or kind in others[self.needs]


def _when(
    process: str, words: str, needs: Needs = "clerk", key: str = ""
) -> Callable[[Test], Circumstance]:
    return lambda test: Circumstance(test.__name__, process, words, needs, key, test)


def _order_value(entry: Entry, company: Company) -> int:
    return entry.planned_quantity * company.list_price(entry.item, entry.ordered_on)


def _share_of_limit(entry: Entry, company: Company) -> int:
    """In percent, rounded down."""
    return 100 * _order_value(entry, company) // company.staff[entry.clerk].approval_limit_minor


def _changed_within(days: int, record: str, entry: Entry, company: Company) -> bool:
    return any(0 <= entry.entered_on - day <= days for day in company.change_days[record])


def _occasion_within(days: range, site: str, entry: Entry, company: Company) -> bool:
    return any((site, entry.entered_on + ahead) in company.occasions for ahead in days)


Earlier = Sequence[Entry]


@_when("timetable", "keyed on a Saturday or Sunday")
def weekend_batch(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return weekday(entry.entered_on) >= SATURDAY


@_when("timetable", "keyed at 18:00 or later")
def evening_batch(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return entry.entered_second >= 18 * HOUR


@_when("timetable", "keyed on a Friday at 12:00 or later")
def friday_afternoon(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return weekday(entry.entered_on) == FRIDAY and entry.entered_second >= 12 * HOUR


@_when("timetable", "keyed over lunch, at 12:00 or later and before 13:30")
def lunch_desk(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return 12 * HOUR <= entry.entered_second < 27 * HOUR // 2


@_when("closing", "keyed in the last four days of a month")
def month_end_close(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return on(entry.entered_on + 4).day <= 4


@_when("closing", "keyed 1 to 7 days after the site's stocktake")
def after_stocktake(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return _occasion_within(range(-7, 0), entry.site, entry, company)


@_when("closing", "ordered in the last five days of a month", "order")
def ordered_at_month_end(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return on(entry.ordered_on + 5).day <= 5


@_when("closing", "keyed 1 to 5 days before the site's stocktake")
def before_stocktake(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return _occasion_within(range(1, 6), entry.site, entry, company)


@_when("staffing", "keyed by a clerk of another site")
def covering_clerk(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return company.staff[entry.clerk].site != entry.site


@_when("staffing", "keyed while the party's account clerk was away", "party")
def account_clerk_away(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return (company.parties[entry.party].account_clerk, entry.entered_on) in company.away


@_when("staffing", "keyed 1 to 10 days after the last day of the clerk's absence")
def back_from_leave(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return any((entry.clerk, entry.entered_on - days) in company.away for days in (1, 5, 10))


@_when("staffing", "keyed 1 to 10 days before the first day of the clerk's absence")
def before_leave(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return any((entry.clerk, entry.entered_on + days) in company.away for days in (1, 5, 10))


@_when("supervision", "keyed while the clerk's supervisor was away")
def supervisor_away(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return (company.staff[entry.clerk].supervisor, entry.entered_on) in company.away


@_when("supervision", "keyed less than 365 days after the clerk was hired")
def new_clerk(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return entry.entered_on - company.staff[entry.clerk].hired_on < 365


@_when("supervision", "keyed by someone other than the party's account clerk", "party")
def not_account_clerk(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return company.parties[entry.party].account_clerk != entry.clerk


@_when("keying", "that are the clerk's first of their kind keyed that day", key="clerk")
def clerks_first_of_day(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return not earlier or earlier[-1].entered_on != entry.entered_on


@_when("keying", "whose clerk's previous entry of the kind was for another site", key="clerk")
def clerk_switched_site(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return bool(earlier) and earlier[-1].site != entry.site


@_when("keying", "keyed at most 30 minutes after the clerk's previous one of the kind", key="clerk")
def keyed_in_a_burst(entry: Entry, company: Company, earlier: Earlier) -> bool:
    same_day = bool(earlier) and earlier[-1].entered_on == entry.entered_on
    return same_day and entry.entered_second - earlier[-1].entered_second <= HOUR // 2


@_when("keying", "for the same party as the clerk's previous one of the kind", "party", "clerk")
def copied_from_previous(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return bool(earlier) and earlier[-1].party == entry.party


@_when("approval", "whose planned weight at list price reaches the clerk's limit", "order")
def above_approval_limit(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return _share_of_limit(entry, company) >= 100


@_when(
    "approval",
    "whose planned weight at list price is below the clerk's limit, and at least 75% of it",
    "order",
)
def just_below_limit(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return 75 <= _share_of_limit(entry, company) < 100


@_when(
    "approval",
    "whose planned weight is at least twice that of the party's previous one",
    "order",
    "party",
)
def twice_the_previous(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return bool(earlier) and entry.planned_quantity >= 2 * earlier[-1].planned_quantity


@_when(
    "approval",
    "whose party has five or more earlier ones, of which the last five were all planned lighter",
    "order",
    "party",
)
def largest_of_late(entry: Entry, company: Company, earlier: Earlier) -> bool:
    lighter = (each.planned_quantity < entry.planned_quantity for each in earlier[-5:])
    return len(earlier) >= 5 and all(lighter)


@_when("fulfilment", "that are an order's second or later delivery, as keyed", "order", "order_ref")
def later_part_delivery(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return bool(earlier)


@_when("fulfilment", "whose planned weight is not a whole number of packs", "order")
def broken_pack(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return entry.planned_quantity % company.items[entry.item].pack_kg != 0


@_when(
    "fulfilment",
    "whose item's list price on the day of keying differs from that on the day of the order",
    "order",
)
def spans_price_change(entry: Entry, company: Company, earlier: Earlier) -> bool:
    ordered = company.list_price(entry.item, entry.ordered_on)
    return ordered != company.list_price(entry.item, entry.entered_on)


@_when("fulfilment", "keyed at most 14 days after the order", "order")
def rush_order(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return entry.entered_on - entry.ordered_on <= 14


@_when("accounts", "that are the party's first of their kind keyed that month", "party", "party")
def partys_first_of_month(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return not earlier or month_of(earlier[-1].entered_on) != month_of(entry.entered_on)


@_when(
    "accounts", "keyed on the same day as the party's previous one of the kind", "party", "party"
)
def partys_second_of_day(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return bool(earlier) and earlier[-1].entered_on == entry.entered_on


@_when(
    "accounts",
    "for an item in none of the party's previous ten, even if it has fewer or none",
    "order",
    "party",
)
def unfamiliar_item(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return all(each.item != entry.item for each in earlier[-10:])


@_when(
    "accounts",
    "keyed 14 days or more after the party's previous one of the kind",
    "party",
    "party",
)
def dormant_account(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return bool(earlier) and entry.entered_on - earlier[-1].entered_on >= 14


@_when("master data", "keyed 0 to 14 days after a change to the party's record", "party")
def party_record_changed(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return _changed_within(14, entry.party, entry, company)


@_when("master data", "keyed 0 to 14 days after a change to the item's record", "item")
def item_record_changed(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return _changed_within(14, entry.item, entry, company)


@_when("master data", "of a party that is a subsidiary", "party")
def subsidiary(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return bool(company.parties[entry.party].parent)


@_when("master data", "keyed less than 365 days after the party's account was opened", "party")
def new_account(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return entry.entered_on - company.parties[entry.party].opened_on < 365


@_when("master data", "of a party that has subsidiaries", "party")
def parent_of_a_group(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return entry.party in company.parents


@_when("routing", "at a site other than the party's home site", "party")
def away_from_home_site(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return company.parties[entry.party].home_site != entry.site


@_when("routing", "that came through a channel other than the party's usual one", "party")
def unusual_channel(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return company.parties[entry.party].usual_channel != entry.channel


@_when("routing", "for a material bought from other than its main supplier", "order")
def second_source(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return company.items[entry.item].main_supplier not in ("", entry.party)


@_when("routing", "of a party that is not in the site's state", "party")
def out_of_state(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return company.parties[entry.party].state != company.sites[entry.site].state


@_when("routing", "that are the item's first of their kind keyed that month", "item", "item")
def items_first_of_month(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return partys_first_of_month.test(entry, company, earlier)


@_when(
    "routing", "whose party's previous entry of the kind came by another channel", "party", "party"
)
def channel_switched(entry: Entry, company: Company, earlier: Earlier) -> bool:
    return bool(earlier) and earlier[-1].channel != entry.channel


CIRCUMSTANCES = (
    *(weekend_batch, evening_batch, friday_afternoon),
    *(month_end_close, after_stocktake, ordered_at_month_end),
    *(covering_clerk, account_clerk_away, back_from_leave),
    *(supervisor_away, new_clerk),
    *(clerks_first_of_day, clerk_switched_site, keyed_in_a_burst),
    *(above_approval_limit, just_below_limit, twice_the_previous),
    *(later_part_delivery, broken_pack, spans_price_change),
    *(partys_first_of_month, partys_second_of_day, unfamiliar_item),
    *(party_record_changed, item_record_changed, subsidiary, new_account),
    *(away_from_home_site, unusual_channel, second_source),
)

TRANSFER_CIRCUMSTANCES = (
    lunch_desk,
    before_stocktake,
    before_leave,
    not_account_clerk,
    copied_from_previous,
    largest_of_late,
    rush_order,
    dormant_account,
    parent_of_a_group,
    out_of_state,
    items_first_of_month,
    channel_switched,
)
