import re
from decimal import Decimal

import pytest

import fs_review
from tests.spreadsheets.writing import write_csv, write_xlsx

TOP = "id,reference,amount,currency\n"
LEDGER = f"{TOP}t1,A-1,25.00,USD\nt2,A-1,-10.00,USD\nt3,A-2,7.50,USD\n"

STRIPE = """\
balance_transaction_id,currency,gross,fee,net,reporting_category,source_id,payment_metadata[order]
s1,usd,25,1.03,23.97,charge,ch_a,A-1
s2,usd,-10,0,-10,refund,re_a,A-1
s3,usd,7.5,0.52,6.98,charge,ch_b,A-2
s4,usd,-20.95,0,-20.95,payout,po_a,
"""
STRIPE_PAYMENTS = """\
id,Amount,Amount Refunded,Currency,Captured,Status,order (metadata)
s1,25.00,10.00,usd,true,Paid,A-1
s2,7.50,0.00,usd,false,Failed,A-2
s3,7.50,0.00,usd,true,Paid,A-2
"""
ADYEN = """\
Psp Reference,Merchant Reference,Type,Gross Currency,Gross Debit (GC),Gross Credit (GC),\
Net Currency,Net Debit (NC),Net Credit (NC)
s1,A-1,Settled,USD,,25,USD,,24.1
s1,A-1,Refunded,USD,10,,USD,10,
s3,A-2,Settled,USD,,7.5,USD,,7.2
,,MerchantPayout,,,,USD,21.3,
"""
PAYPAL = """\
Datum;Zeitzone;Typ;Status;Währung;Brutto;Gebühr;Transaktionscode;Rechnungsnummer
03.03.2025;CET;Website-Zahlung;Abgeschlossen;USD;25,00;-0,90;s1;A-1
04.03.2025;CET;Rückzahlung;Abgeschlossen;USD;-10,00;0,00;s2;A-1
04.03.2025;CET;Allgemeine Währungsumrechnung;Abgeschlossen;USD;-14,10;0,00;s5;A-1
05.03.2025;CET;Website-Zahlung;Abgeschlossen;USD;7,50;-0,40;s3;A-2
"""
PAYPAL_SETTLEMENT = """\
RH,2025/03/06
CH,Transaction ID,Invoice ID,Transaction Event Code,Transaction Debit or Credit,\
Gross Transaction Amount,Gross Transaction Currency
SB,s1,A-1,T0006,CR,2500,USD
SB,s5,A-1,T0200,DR,2410,USD
SB,s2,A-1,T1107,DR,1000,USD
SB,s3,A-2,T0006,CR,750,USD
SC,4
"""


@pytest.mark.parametrize("export", [STRIPE, STRIPE_PAYMENTS, ADYEN, PAYPAL, PAYPAL_SETTLEMENT])
def test_processors_need_no_options(run, saved, export):
    result = run("reconcile", saved(LEDGER, "l.csv"), saved(export), "--json")
    assert result.status == 0
    assert result.json["totals"] == [
        {"currency": "USD", "expected_minor": 2250, "settled_minor": 2250}
    ]
    assert result.json["rows"][2]["settlement_id"] == "s3"


def test_an_unclear_reference_asks_and_the_option_settles_it(run, saved):
    ledger, export = saved(f"{TOP}t1,B-9,25.00,USD\n", "l.csv"), saved(STRIPE)
    refused = run("reconcile", ledger, export)
    assert refused.status == 2
    assert "--settlement-reference" in refused.err and "payment_metadata[order]" in refused.err
    named = run("reconcile", ledger, export, "--settlement-reference", "source_id")
    assert named.status == 1 and "No reference is in both files" in named.out


def test_options_name_other_columns(run, saved):
    bank = saved("Nr;Zweck;Aus;Ein\n1;A-1;;25,00\n2;A-1;10,00;\n3;A-2;;7,50\n")
    columns = {"id": "A", "reference": "zweck", "debit": "Aus", "credit": "Ein", "currency": "usd"}
    options = [f"--settlement-{role}={name}" for role, name in columns.items()]
    result = run("reconcile", saved(LEDGER, "l.csv"), bank, "--json", *options)
    assert [row["settlement_id"] for row in result.json["rows"]] == ["1", "2", "3"]


def test_the_summary_cites_lines(run, examples):
    result = run("reconcile", examples / "ledger.csv", examples / "settlements.csv")
    assert result.status == 1
    assert (
        "ORD-58222: ledger line 5 (L-2004) 2,315.40 USD;"
        " settlement line 5 (S-7704) 2,351.40 USD; 36.00 over"
    ) in result.out
    assert result.out.endswith("Matched 8 of 12 ledger rows. 6 exceptions.\n")


def test_the_bridge_foots_and_holds_every_row(run, saved, examples):
    ledger = saved((examples / "ledger.csv").read_bytes() + b"L-3,,,,payout,-4000.00,USD\n")
    out = run("reconcile", ledger, examples / "settlements.csv").out
    counts = [0, 0]
    for block in re.findall(r"Bridge, \w+\n(.*?)\n\n", out, re.DOTALL):
        header, *lines = block.split("\n")
        ends = [header.index(name) + len(name) for name in ("ledger rows", "settlement rows")]
        running = None
        for line in lines:
            amount, is_step = Decimal(line.split()[-1].replace(",", "")), line.startswith("    ")
            assert is_step or running in (None, amount), line
            running = running + amount if is_step else amount
            if is_step or line.startswith("  Settled"):
                for side, end in enumerate(ends):
                    counts[side] += int(line[end - 5 : end].strip() or 0)
    assert counts == [13, 16]


def test_json_keeps_skipped_lines_in_sight(run, saved):
    result = run("reconcile", saved(f"My ledger\n{LEDGER}", "l.csv"), saved(STRIPE), "--json")
    assert "Skipped line 1" in result.err and "not matched: 1" in result.err


def test_a_long_report_is_one_json_object(run, saved):
    path = saved(TOP + "".join(f"t{n},r{n},1,USD\n" for n in range(2_500)))
    assert len(run("reconcile", path, path, "--json").json["rows"]) == 2_500


def test_any_id_stays_text_in_the_json(run, saved):
    path = saved(f'{TOP}"é"", \\",A,5,USD\n')
    (row,) = run("reconcile", path, path, "--json").json["rows"]
    assert row["transaction_id"] == row["settlement_id"] == 'é", \\'


@pytest.mark.parametrize("quote", ["", '"'])
def test_an_endless_cell_is_refused_with_its_line(run, saved, quote):
    path = saved(f"{LEDGER}t4,{quote}{'x' * 200_000}{quote},5,USD\n")
    assert "line 5: a cell is longer than 131,072" in run("reconcile", path, path).err


def test_repeated_ids_are_told_apart(run, saved):
    result = run(
        "reconcile",
        saved(f"{TOP}t1,A,5,USD\n", "l.csv"),
        saved(TOP + "s1,A,5,USD\n" * 2),
        "--json",
    )
    assert result.json["exceptions"][0]["settlement_ids"] == ["s1", "s1#2"]


def test_types_that_one_side_alone_knows_keep_no_rows_apart(run, saved):
    top = "id,reference,amount,currency,type\n"
    ledger = saved(f"{top}t1,A,5,USD,web shop\nt2,B,6,USD,sale\n", "l.csv")
    bank = saved(f"{top}s1,A,5,USD,payment\ns2,B,6,USD,transfer\ns3,,-11,USD,transfer\n")
    assert run("reconcile", ledger, bank).status == 0


def test_near_references_are_shown_but_not_joined(run, saved):
    ledger, settled = saved(f"{TOP}t1,000123,5,USD\n", "l.csv"), saved(f"{TOP}s1,123,5,USD\n")
    result = run("reconcile", ledger, settled)
    assert result.status == 1 and "compare 123 on settlement line 2" in result.out


def test_a_reference_cannot_drive_the_terminal(run, saved):
    ledger = saved(f"{TOP}t1,\x1b[2Jx,5,USD\n", "l.csv")
    assert "\x1b" not in run("reconcile", ledger, saved(LEDGER)).out


@pytest.mark.parametrize("level", [1, 2, 3])
def test_generated_sheets_give_their_own_key(run, tmp_path, level):
    for index in range(8):
        task = fs_review.load_task("spreadsheet-ops", f"test-{level}", index)
        sheets = {sheet.name: [sheet.header, *sheet.rows] for sheet in task.sheets}
        workbook = write_xlsx(tmp_path / "both.xlsx", sheets)
        files = [write_csv(tmp_path / f"{name}.csv", rows) for name, rows in sheets.items()]
        for pair in (files, [workbook, workbook]):
            assert run("reconcile", *pair, "--json").json == task.answer


def test_the_manuals_commands_and_output(run, examples, monkeypatch):
    monkeypatch.chdir(examples.parent)
    manual = (examples.parent / "docs" / "reconcile.md").read_text("utf-8")
    commands, output = re.findall(r"```\w*\n(.*?)```", manual, re.DOTALL)
    summary, report = (run(*command.split()[1:]) for command in commands.splitlines())
    assert output in summary.out and len(report.json["exceptions"]) == 6
