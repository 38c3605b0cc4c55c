"""Clean sets tie by construction, and an accountant finds nothing absurd in them."""

import re
from collections import Counter
from functools import cache

import pytest

from fs_review.core.seeding import Stream
from fs_review.core.spec import Spec
from fs_review.review.books.company import LOOK_ALIKES, found_company
from fs_review.review.books.trading import keep_books
from fs_review.review.levels import LEVELS
from fs_review.tieout.checks import find_ties
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import total
from tests.review.measures import FIRST_LEVELS, sample

MAY_BE_NEGATIVE = ("retained_earnings", "treasury", "aoci")


@cache
def clean_sets(level):
    specs = (Spec("fs-review", f"test-{level}", index, 5, 1) for index in range(120))
    return [LEVELS[level].source.draw(spec)[0] for spec in specs]


def absurdities(statements):
    facts = Facts(statements)
    for role in facts.starting_with("balance."):
        if not role.endswith(MAY_BE_NEGATIVE) and min(map(total, facts[role].values())) < 0:
            yield f"negative {role}"
    for period, terms in facts["income.revenue"].items():
        revenue = total(terms)
        pretax = total(facts.during("income.pretax", period))
        tax = total(facts.during("income.tax", period))
        if not -1 < pretax / revenue < 0.4:
            yield "margin"
        if not (0.1 < tax / pretax < 0.4 if pretax > 0 else -0.03 < tax / pretax < 0.25):
            yield "tax rate"
        for role in ("income.interest", "income.earned", *facts.starting_with("income.expense")):
            if total(facts.during(role, period)) <= 0:
                yield f"no {role}"
        if total(facts.during("income.earned", period)) > revenue / 10:
            yield "interest income"
        shares = [total(facts.during(f"income.{b}_shares", period)) for b in ("basic", "diluted")]
        if shares[0] > shares[1] or (pretax < 0 and shares[0] != shares[1]):
            yield "dilution"


def test_every_ledger_balances_and_closes_its_results():
    profiles = set()
    for seed in range(100):
        company = found_company(
            Stream(seed), LEVELS[5].source.profiles, small=False, with_look_alikes=True
        )
        profiles.add(company.profile.name)
        for year in keep_books(company, 3, Stream(seed, "books")):
            closing = year.accounts.closing
            assert sum(closing.values()) == 0
            assert not any(closing[account] for account in year.accounts.results)
    assert len(profiles) == len(LEVELS[5].source.profiles) >= 6


@pytest.mark.parametrize("level", FIRST_LEVELS)
def test_clean_sets_tie_and_make_sense(level):
    for statements in clean_sets(level):
        assert [tie.kind for tie in find_ties(statements) if tie.is_broken()] == []
        assert list(absurdities(statements)) == []


@pytest.mark.parametrize("level", FIRST_LEVELS)
def test_no_defect_makes_a_balance_negative(level):
    for task in sample(level):
        assert [fault for fault in absurdities(task.statements) if "negative" in fault] == []


def test_rounding_leaves_real_gaps_that_are_no_defects():
    gaps = [sum(tie.gap() != 0 for tie in find_ties(statements)) for statements in clean_sets(4)]
    assert min(gaps) > 0


def test_presentation_varies():
    captions = Counter(word for s in clean_sets(3) for word in re.findall(r"\w+", s.caption))
    assert all(10 < captions[word] < 110 for word in ("IFRS", "GAAP", "thousands", "euros"))
    assert {statements.negatives for statements in clean_sets(3)} == {"brackets", "minus"}
    subtotals = [bool(Facts(s)["balance.total_liabilities"]) for s in clean_sets(3)]
    assert any(subtotals) and not all(subtotals)


ROLE_OF_LOOK_ALIKE = {
    "restricted_cash": "cash_bridge.other",
    "nci": "balance.nci",
    "mezzanine": "balance.mezzanine",
    "retired_shares": "equity.buyback:retained_earnings",
    "dividends_payable": "balance.dividends_payable",
    "fx": "cash_flow.fx",
    "cumulative_effect": "equity.cumulative_effect:retained_earnings",
    "reclassification": "reclassified.",
    "capex_payable": "balance.capex_payable",
}


@pytest.mark.parametrize("look_alike", LOOK_ALIKES)
def test_each_look_alike_appears_bridged_and_broken(look_alike):
    states = Counter()
    for task in sample(4):
        facts = Facts(task.statements)
        roles = facts.starting_with(ROLE_OF_LOOK_ALIKE[look_alike])
        own = {f for role in roles for terms in facts[role].values() for _, f in terms}
        if own:
            ties = (t for t in find_ties(task.statements) if own.intersection(t.figures()))
            broken = any(tie.is_broken() for tie in ties)
            states["broken" if broken else "bridged" if task.defects else "clean set"] += 1
    assert min(states[state] for state in ("broken", "bridged", "clean set")) >= 3, states
