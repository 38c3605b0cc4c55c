"""Real processors' and banks' exports, against sums worked out here with the csv module alone."""

import csv
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from fs_review.readers.ledgers.files import read_file
from fs_review.readers.ledgers.settings import Settings

EXPORTS = Path(__file__).parents[3] / "shared" / "exports"
pytestmark = pytest.mark.skipif(not EXPORTS.is_dir(), reason=f"no sample exports in {EXPORTS}")


def point(text):
    return Decimal(text.replace(",", "").replace("$", "") or 0)


def comma(text):
    return Decimal(text.replace(".", "").replace(",", ".") or 0)


def adyen(row):
    side, code = ("Gross", "GC") if row["Psp Reference"] else ("Net", "NC")
    amount = point(row[f"{side} Credit ({code})"]) - point(row[f"{side} Debit ({code})"])
    return row[f"{side} Currency"], amount


def paypal_settlement(row):
    if row["CH"] == "SB":
        sign = 1 if row["Transaction Debit or Credit"] == "CR" else -1
        return row["Gross Transaction Currency"], sign * point(
            row["Gross Transaction Amount"]
        ) / 100
    return None


def french_bank(row):
    return ("EUR", comma(row["Debit"]) + comma(row["Credit"])) if row["Label"] else None


def column(currency, amount, number=point):
    return lambda row: (row[currency].upper(), number(row[amount]))


# Lines above the header, each row's currency and amount, and the options that the file needs.
FILES = {
    "adyen_sdr_batch_multicurrency.csv": (0, adyen, {}),
    "adyen_sdr_chargeback.csv": (0, adyen, {}),
    "paypal_activity_en.csv": (0, column("Currency", "Gross"), {}),
    "paypal_statement_es.csv": (0, column("Divisa", "Bruto", comma), {}),
    "paypal_stl.csv": (1, paypal_settlement, {}),
    "stripe_balance_itemized.csv": (0, column("currency", "gross"), {"reference": ["description"]}),
    "stripe_payments_dashboard.csv": (0, column("currency", "amount"), {"reference": ["id"]}),
    "stripe_payout_itemized.csv": (0, column("currency", "gross"), {"reference": ["source_id"]}),
    "amazonpay_settlement.csv": (
        5,
        column("CurrencyCode", "TransactionAmount"),
        {"reference": ["SellerReferenceId"]},
    ),
    "bank_gls_de.csv": (0, column("Währung", "Betrag", comma), {"reference": ["VWZ1"]}),
    "bank_schwab_us.csv": (
        0,
        lambda row: ("USD", point(row["Deposit"]) - point(row["Withdrawal"])),
        {"reference": ["Description"], "currency": "USD"},
    ),
    "bank_title_rows_decimal_comma.csv": (
        4,
        french_bank,
        {"reference": ["Operation Number"], "currency": "EUR"},
    ),
}


def test_every_export_is_covered():
    assert {path.name for path in EXPORTS.glob("*.csv")} == FILES.keys()


@pytest.mark.parametrize("name", FILES)
def test_row_count_and_signed_totals(name):
    above, read_row, options = FILES[name]
    is_german = name == "bank_gls_de.csv"
    lines = (EXPORTS / name).read_text("latin-1" if is_german else "utf-8-sig").splitlines()
    records = csv.DictReader(lines[above:], delimiter=";" if is_german else ",")
    entries = list(filter(None, map(read_row, records)))
    expected, found = Counter(), Counter()
    for currency, amount in entries:
        expected[currency] += amount * (1 if currency == "JPY" else 100)

    file = read_file(str(EXPORTS / name), Settings("settlement", **options))
    for row in file.rows:
        found[row.currency] += row.amount
    assert len(file.rows) == len(entries) and not file.doubts
    assert dict(found) == dict(expected)
    with_content = sum(bool(line.strip(",")) for line in lines)
    assert len(file.rows) + len(file.skipped) + 1 == with_content
