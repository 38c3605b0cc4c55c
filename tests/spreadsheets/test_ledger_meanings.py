"""Columns and rows that change what the money means. Files are written with | between lines."""

import openpyxl
import pytest

from fs_review.readers.ledgers import words
from fs_review.reconcile.books import ACCOUNT_EVENTS
from tests.spreadsheets.writing import write_xlsx

TOP = "reference,amount,currency"
SALES = f"{TOP}|A1,100.00,USD|A2,30.00,USD"
STRIPE = "balance_transaction_id,description,gross,currency,reporting_category"
HISTORY = "id,Type,Source,Amount,Fee,Net,Currency,Available On (UTC),Description"
ADYEN = (
    "Psp Reference,Merchant Reference,Modification Reference,Type,Gross Currency,"
    "Gross Debit (GC),Gross Credit (GC)"
)
PAYPAL = "TimeZone,Transaction ID,Invoice Number,Gross,Currency,Type,Status"


@pytest.fixture
def outcome(run, saved):
    """The first words of the exceptions' types, "doubt" for other money, or a refusal's text."""

    def of(ledger, settlements, *options):
        paths = (
            saved(text.replace("|", "\n"), f"{n}.csv")
            for n, text in enumerate([ledger, settlements])
        )
        result = run("reconcile", *paths, "--json", *options)
        if result.status == 2:
            return result.err
        found = [each["type"].split("_")[0] for each in result.json["exceptions"]]
        found += ["doubt"] * result.err.count("Not accounted for")
        assert result.status == bool(found)
        return " ".join(found)

    return of


def with_column(name, first, second):
    return f"{TOP},{name}|A1,100.00,USD,{first}|A2,30.00,USD,{second}"


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (("Payment Status", "Succeeded", "requires_capture"), "missing"),
        (("Result", "approved", "Timed out"), "missing"),
        (("Transfer State", "COMPLETED", "BOUNCED"), "missing"),
        (("Statut", "Payé", "Annulé"), "missing"),
        (("Captured", "TRUE", "FALSE"), "missing"),
        (("Is Void", "no", "yes"), "missing"),
        (("Type", "sale", "Pre-Auth"), "missing"),
        (("Type", "sale", "failed payment"), "missing"),
        (("Type", "ACH", "Debit"), "amount"),
        (("Direction", "IN", "OUT"), "amount"),
        (("Af Bij", "Bij", "Af"), "amount"),
        (("", "C", "D"), "amount"),
        (("Sign", "+", "-"), "amount"),
        (("Notes", "-", "-"), ""),
        (("Status", "Paid", "Refunded"), "doubt"),
        (("State", "OK", "TX"), ""),
        (("Payout Status", "paid", "pending"), ""),
        (("Card Funding", "credit", "debit"), ""),
        (("Paid", "2025-03-01", "2025-03-02"), ""),
        (("Type", "visa", "amex"), ""),
        (("Status Description", "Approved", "Declined"), "missing"),
        (("Response", "APPROVED", "DECLINED"), "missing"),
        (("Statut du paiement", "Payé", "Refusé"), "missing"),
        (("Status Date", "2025-03-01", "2025-03-02"), ""),
        (("Voided At", "", "2025-03-02"), "missing"),
        (("Type", "ACH Credit", "ACH Return"), "missing orphan"),
        (("Type", "Visa", "Refund - Visa"), "missing orphan"),
        (("Action", "Sale", "Refund"), "missing orphan"),
        (("Typ", "Zahlung", "Rückerstattung"), "missing orphan"),
        (("Action", "View", "View"), ""),
        (("Kind,Action", "sale,View", "sale,View"), ""),
        (("Amount Captured", "100.00", "20.00"), "amount"),
        (("Total Refunded", "0.00", "20.00"), "orphan"),
        (("Chargeback Amount", "0.00", "30.00"), "doubt"),
        (("Disputed Amount,Dispute Status", ",", "30.00,lost"), "doubt"),
        (("Disputed Amount,Dispute Status", ",", "30.00,won"), ""),
        (("Type,Amount Refunded", "sale,0", "sale,20"), "doubt"),
    ],
)
def test_a_column_that_changes_what_a_row_means(outcome, column, expected):
    assert outcome(SALES, with_column(*column)) == expected


@pytest.mark.parametrize(
    ("name", "usual"), [("Status", "paid"), ("State", "COMPLETED"), ("Type", "charge")]
)
def test_a_value_that_is_not_understood_is_never_a_match(outcome, name, usual):
    file = with_column(name, usual, "On Ice")
    assert f"line 3, column D ({name}): 'On Ice' is not understood" in outcome(SALES, file)
    assert outcome(SALES, file, "--settlement-count", "on ice") == ""
    assert outcome(SALES, file, "--settlement-skip", "on ice") == "missing"


@pytest.mark.parametrize(
    ("name", "rows", "stands"),
    [
        ("status", "30,USD,posted|A2,-30,USD,returned", False),
        ("status", "-30.00,USD,reversed|A2,30,USD,completed", False),
        ("type", "30,USD,sale|A2,30,USD,void", False),
        ("type", "30,USD,sale|A2,-30,USD,void", False),
        ("type", "30,USD,sale|A2,30,USD,void|A2,30,USD,sale", True),
        ("type", "30,USD,authorization|A2,30,USD,void|A2,30,USD,sale", True),
        ("status", "30,USD,voided|A2,30,USD,paid", True),
        ("status", "30,USD,paid|A2,-30,USD,failed", True),
        ("type,status", "30,USD,sale,paid|A2,-30,USD,refund,cancelled", True),
    ],
)
def test_a_payment_that_is_taken_back_matches_nothing(outcome, name, rows, stands):
    usual = name.replace("type", "sale").replace("status", "paid")
    file = f"{TOP},{name}|A1,100,USD,{usual}|A2,{rows}"
    assert outcome(SALES, file) == ("" if stands else "missing")
    assert outcome(file, SALES) == ("" if stands else "orphan")


@pytest.mark.parametrize(
    ("name", "usual", "back"), [("status", "paid", "returned"), ("type", "sale", "void")]
)
def test_money_that_is_partly_taken_back_is_a_row(outcome, name, usual, back):
    file = f"{with_column(name, usual, usual)}|A2,-10.00,USD,{back}"
    assert outcome(file, file) == outcome(f"{SALES}|A2,-10.00,USD", file) == ""
    assert outcome(SALES, file) and outcome(file, SALES) == "missing"


def test_a_customers_final_balance_is_a_payment(outcome):
    dated = f"{with_column('Date', '1/3/25', '1/3/25')}|Final balance,70.00,USD,2/3/25"
    assert outcome(SALES, dated) == "orphan"


def test_options_name_the_status_and_the_sign(outcome):
    assert outcome(SALES, with_column("x", "paid", "failed"), "--settlement-status=x") == "missing"
    assert "neither DR nor CR" in outcome(SALES, with_column("x", "C", "?!"), "--settlement-sign=x")
    assert "spreadsheet error" in outcome(SALES, with_column("Type", "web", "#REF!"))
    assert "'✗' is not understood" in outcome(SALES, with_column("Status", "-", "✗"))
    assert "'#N/A' is not understood" in outcome(SALES, with_column("Status", "paid", "#N/A"))


def test_a_ledger_expects_what_is_pending_and_not_what_is_cancelled(outcome):
    assert outcome(with_column("Status", "paid", "pending"), SALES) == ""
    assert outcome(with_column("Status", "paid", "cancelled"), SALES) == "orphan"


@pytest.mark.parametrize(
    ("ledger", "settlements", "expected"),
    [
        ("A,5,USD,transfer", "A,5,USD,charge", ""),
        ("A,5,USD,fee", "A,5,USD,charge", ""),
        ("A,5,USD,sale", "A,5,USD,transfer", ""),
        ("A,5,USD,sale", "A,5,USD,charge|B,7,USD,transfer", "orphan"),
        ("A,5,USD,sale", "A,5,USD,reserve release", "missing"),
        ("A,5,USD,web|P,-5,USD,payout", "A,5,USD,charge|P,-4,USD,payout", "amount"),
        ("A,5,USD,|P,-5,USD,", "A,5,USD,charge|P,-5,USD,payout|A,-1,USD,fee", ""),
        ("A,5,USD,|A,-2,USD,", "A,5,USD,charge|A,-2,USD,reserve", "missing"),
        ("A,5,USD,sale|,-5,USD,payout", "A,5,USD,charge", "missing"),
        ("A,5,USD,sale|,-5,USD,payout", "A,5,USD,charge|,-4,USD,payout", "missing"),
        ("A,5,USD,sale|,-5,USD,transfer", "A,5,USD,charge|,-5,USD,payout|,-1,USD,payout", ""),
        ("A,5,USD,sale|,-3,USD,fee", "A,5,USD,charge|,-1,USD,fee|,-2,USD,fee", ""),
        ("A,5,USD,sale|A,-5,USD,chargeback", "A,5,USD,charge|A,5,USD,dispute", ""),
        ("A,-2,USD,|B,3,USD,", "A,-2,USD,refund|B,3,USD,refund", "missing orphan"),
        ("A,-2,USD,refund|A,-2,USD,refund", "A,-2,USD,refund|A,2,USD,refund", "missing orphan"),
        ("A,-5,USD,|A,2,USD,", "A,-5,USD,purchase|A,2,USD,refund", ""),
        ("A,5,USD,sale", "A,2,USD,capture|A,3,USD,capture", ""),
        ("A,5,USD,sale", "A,5,USD,capture|A,5,USD,capture", "duplicate"),
        ("A,6,USD,sale", "A,2,USD,instalment|A,2,USD,instalment", "amount"),
    ],
)
def test_types(outcome, ledger, settlements, expected):
    assert outcome(f"{TOP},type|{ledger}", f"{TOP},type|{settlements}") == expected


@pytest.mark.parametrize(
    ("ledger", "settlements", "expected"),
    [
        (
            "A,8,USD|A,-1,USD",
            f"{STRIPE}|1,A,10,usd,charge|2,A,-1,usd,refund|3,A,-2,usd,partial_capture_reversal",
            "",
        ),
        (
            "A,8,USD|A,-1,USD",
            f"{STRIPE}|1,A,8,usd,charge|2,REFUND FOR CHARGE (A),-1,usd,refund",
            "",
        ),
        ("A,8,USD", f"{STRIPE}|1,A,8,usd,charge|2,A,-8,usd,charge_failure", "orphan"),
        ("A,8,USD", f"{STRIPE}|1,A,8,usd,charge|2,B,-1,usd,novelty", "orphan"),
        (
            "A,8,USD",
            f"{HISTORY}|1,charge,A,8,0,8,usd,,|2,adjustment,du_1,-8,0,-8,usd,,Chargeback for A",
            "unrecorded",
        ),
        ("A,8,USD", f"{HISTORY}|1,charge,A,8,0,8,usd,,|2,adjustment,du_1,-8,0,-8,usd,,", "orphan"),
        ("A,8,USD", f"{ADYEN}|p,A,m1,Settled,USD,,4|p,A,m2,Settled,USD,,4", ""),
        ("A,8,USD", f"{ADYEN}|p,A,m1,Settled,USD,,8|q,A,m2,Settled,USD,,8", "duplicate"),
        ("A,8,USD", f"{ADYEN}|p,A,m1,Settled,USD,,8|p,A,m1,Settled,USD,,8", "duplicate"),
        ("A,8,USD", f"{PAYPAL}|,1,A,8,USD,Website Payment,Pending", "missing"),
        ("A,8,USD", f"{PAYPAL}|,1,A,8,USD,General Authorization,Completed", "missing"),
        ("A,8,EUR", f"{TOP},Original Amount,Original Currency|A,9,USD,8,EUR", ""),
        ("A,7,EUR", f"{TOP},Original Amount,Original Currency|A,9,USD,8,EUR", "amount"),
        ("A,9,EUR", "Reference,Amount (EUR),Currency|A,9,USD", ""),
    ],
)
def test_processors(outcome, ledger, settlements, expected):
    assert outcome(f"{TOP}|{ledger}", settlements) == expected


def test_an_unknown_type_of_a_processor_is_named(run, saved, outcome):
    assert "'Novelty' is not understood" in outcome(SALES, f"{PAYPAL}|,1,A1,100,USD,Novelty,")
    export = saved(f"{STRIPE}\n1,A1,100,usd,charge\n2,B,1,usd,new_thing", "stripe.csv")
    assert "not known: 'new_thing'" in run("reconcile", saved(f"{TOP}\nA1,100,USD"), export).out


def test_booked_fees_are_matched_with_a_column_of_fees(outcome):
    ledger = f"{TOP},type|A,100,USD,sale|A,-3,USD,fee"
    assert outcome(ledger, f"{TOP},type,fee|A,100,USD,charge,3") == ""
    assert outcome(ledger, f"{TOP},type,fee|A,100,USD,charge,-4") == "amount"


@pytest.mark.parametrize(
    ("code", "minor"), [("ISK", 500), ("UGX", 500), ("MGA", 5), ("JPY", 5), ("KWD", 5000)]
)
def test_stripes_minor_units(outcome, code, minor):
    export = f"{HISTORY}|1,charge,A,{minor},0,0,{code},,"
    assert outcome(f"{TOP}|A,5,{code}", export, "--settlement-units=minor") == ""


def test_every_documented_type_is_known():
    stripe = """
    advance advance_funding anticipation_repayment application_fee application_fee_refund
    climate_order_purchase climate_order_refund connect_collection_transfer connect_reserved_funds
    contribution fee fee_credit_funding financing_paydown financing_paydown_reversal
    financing_payout financing_payout_reversal inbound_transfer inbound_transfer_reversal
    issuing_authorization_hold issuing_authorization_release issuing_dispute
    issuing_dispute_provisional_credit issuing_transaction network_cost obligation_outbound
    obligation_reversal_inbound other_adjustment payment_network_reserve_hold
    payment_network_reserve_release payment_unreconciled payout payout_cancel payout_failure
    payout_minimum_balance_hold payout_minimum_balance_release payout_reversal platform_earning
    platform_earning_refund reserve_hold reserve_release reserve_transaction reserved_funds
    risk_reserved_funds stripe_balance_payment_debit stripe_fee stripe_fx_fee tax tax_fee tax_fund
    topup topup_reversal transfer transfer_cancel transfer_failure transfer_refund
    transfer_reversal unreconciled_customer_funds"""
    adyen = "EpaPaid PaymentCost SettleCost PaidOut PaidOutReversed ReserveAdjustment MerchantPayin"
    paypal = "T0114 T0202 T0303 T0403 T0505 T0600 T0701 T0808 T0905 T1102 T1203 T1400 T1900 T5001"
    for events, names in (
        (words.STRIPE_EVENTS, stripe),
        (words.ADYEN_EVENTS, adyen),
        (words.PAYPAL_CODES, paypal),
    ):
        meant = {name: words.meaning(events, words.squeezed(name)) for name in names.split()}
        assert [name for name, event in meant.items() if event not in ACCOUNT_EVENTS] == []
    assert words.meaning(words.ADYEN_EVENTS, "chargebackreversed") in (
        "chargeback",
        "chargeback_reversal",
    )


@pytest.mark.parametrize(
    "file",
    [
        f"{SALES}|Total,@130.00,USD",
        f"{SALES}|Total: @130.00",
        f"Total,@130.00|{SALES}",
        f"Total settled:,@130.00|{SALES}",
        f"Date,{TOP},Balance|1/3/25,Opening balance,,USD,5.00|1/3/25,A1,100.00,USD,105.00"
        "|2/3/25,A2,30.00,USD,135.00|3/3/25,Closing balance,,USD,@135.00",
        f"Date,{TOP}|1/3/25,Balance brought forward,5.00,USD|1/3/25,A1,100.00,USD"
        "|2/3/25,A2,30.00,USD|3/3/25,Balance carried forward,@135.00,USD",
        f"{TOP}|Total,@130.00,|A1,100.00,USD|A2,30.00,USD",
        f"{TOP}|A1,100.00,USD|Subtotal,100.00,|A2,30.00,USD|Subtotal,@30.00,|Total,130.00,",
        f"{TOP}|Opening balance,5.00,|A1,100.00,USD|A2,30.00,USD|Closing balance,@135.00,",
        f"{TOP}|Balance at end,135.00,|A1,100.00,USD|A2,30.00,USD|Balance at start,@5.00,",
        f"{TOP},status|A1,100.00,USD,paid|A2,30.00,USD,paid|A3,1.00,USD,failed|Total,@131.00,,",
        f"{TOP},type|A1,100.00,USD,|A2,30.00,USD,|,-9.00,EUR,fee|Total,@130.00,USD|Total,-9.00,EUR",
        "reference,debit,credit,currency|A1,,100.00,USD|A2,,30.00,USD|Total,0.00,@130.00,",
        f"{TOP},dr/cr|A1,100.00,USD,CR|A2,30.00,USD,CR|Total,@130.00,,",
        "CH,Transaction ID,Invoice ID,Transaction Event Code,Transaction Debit or Credit,"
        "Gross Transaction Amount,Gross Transaction Currency|SB,1,A1,T0006,CR,10000,USD"
        "|SB,2,A2,T0006,CR,3000,USD|SF,USD,@13000,0,0,0,CR",
    ],
)
def test_a_stated_total_must_be_reached(outcome, file):
    assert outcome(SALES, file.replace("@", "")) == ""
    assert outcome(SALES, file.replace("@", "7")) == "doubt"
    assert outcome(file.replace("@", "7"), file.replace("@", "")) == "doubt"


def test_no_row_with_money_passes_for_a_title_or_a_note(outcome):
    assert outcome(f"A3,5.00,USD|{SALES}", SALES) == "doubt"
    assert outcome(f"{SALES}|Balance payment,5.00,USD", SALES) == "doubt"
    assert outcome(f"{SALES}|Total discount,5.00,USD|Total,1.00,2 rows", SALES) == "doubt doubt"
    assert "has no amount" in outcome(f"{TOP},item|A1,100,USD,Mug|A2,,,Jug", SALES)
    for cell in ("#REF!", "TBD"):
        ledger = f"reference,amount|A1,100.00|Acme Ltd,{cell}"
        assert "line 3, column B" in outcome(ledger, SALES, "--ledger-currency=USD")


def test_rows_on_a_second_sheet_are_not_passed_over(run, saved, tmp_path):
    header, one, two = TOP.split(","), ["A1", 100, "USD"], ["A2", 30, "USD"]
    path, settled = tmp_path / "a.xlsx", saved(f"{TOP}\nA1,100,USD")
    write_xlsx(path, {"Ledger": [header, one], "More": [two]})
    assert "on sheet 'More' looks like data" in run("reconcile", path, settled).out
    write_xlsx(path, {"Ledger": [header, one], "Feb": [["Invoice No", "Paid", "Ccy"], two]})
    assert "'Ledger', 'Feb'" in run("reconcile", path, settled).err
    write_xlsx(path, {"S": [header, one], "Notes": [["Read me"]]})
    assert run("reconcile", path, settled).status == 0
    write_xlsx(path, {"Ledger": [header, one], "Summary": [["Month", "Amount"], ["May", 100]]})
    assert run("reconcile", path, settled).status == 0
    write_xlsx(path, {"Ledger": [header, one], "Bank": [header, one]})
    assert run("reconcile", path, path, "--settlement-sheet=Bank").status == 0
    workbook = openpyxl.load_workbook(path)
    workbook["Bank"].sheet_state = "hidden"
    workbook.save(path)
    assert "'Ledger', 'Bank'" in run("reconcile", path, settled).err


@pytest.mark.parametrize(
    ("code", "shown"), [('"INV-"0000', "INV-0123"), ("00\\-000", "00-123"), ("00", "123")]
)
def test_an_id_is_read_as_its_format_shows_it(run, saved, tmp_path, code, shown):
    path = write_xlsx(tmp_path / "a.xlsx", {"Data": [TOP.split(","), [123, 5, "USD"]]})
    workbook = openpyxl.load_workbook(path)
    workbook.active["A2"].number_format = code
    workbook.save(path)
    assert run("reconcile", path, saved(f"{TOP}\n{shown},5,USD")).status == 0
