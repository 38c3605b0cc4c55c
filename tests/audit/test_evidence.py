"""A reply depends on the task and the request alone, and only a reply costs hours."""

import json

import pytest

from fs_review.audit.world.days import iso, on
from tests.audit.cases import ask, database, miniature, task, vouch


@pytest.fixture
def episode():
    with miniature().start() as opened:
        yield opened


def year(month_and_day, case=None):
    return f"{(case or miniature()).engagement.company.year}-{month_and_day}"


def confirm(party, first, last):
    return {"procedure": "confirm", "party": party, "first_day": first, "last_day": last}


def one_of_each():
    site = next(iter(miniature().engagement.company.sites))
    days = {"first_day": year("01-01"), "last_day": year("06-30")}
    return [
        ("vouch", vouch("E100001")),
        ("trace", {"procedure": "trace", "document": "CN00003"}),
        ("confirm", confirm("BANK", *days.values())),
        ("count", {"procedure": "count", "site": site, "item": "M001"}),
        ("count", {"procedure": "count", "item": "A001"}),
        ("count", {"procedure": "count", "site": site, "kind": "wage", **days}),
        *(
            ("inspect_file", {"procedure": "inspect", "subject": subject})
            for subject in ("S001", "P0002", "M001", "G1")
        ),
        ("inspect_process", {"procedure": "inspect", "subject": "closing"}),
    ]


def test_each_request_costs_its_price_once_and_always_gets_the_same_reply(episode):
    engagement = miniature().engagement
    left = engagement.hours
    for priced_as, request in one_of_each():
        price = getattr(engagement.prices, priced_as)
        assert f"| {price / 100:g} |" in miniature().prompt
        left -= price
        first = ask(episode, request, request)
        assert first["hours_left"] == left / 100
        respelled = {name: f"{value.lower()} " for name, value in request.items()}
        assert ask(episode, respelled, request) == first
        with miniature().start() as other:
            assert ask(other, request)["replies"][0] == first["replies"][0]
    spent = episode.call("submit_adjustments", {"lines": []}).details["hours_spent"]
    assert sum(spent.values()) == (engagement.hours - left) / 100
    assert all(spent.values())


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (vouch("E999999"), "no entry in scope"),
        (vouch("CN00001"), "no entry in scope"),
        ({"procedure": "vouch"}, "exactly these fields: entry"),
        (vouch("E100001") | {"site": "X"}, "exactly these fields: entry"),
        ({"procedure": "trace", "document": "ZZ00001"}, "The series are GR"),
        (confirm("nobody", "2024-01-01", "2024-01-02"), "no party is named 'nobody'"),
        (confirm("S001", "2024-02-30", "2024-03-01"), "YYYY-MM-DD"),
        (confirm("S001", "2024-03-02", "2024-03-01"), "after last_day"),
        (confirm("S001", "2001-01-01", "2001-12-31"), "only for the days of these books"),
        (confirm("BANK", "2098-01-01", "2098-12-31"), "only for the days of these books"),
        ({"procedure": "count", "item": "M001"}, "no asset is named"),
        ({"procedure": "inspect", "subject": "the key"}, "is named 'the key'"),
        ({"procedure": "guess"}, "must be one of"),
    ],
)
def test_a_malformed_request_spoils_its_batch_and_costs_nothing(episode, request_, cause):
    step = episode.call("request_evidence", {"requests": [vouch("E100002"), request_]})
    assert step.error == "bad_arguments" and cause in step.text and "requests[1]" in step.text
    assert ask(episode)["hours_left"] == miniature().engagement.hours / 100


def test_a_batch_past_the_hours_left_costs_nothing_and_shows_nothing():
    with task(2).start() as episode:
        step = episode.call(
            "request_evidence", {"requests": [vouch(f"E{100_001 + n}") for n in range(26)]}
        )
        assert step.error == "limit" and "documents" not in step.text
        everything = [vouch(f"E{100_001 + n}") for n in range(25)]
        assert ask(episode, *everything)["hours_left"] == 0
        assert ask(episode, everything[0])["replies"][0]["documents"]


def test_overlapping_totals_agree_and_none_is_exact(episode):
    books, differences = database(miniature()), []
    for (party,) in books.execute("SELECT party FROM parties WHERE role = 'supplier'"):
        spans = [("01-01", "03-31"), ("04-01", "12-31"), ("01-01", "12-31")]
        replies = ask(episode, *(confirm(party, year(a), year(b)) for a, b in spans))["replies"]
        if "note" in replies[0]:
            assert [reply["note"] for reply in replies] == ["no reply was received"] * 3
            continue
        early, late, whole = (reply["invoiced_minor"] for reply in replies)
        assert early + late == whole
        (booked,) = books.execute(
            "SELECT sum(amount_minor) FROM entries WHERE party = ? AND kind = 'purchase' "
            "AND dated <= ?",
            [party, year("12-31")],
        ).fetchone()
        differences += [abs(whole / booked - 1)] if booked else []
    assert 0 < min(differences) < max(differences) < 0.15


def test_nothing_clears_on_a_day_when_the_bank_is_shut(episode):
    company = miniature().engagement.company
    days = range(company.first_day + 170, company.first_day + 191)
    replies = ask(episode, *(confirm("BANK", iso(day), iso(day)) for day in days))["replies"]
    moved = [day for day, reply in zip(days, replies, strict=True) if reply["net_movement_minor"]]
    assert len(moved) > 7
    assert not [day for day in moved if on(day).weekday() > 4 or iso(day).endswith("07-04")]


def test_at_a_low_level_totals_and_counts_are_the_true_books():
    case = task(2, 0, 100.0)
    books = database(case)
    wrong = {line["entry"] for line in case.answer["lines"]}
    rows = books.execute("SELECT entry, party, amount_minor FROM entries WHERE kind = 'sale'")
    days = year("01-01", case), iso(case.engagement.company.last_day)
    services = dict(
        books.execute(
            "SELECT party, sum(amount_minor) FROM entries WHERE kind = 'service' GROUP BY 1"
        )
    )
    by_party = {}
    for entry, party, amount in rows:
        by_party.setdefault(party, []).append((entry, amount))
    with case.start() as episode:
        for party, sales in by_party.items():
            theirs = ask(episode, confirm(party, *days))["replies"][0]["invoiced_minor"]
            ours = sum(amount for _, amount in sales) + services.get(party, 0)
            assert (theirs == ours) == wrong.isdisjoint(entry for entry, _ in sales)


def test_a_count_is_near_the_books_quantity(episode):
    books = database(miniature())
    site, item, booked, handled = books.execute(
        "SELECT site, item, o.quantity + sum(iif(kind IN ('issue', 'scrap'), -1, 1) * e.quantity), "
        "sum(e.quantity) FROM opening_stock o JOIN entries e USING (site, item) WHERE dated <= ? "
        "GROUP BY 1, 2 ORDER BY 4 DESC",
        [year("12-31")],
    ).fetchone()
    (reply,) = ask(episode, {"procedure": "count", "site": site, "item": item})["replies"]
    assert 0 < abs(reply["net_kg"] - booked) < handled / 30


def test_a_process_description_is_the_same_whatever_the_faults():
    request = {"procedure": "inspect", "subject": "staffing"}
    with miniature().start() as one, task(4).start() as other:
        assert ask(one, request)["replies"] == ask(other, request)["replies"]


def test_a_traced_delivery_note_shows_no_price(episode):
    (reply,) = ask(episode, {"procedure": "trace", "document": "GR00100"})["replies"]
    assert len(reply["documents"]) + len(reply["cancelled_or_unused"]) == 10
    assert "minor" not in json.dumps(reply)


def test_only_an_episode_runs_the_tools_that_keep_state():
    assert task(1).call("query_books", {"sql": "SELECT 7 AS n"}) == "n\n7\n(1 rows)"
    for name, arguments in [("run_python", {"code": "1"}), ("request_evidence", {"requests": []})]:
        assert "task.start()" in task(1).call(name, arguments)
