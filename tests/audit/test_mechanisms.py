"""Each mechanism does what its words say, and can be planted, found and corrected."""

from dataclasses import replace
from functools import cache

import pytest

from fs_review.audit.faults.mechanisms import MECHANISMS, TRANSFER_MECHANISMS, Rescaling
from fs_review.audit.generator import build
from fs_review.audit.levels import LEVELS, TRANSFER_LEVELS
from fs_review.audit.world.days import month_before, month_of
from fs_review.audit.world.kinds import KINDS
from fs_review.audit.world.trading import trade
from fs_review.core.seeding import Stream
from fs_review.core.spec import Spec
from tests.audit import solver
from tests.audit.cases import MINIATURE, miniature

ALL = (*MECHANISMS, *TRANSFER_MECHANISMS)
each_mechanism = pytest.mark.parametrize("mechanism", ALL, ids=lambda each: each.name)


class Terms:
    def __init__(self, entry, company):
        self.entry, self.company = entry, company

    def __getattr__(self, name):
        """A master file's figure in basis points, as a fraction."""
        entry, company = self.entry, self.company
        records = {
            "discount": lambda: company.parties[entry.party],
            "carriage": lambda: company.parties[entry.party],
            "tare": lambda: company.items[entry.item],
            "sales_tax": lambda: company.sites[entry.site],
            "shift_premium": lambda: company.staff[entry.party],
            "residual": lambda: company.assets[entry.item],
        }
        return getattr(records[name](), f"{name}_bp") / 10_000

    def revision(self, step):
        history = self.company.prices[self.entry.item]
        now = sum(price.first_day <= self.entry.ordered_on for price in history) - 1
        return history[now + step].price_minor / history[now].price_minor

    def old_rate(self):
        currency, day = self.company.parties[self.entry.party].currency, self.entry.ordered_on
        rate = self.company.rate
        return rate(currency, month_before(day)) / rate(currency, month_of(day))


# Booked over true for a rescaling; otherwise the field that changes, and how.
EFFECTS = {
    "rebate_not_taken": lambda t: 1 / (1 - t.discount),
    "rebate_taken_twice": lambda t: 1 - t.discount,
    "carriage_left_out": lambda t: 1 / (1 + t.carriage),
    "carriage_added_twice": lambda t: 1 + t.carriage,
    "stale_purchase_prices": lambda t: t.revision(-1),
    "wrong_months_rate": lambda t: t.old_rate(),
    "unearned_prompt_discount": lambda t: 0.96,
    "received_at_gross_weight": lambda t: 1 + t.tare,
    "received_less_tare_twice": lambda t: 1 / (1 + t.tare),
    "discount_not_applied": lambda t: 1 / (1 - t.discount),
    "discount_applied_twice": lambda t: 1 - t.discount,
    "carriage_not_billed": lambda t: 1 / (1 + t.carriage),
    "tax_in_price": lambda t: 1 + t.sales_tax,
    "stale_selling_prices": lambda t: t.revision(-1),
    "next_prices_used_early": lambda t: t.revision(1),
    "billed_at_gross_weight": lambda t: 1 + t.tare,
    "issued_at_gross_weight": lambda t: 1 + t.tare,
    "issued_less_tare_twice": lambda t: 1 / (1 + t.tare),
    "wrong_sack_size": lambda t: 24 / 25,
    "raise_applied_late": lambda t: t.revision(-1),
    "shift_premium_left_out": lambda t: 1 / (1 + t.shift_premium),
    "shift_premium_twice": lambda t: 1 + t.shift_premium,
    "breaks_paid": lambda t: 8 / 7.5,
    "wrong_useful_life": lambda t: 1 / 1.06,
    "residual_ignored": lambda t: 1 / (1 - t.residual),
    "sales_backdated": ("dated", -7),
    "purchases_backdated": ("dated", -7),
    "receipts_backdated": ("dated", -7),
    "service_earned_at_once": ("memo", "call-out"),
    "transfer_counted_twice": ("memo", "count surplus"),
    "repairs_capitalised": ("memo", "improvement"),
    "receipts_posted_as_sales": ("memo", "counter sale"),
    "invoice_entered_twice": ("copies", 2),
    "goods_not_accrued": ("copies", 0),
    "credit_notes_held_back": ("copies", 0),
    "scrap_not_written_off": ("copies", 0),
    "bonus_not_accrued": ("copies", 0),
    "bank_charges_not_booked": ("copies", 0),
}


@cache
def events():
    return trade(miniature().engagement.company, Stream("mechanisms"), 2000, 500)


@each_mechanism
def test_it_changes_an_event_as_its_words_say(mechanism):
    company, effect = miniature().engagement.company, EFFECTS[mechanism.name]
    for event in events()[mechanism.kind][:40]:
        booked, true = mechanism.distort(event, company), event.entry
        if isinstance(mechanism, Rescaling):
            wanted = getattr(true, mechanism.figure) * effect(Terms(true, company))
            assert getattr(booked.entry, mechanism.figure) == pytest.approx(wanted, 1e-3, 1.1)
        elif effect[0] == "copies":
            assert booked == event._replace(copies=effect[1])
        else:
            value = true.dated + effect[1] if effect[0] == "dated" else effect[1]
            assert booked.entry == true._replace(**{effect[0]: value})


@pytest.mark.integration
@each_mechanism
def test_the_documents_are_enough_to_correct_it(mechanism):
    level = replace(
        MINIATURE,
        entries=3000 if mechanism.name in ("receipts_backdated", "bonus_not_accrued") else 1000,
        scopes=((KINDS[mechanism.kind].cycle,),),
        mechanisms=(mechanism,),
        faults=(1, 1),
        innocent_events=0,
        fewest_entries=10,
        sizes=(1, 10**6),
    )
    task = build(Spec("fs-audit", "test-6", 0, 1, 1, budget=solver.UNLIMITED), level)
    assert task.planted == (mechanism.name,)
    assert solver.reward(task) == 1


def test_transfer_shares_no_mechanism_or_industry_with_training():
    trained = {
        part.name for level in LEVELS.values() for part in (*level.mechanisms, *level.industries)
    }
    assert len(MECHANISMS) >= 20
    for level in TRANSFER_LEVELS.values():
        assert not trained & {part.name for part in (*level.mechanisms, *level.industries)}
