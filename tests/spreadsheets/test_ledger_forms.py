"""A ledger as people save or type it gives the right rows, or a message that names the cause."""

import datetime
import io
import re
import zipfile
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fs_review.core.errors import InputError
from fs_review.readers.ledgers.files import read_file
from fs_review.readers.ledgers.settings import Settings
from fs_review.readers.tables import delimited, open_sheets, sheet, xlsx_package
from tests.spreadsheets.writing import write_csv, write_xlsx

HEADER = ["id", "reference", "amount", "currency"]
TOP = "id,reference,amount,currency\n"
CLEAN = [["t1", "Zoë-1", "1234.50", "EUR"], ["t2", "r2", "-9.00", "EUR"]]
CLEAN_ROWS = [("t1", "Zoë-1", 123450, "EUR"), ("t2", "r2", -900, "EUR")]


def read(path, **options):
    return read_file(str(path), Settings("ledger", **options))


def rows(path, **options):
    return [tuple(row[:4]) for row in read(path, **options).rows]


def amounts(folder, cells, currency="USD", **options):
    table = [HEADER, *([f"t{n}", f"r{n}", cell, currency] for n, cell in enumerate(cells))]
    return [row[2] for row in rows(write_csv(folder / "a.csv", table), **options)]


@pytest.mark.parametrize(
    ("cell", "currency", "minor"),
    [
        ("50.00-", "USD", -5000),
        ("($30.00)", "USD", -3000),
        ("- $220.00", "USD", -22000),
        (" -110.7 €", "EUR", -11070),
        ("-9,00", "EUR", -900),
        ("11'373.94", "CHF", 1137394),
        ("1500", "JPY", 1500),
        ("1,250", "JPY", 1250),
        ("0.125", "KWD", 125),
        ("1\u00a0234,5", "EUR", 123450),
        ("1.234.567", "EUR", 123456700),
        ("12,34,567.80", "INR", 123456780),
        ("−4.20", "USD", -420),
        ("$ (4.20)", "CAD", -420),
        ("4.20 DR", "USD", -420),
        ("USD 4.20", "USD", 420),
        ("12,-", "EUR", 1200),
        (".91", "USD", 91),
        ("1.25E+2", "USD", 12500),
        ("19.990000000000002", "USD", 1999),
        ("１２.５０", "USD", 1250),
        ("-", "USD", 0),
    ],
)
def test_written_amounts(tmp_path, cell, currency, minor):
    assert amounts(tmp_path, [cell], currency) == [minor]


@pytest.mark.parametrize("cell", ["3.000", "25,000"])
def test_an_ambiguous_column_asks(tmp_path, cell):
    with pytest.raises(InputError, match=r"a\.csv, line 3, column C \(amount\).*--ledger-decimal"):
        amounts(tmp_path, ["12", cell])


def test_the_column_or_the_option_decides(tmp_path):
    assert amounts(tmp_path, ["3.000", "1,50"]) == [300000, 150]
    assert amounts(tmp_path, ["3.000", "1.50"]) == [300, 150]
    assert amounts(tmp_path, ["25,000"], decimal="point") == [2500000]
    assert amounts(tmp_path, ["25,000"], decimal="comma") == [2500]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1.50", "2,50"], "line 3.*another decimal mark than '1.50' on line 2"),
        (["1.50", "2.505"], "line 3.*not a whole number of minor units"),
        (["1.50", ""], "line 3.*has no amount"),
        (["#REF!"], "spreadsheet error #REF!"),
        (["NaN"], "not a number"),
        (["1,23,4.5"], "not a number"),
        (["(5.00"], "not a number"),
        (["5%"], "not a number"),
        (["12²"], "not a number"),
        (["€5.00"], "not in the row's currency"),
        (["9" * 19], "limit of 18 digits"),
    ],
)
def test_bad_amounts_stop(tmp_path, cells, message):
    with pytest.raises(InputError, match=message):
        amounts(tmp_path, cells)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    values=st.lists(st.integers(-(10**13), 10**13), min_size=1, max_size=12),
    marks=st.sampled_from([".", ",", ".,", ",.", ", ", ".'", ",\u202f"]),
    negative=st.sampled_from(["-{}", "({})", "{}-", "−{}", "{} DR", "- {}"]),
    sign=st.sampled_from(["{}", "${}", "{} USD", "US$ {}"]),
)
def test_any_written_amount_reads_back(tmp_path_factory, values, marks, negative, sign):
    def written(value):
        text = f"{Decimal(abs(value)).scaleb(-2):,.2f}"
        text = sign.format(text.translate({ord("."): marks[0], ord(","): marks[1:]}))
        return negative.format(text) if value < 0 else text

    assert amounts(tmp_path_factory.getbasetemp(), list(map(written, values))) == values


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_separators_and_encodings(tmp_path, separator, encoding):
    table = [["Acme, Inc."], [], HEADER, *CLEAN]
    path = write_csv(tmp_path / "a.csv", table, separator=separator, encoding=encoding)
    assert rows(path) == CLEAN_ROWS


@pytest.mark.parametrize(
    ("reference", "encoding"),
    [("Оплата заказа клиента", "cp1251"), ("ご注文のお支払い表", "cp932")],
)
def test_other_scripts(saved, reference, encoding):
    assert rows(saved(f"{TOP}t1,{reference},1.00,USD\n".encode(encoding)))[0][1] == reference


@pytest.mark.parametrize(
    "text",
    [
        "id,reference,amount,currency\rt1,Zoë-1,1234.50,EUR\rt2,r2,-9,eur",
        'sep=;\nID ;Reference;Amount;CURRENCY;\nt1;Zoë-1;1.234,50;€;\n;;;;\nt2;r2;-9;"EUR" ;\n',
        'id, reference, amount, currency\nt1, Zoe\u0308-1, "1,234.50", EUR\nt2, r2 , -9, EUR\n',
        "Amount (EUR),Ref,Transaction ID\n1234.5,Zoë-1,t1\n-9,r2,t2\n",
        "id,reference,debit,credit,currency\nt1,Zoë-1,-,1234.50,EUR\nt2,r2,9.00,-,EUR\n",
        "id,reference,debit,credit,currency\nt1,Zoë-1,,1234.50,EUR\nt2,r2,-9.00,,EUR\n",
        "id,reference,amount,dr/cr,currency\nt1,Zoë-1,1234.50,CR,EUR\nt2,r2,9,DR,EUR\n",
        "id,reference,amount,type,currency\nt1,Zoë-1,1234.50,Credit,EUR\nt2,r2,9,Debit,EUR\n",
        "id,reference,amount_minor,currency\nt1,Zoë-1,123450,EUR\nt2,r2,-900,EUR\n",
        'id,reference,amount,note\n="t1",Zoë-1,€1234.50,"two\nlines"\nt2,r2,-€9,\n',
    ],
)
def test_typed_forms(saved, text):
    assert rows(saved(text)) == CLEAN_ROWS


def test_titles_and_footers_are_listed(saved):
    text = (
        f"Sales ledger\nCurrency,EUR\n\n{TOP}t1,Zoë-1,1234.50,EUR\n{TOP}t2,r2,-9,EUR\n"
        "Total,,1300.00,EUR\nPrinted by Accounts\n"
    )
    file = read(saved(text))
    assert [(row.id, row.line) for row in file.rows] == [("t1", 5), ("t2", 7)]
    assert [entry.line for entry in file.skipped] == [1, 2, 6, 8, 9]
    assert file.doubts == [(8, "it states 1300.00, but the rows sum to 1,225.50 EUR")]


def test_a_row_that_only_looks_like_a_total_is_kept(saved):
    text = "name,id,reference,amount,currency\nTotal,t1,r1,1,USD\nTotal Fuel,t2,,2,USD\n"
    assert [row[0] for row in rows(saved(text))] == ["t1", "t2"]


def test_every_line_of_a_long_file_is_a_row_or_listed(saved):
    lines = [
        "Subtotal,,5.00,USD" if n % 701 == 0 else f"t{n},{'' if n % 97 == 0 else n},{n}.25,USD"
        for n in range(1, 3000)
    ]
    file = read(saved(TOP + "\n".join(lines)))
    assert [entry.line for entry in file.skipped] == [702, 1403, 2104, 2805]
    assert [row.amount for row in file.rows] == [100 * n + 25 for n in range(1, 3000) if n % 701]


def test_ids_stay_text(saved):
    path = saved(f"{TOP}000123,92598318.0,1,USD\n12E45678,1e5,1,USD\n")
    assert [row[:2] for row in rows(path)] == [("000123", "92598318.0"), ("12E45678", "1e5")]


def test_identical_rows_are_both_kept(saved):
    assert len(rows(saved(TOP + "t1,r1,5.00,USD\n" * 2))) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{TOP}2.19E+26,r1,1,USD\n", "line 2, column A.*destroyed"),
        (TOP, "no rows of data"),
        (f"{TOP}Total,,0,\n", "no rows of data"),
        ("", "is empty"),
        (f"{TOP}t1,r1,1,USD\nt2", "line 3.*has no amount"),
        (f"{TOP}t1,r1,1,USD\nt2,r2,1,\n", "line 3, column D.*not a currency code"),
        (f"{TOP}t1,r1,1,234.50,USD\n", "'1,234.50' looks like one number"),
        ("id,reference,currency,amount,x\nt1,r1,USD,12,50,\n", "'12,50' looks like one number"),
        ("id,reference,currency,amount,\nt1,r1,USD,12,50\n", "'12,50' looks like one number"),
        (f"{TOP}t1,Smith, J,1,USD\n", "line 2 has 5 cells"),
        (f'{TOP}t1,"r1,1,USD\nt2,r2,1,USD\n', "line 2: a quote is never closed"),
        (f'{TOP}t1,",1,USD\nt2,",2,USD\n', "line 2, column B: a stray quote"),
        ("id,reference,amount\nt1,r1,$5\n", "which currency.*--ledger-currency"),
        ("id,order id,invoice,amount,currency\nt1,a,b,1,USD\n", "--ledger-reference"),
        ("id,reference,value,currency\nt1,r1,1,USD\n", "--ledger-amount"),
        ("id,reference,amount,amount,currency\nt1,r1,1,2,USD\n", "could be column C.*or D"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "an .xls workbook"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\x01\x02", "neither CSV"),
        (b"PK\x03\x04cut short", "damaged workbook"),
        (b"\xef\xbb\xbfid\n\xff", "line 2: not utf-8 text.*--ledger-encoding"),
    ],
)
def test_unreadable_files_name_the_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(content))


def test_workbook_numbers_have_no_locale_and_no_point_zero(tmp_path):
    table = [HEADER, [92598318, 2444.1, 3.125, "KWD"], [7, "r", 0.1 + 0.2, "EUR"]]
    table.append([8, "s", "1.000,50", "EUR"])
    assert rows(write_xlsx(tmp_path / "a.xlsx", {"Read me": [["Notes"]], "Data": table})) == [
        ("92598318", "2444.1", 3125, "KWD"),
        ("7", "r", 30, "EUR"),
        ("8", "s", 100050, "EUR"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([4555568860022701, "r", 1, "USD"], "row 2, column A.*destroyed"),
        (["t", datetime.date(2025, 1, 2), 1, "USD"], "column B.*into the date"),
        (["t", "#N/A", 1, "USD"], "column B.*spreadsheet error #N/A"),
        (["t", "r", "=1+1", "USD"], "column C.*formula has no saved value"),
    ],
)
def test_faulty_workbook_cells(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        read(write_xlsx(tmp_path / "a.xlsx", {"Data": [HEADER, row]}))


def test_two_sheets_of_amounts_need_the_option(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"May": [HEADER, CLEAN[0]], "June": [HEADER, CLEAN[1]]})
    with pytest.raises(InputError, match="--ledger-sheet"):
        read(path)
    assert rows(path, sheet="june") == CLEAN_ROWS[1:]


def test_a_workbook_that_unzips_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("fs_review.readers.tables.xlsx_package.LARGEST_UNZIPPED", 2**20)
    path = write_xlsx(tmp_path / "a.xlsx", {"Data": [HEADER, *CLEAN]})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr("xl/media/padding", bytes(2**21))
    with pytest.raises(InputError, match="unzips to more than the limit"):
        open_sheets(path)


@pytest.mark.parametrize("address", ["XFD1048576", "AO999999", "F2000001", "Z1538462"])
def test_one_far_cell_is_refused_before_its_rectangle_is_made(saved, address):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(HEADER)
    workbook.active["F2"] = 1
    workbook.save(content)
    # openpyxl itself stops at Excel's last row.
    path = saved(b"", "a.xlsx")
    with zipfile.ZipFile(content) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'"F2"', f'"{address}"'.encode()))
    with pytest.raises(InputError, match=f"reaches {address}, past the limit"):
        read(path)


def test_the_largest_sheet_that_goes_unmeasured_is_within_the_limits():
    far = [
        bool(xlsx_package._FAR.search(b' r="%s"' % at)) for at in (b"Z1499999", b"Z1500000", b"AA1")
    ]
    assert far == [False, True, True]
    assert min(sheet.MOST_ROWS, sheet.MOST_CELLS // 26) >= 1_499_999


def test_limits_on_size_and_lines(saved, monkeypatch):
    path = saved(TOP + "t,r,1,USD\n" * 20)
    monkeypatch.setattr(delimited, "MOST_ROWS", 10)
    with pytest.raises(InputError, match=re.escape("limit of 10 lines")):
        read(path)
    with open(path, "wb") as file:
        file.truncate(2**29 + 1)
    with pytest.raises(InputError, match="limit of 512 MiB"):
        read(path)


def test_a_plain_file_skips_declined_payments(saved):
    file = read(saved(f"{TOP[:-1]},status\nt1,a,1.00,USD,paid\nt2,b,2.00,USD,Declined\n"))
    assert [row.id for row in file.rows] == ["t1"]
    assert [(x.line, x.reason) for x in file.skipped] == [
        (3, "moved no money (status is Declined)")
    ]


@pytest.mark.parametrize(("last", "count"), [("3.50,USD", 2), ("3.50,", 2), ("3.51,USD", 3)])
def test_a_last_row_with_no_label_is_a_total_only_if_it_is_the_sum(saved, last, count):
    file = read(saved(f"{TOP}t1,a,1.00,USD\nt2,b,2.50,USD\n,,{last}\n"))
    assert (len(file.rows), len(file.skipped)) == (count, 3 - count)


def test_a_dated_opening_balance_is_skipped(saved):
    text = (
        "Date,Details,Reference,Paid out,Paid in,Balance,Currency\n"
        "01/01/2024,Opening balance,,,,500.00,USD\n02/01/2024,Al,a,,100.00,600.00,USD\n"
    )
    assert rows(saved(text)) == [("", "a", 10000, "USD")]


def test_a_total_column_is_the_amount_only_where_there_is_no_other(saved):
    assert rows(saved("Invoice #,Total,Currency\na,1.00,USD\n")) == [("", "a", 100, "USD")]
    assert rows(saved("Ref,Debit,Credit,Total,Currency\na,,1.00,9.00,USD\n"))[0][2] == 100


def test_a_payout_id_is_no_row_id(saved):
    assert rows(saved("Payout ID,Order,Amount,Currency\n9,a,1.00,USD\n"))[0][0] == ""


def test_every_declined_payment_of_a_long_file_is_listed(saved):
    lines = (f"t{n},r{n},1.00,USD,{'paid' if n % 10 else 'failed'}\n" for n in range(1200))
    file = read(saved(f"{TOP[:-1]},status\n{''.join(lines)}"))
    assert [row.line for row in file.rows] == [n + 2 for n in range(1200) if n % 10]
    assert [entry.line for entry in file.skipped] == list(range(2, 1202, 10))
