from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fs_review.reconcile.books import BankLine, Books, LedgerRow, Settlement, with_distinct_ids
from fs_review.reconcile.matching import reconcile
from fs_review.reconcile.terms import Calendar, Currency, Fee, Pricing, Rate
from tests.reconcile.cases import QUICK, awkward_books


def rows(kind, prefix, text):
    """Rows such as "a 100 USD refund", split by commas. A reference of - is blank."""
    made = []
    for number, words in enumerate(filter(None, map(str.split, text.split(","))), 1):
        reference, amount, *rest = words
        currency = rest.pop(0) if rest and rest[0].isupper() else "USD"
        made.append(kind(f"{prefix}{number}", reference.strip("-"), int(amount), currency, *rest))
    return made


@pytest.mark.parametrize(
    ("ledger", "settlements", "statuses", "orphans"),
    [
        ("a 5", "a 5", "matched", ""),
        ("a 5", "", "missing", ""),
        ("a 5", "A 5, b 5", "missing", "s1 s2"),
        ("a 5", "a -5", "amount", ""),
        ("a 5", "a 6 EUR", "currency", ""),
        ("a 5", "a 5, a 6 EUR", "duplicate", ""),
        ("a 5", "a 2, a 3", "duplicate", ""),
        ("- 5", "- 5", "missing", "s1"),
        ("a 5", "a 5, a -1 account_fee, - -4 payout", "matched", ""),
        ("a 5 payment, a -5 refund", "a 5 payment, a -5 chargeback", "matched missing", "s2"),
        ("a 5 payment, a -2 refund", "a -2, a 5", "matched matched", ""),
        ("a 5", "a 5 payment, a -2 refund", "matched", "s2"),
        ("a 5", "a 5 chargeback_reversal, a -5 chargeback, a 5 payment", "matched", "s1 s2"),
        ("a 5, a 5", "a 5, a 5", "matched matched", ""),
        ("a 5, a 5", "a 5", "matched missing", ""),
        ("a 5, a 5", "a 5, a 5, a 5", "matched duplicate", ""),
        ("a 5, a -2", "a 4, a -3", "amount amount", ""),
        ("a 5, a 6", "a 7", "missing missing", "s1"),
    ],
)
def test_statuses(ledger, settlements, statuses, orphans):
    result = reconcile(Books(rows(LedgerRow, "t", ledger), rows(Settlement, "s", settlements)))
    assert " ".join(outcome.status.split("_")[0] for outcome in result.outcomes) == statuses
    assert sorted(orphan.id for orphan in result.orphans) == orphans.split()


def test_totals_are_by_ledger_currency_and_count_only_matched_settlements():
    ledger = rows(LedgerRow, "t", "a 500, b -200, c 70, d 9 JPY")
    settlements = rows(Settlement, "s", "a 500, b -200, c 71, d 9 EUR, e 1")
    assert reconcile(Books(ledger, settlements)).totals() == [("JPY", 9, 0), ("USD", 370, 300)]


def test_parts_are_summed_and_the_lowest_is_cited():
    parts = [Settlement("s1", "a", 2, "USD", part=3), Settlement("s2", "a", 3, "USD", part=2)]
    report = reconcile(Books(rows(LedgerRow, "t", "a 5"), parts)).report()
    assert report.rows == [("t1", "matched", "s2", 5)]


@pytest.mark.parametrize(
    ("booked_on", "status"), [("2024-03-27", "missing_settlement"), ("2024-03-28", "in_transit")]
)
def test_the_cut_off_skips_weekends_and_holidays(booked_on, status):
    calendar = Calendar(date(2024, 4, 1), 2, (date(2024, 3, 29),))
    books = Books([LedgerRow("t1", "a", 5, "USD", booked_on=booked_on)], [], calendar=calendar)
    assert reconcile(books).outcomes[0].status == status


def test_conversion_and_fees_round_halves_away_from_zero():
    currencies = {"USD": Currency(2, "USD"), "JPY": Currency(0, "USD"), "KWD": Currency(3, "USD")}
    rates = {"JPY": [Rate("1", "9", 6_650)], "KWD": [Rate("1", "9", 3_250_000)]}
    pricing = Pricing(currencies, {}, rates)
    assert pricing.payout_gross(100, "JPY", "5") == 67
    assert pricing.payout_gross(-100, "JPY", "5") == -67
    assert pricing.payout_gross(1_020, "KWD", "5") == 332
    assert Fee(290, 30).on(500) == Fee(290, 30).on(-500) == 45


def test_a_payout_is_tied_by_id_and_currency():
    settlements = [
        Settlement("s", "", 0, "USD", "account_fee", payout_currency="USD", net=9, payout_id=name)
        for name in ("sound", "euros", "absent", "")
    ]
    bank = [
        BankLine(f"b{number}", "", "", *line)
        for number, line in enumerate(
            [("sound", 4, "USD"), ("sound", 5, "USD"), ("euros", 9, "EUR"), ("", 1, "USD")]
        )
    ]
    exceptions = reconcile(Books([], settlements, bank=bank)).exceptions()
    assert [item.settlement_ids for item in exceptions] == [("absent",), ("b2", "euros")]


def test_repeated_and_blank_ids_become_distinct():
    names = ["a", "a", "a#2", "", "line-4", "a"]
    renamed = with_distinct_ids([LedgerRow(name, "", 1, "USD") for name in names])
    assert [row.id for row in renamed] == ["a", "a#3", "a#2", "line-4#2", "line-4", "a#4"]


@QUICK
@given(awkward_books(), st.randoms(use_true_random=True))
def test_every_row_is_placed_once_whatever_the_order(books, draw):
    books = Books(with_distinct_ids(books.ledger), with_distinct_ids(books.settlements))
    result = reconcile(books)
    assert [outcome.row for outcome in result.outcomes] == books.ledger
    placed = [row for outcome in result.outcomes for row in outcome.settlements]
    assert sorted(placed + result.orphans + result.account_movements) == sorted(books.settlements)

    shuffled = replace(
        books,
        ledger=draw.sample(books.ledger, len(books.ledger)),
        settlements=draw.sample(books.settlements, len(books.settlements)),
    )
    assert list(map(set, reconcile(shuffled).report())) == list(map(set, result.report()))
