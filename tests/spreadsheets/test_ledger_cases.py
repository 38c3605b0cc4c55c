"""Small invented files, each of which was once misread, with their right results."""

from pathlib import Path

import pytest

MISSING, AMOUNT, ORPHAN = "missing_settlement", "amount_mismatch", "orphan_settlement"


@pytest.fixture(autouse=True)
def beside_the_files(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "ledger_cases")


def pair(name):
    return f"{name}_ledger.csv {name}.csv"


@pytest.mark.parametrize(
    ("arguments", "exceptions"),
    [
        (pair("paypal_denied"), {"L2": MISSING}),
        (pair("reverted") + " --settlement-reference Description", {"L2": MISSING, "L3": MISSING}),
        (pair("cancelled"), {"L2": MISSING}),
        (pair("status_words"), {f"L{number}": MISSING for number in range(1, 14)}),
        (pair("authorization"), {"L2": MISSING}),
        (pair("shopify_tx") + " --settlement-reference Name", {"L2": MISSING, "L3": MISSING}),
        (pair("dccode_hides"), {"L2": AMOUNT}),
        (pair("dccode"), {}),
        (pair("dccode") + " --settlement-type debitCreditCode", {}),
        (pair("soll_haben"), {}),
        (pair("orig_currency"), {}),
        ("shopify_orders.csv shopify_payouts.csv", {}),
        (pair("stripe_cats"), {}),
        (pair("stripe_history"), {}),
        (pair("stripe_partial"), {}),
        (pair("stripe_fx"), {}),
        (pair("stripe_dispute_history"), {}),
        (pair("adyen_types"), {}),
        (pair("adyen_instalments"), {}),
        (pair("paypal_codes"), {}),
        (pair("paypal_1207"), {}),
        (pair("paypal_activity"), {}),
        ("transfer_ledger.csv one_charge.csv", {"line-3": MISSING}),
        ("payout_ledger.csv payout_off.csv", {"line-3": AMOUNT}),
        ("two_sales.csv refund_hides.csv", {"line-3": MISSING, "": ORPHAN}),
        ("refund_ledger.csv refund_pos.csv", {}),
        ("huge_date.xlsx one_row.csv", {}),
        ("spill_unused.xlsx one_row.csv", {}),
        ("padded_id.xlsx padded_id.csv", {}),
        (pair("stripe_api") + " --settlement-units minor", {}),
        (pair("adyen_clp"), {}),
    ],
)
def test_exceptions(run, arguments, exceptions):
    result = run("reconcile", *arguments.split(), "--json")
    found = [("".join(each["ledger_ids"]), each["type"]) for each in result.json["exceptions"]]
    assert found == list(exceptions.items())
    assert result.json["rows"] and result.status == bool(exceptions)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("two_sales.csv total_off.csv", 1, "line 4: it states 630.00, but the rows sum to 130.00"),
        ("two_sales.csv total_off.csv --json", 1, "it states 630.00"),
        ("two_sheets.xlsx two_sales.csv", 2, "the sheets 'Ledger', 'Ledger (2)'"),
        ("no_addresses.xlsx one_row.csv", 2, "row 2, column B (debit): it holds the spreadsheet"),
    ],
)
def test_money_that_is_not_accounted_for(run, arguments, status, message):
    result = run("reconcile", *arguments.split())
    assert result.status == status and message in result.out + result.err
    assert "No exceptions" not in result.out
