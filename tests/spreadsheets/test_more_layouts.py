"""Layouts that were once misread or left unchecked: each ties out, and shows its planted error."""

import pytest

from fs_review.readers.workbooks.statements import read_spreadsheet
from fs_review.tieout.tie_out import tie_out

BALANCE = """\
Balance sheet
,2024
Cash,1250
Equipment,10435
Total assets,11685
Total liabilities,5140
Share capital,1000
Retained earnings,5545
Total equity,6545
"""
INCOME = "Income statement\n,2024\nSales,9100\nExpenses,7355\nNet income,1745\n"
ROLL = "Opening retained earnings,4100\nNet income,1745\nDividends,300\nClosing balance,5545\n"
UNBALANCED, RETAINED = "unbalanced_balance_sheet", "retained_earnings_mismatch"
CASTING, CASH = "casting_error", "cash_rollforward_error"

# The file, a figure that is in it once, and the check that breaks when that figure is 9 more.
CASES = {
    "signs and brackets in their own cells": (
        "Balance sheet\n,2024,,,2023\nCash,$,1250,,$,900\nAllowance,,(40,),,(30,)\n"
        "Total assets,$,1210,,$,870\nTotal liabilities,,500,,,400\nTotal equity,,710,,,470\n",
        710,
        UNBALANCED,
    ),
    "signs that push their row along": (
        "Balance sheet\n,2024,2023\nCash,$,1250,$,900\nAllowance,(40,),(30,)\n"
        "Total assets,$,1210,$,870\nTotal liabilities,500,400\nTotal equity,710,470\n",
        470,
        UNBALANCED,
    ),
    "statements side by side": (
        "Income statement,,,Balance sheet\n,2024,,,2024\nSales,9100,,Cash,1250\n"
        "Expenses,7355,,Equipment,400\nNet income,1745,,Total assets,1650\n"
        ",,,Total liabilities,640\n,,,Total equity,1010\n",
        7355,
        CASTING,
    ),
    "a total beside the last inner item": (
        "Balance sheet\nCash,,1250\nEquipment,9000\nLess: accumulated depreciation,2100,6900\n"
        "Total assets,,8150\nTotal liabilities,,5140\nTotal equity,,3010\n",
        2100,
        CASTING,
    ),
    "closing stock inside cost of sales": (
        "Income statement\nSales,,9100\nCost of sales\nOpening stock,410\nPurchases,5230\n"
        "Less closing stock,620,5020\nGross profit,,4080\nRent,,1300\nNet profit,,2780\n",
        620,
        CASTING,
    ),
    "sage": (
        "Balance sheet\nFixed assets,7025\nCurrent assets,4660\nCurrent liabilities,2140\n"
        "Current assets less current liabilities,2520\nTotal assets less current liabilities,9545\n"
        "Long term liabilities,3000\nTotal assets less total liabilities,6545\n"
        "Capital & reserves\nShare capital,1000\nReserves,5545\n,6545.00\n",
        "6545.00",
        UNBALANCED,
    ),
    "micro-entity": (
        "Balance sheet\nFixed assets,7025\nCreditors,-480\nTotal net assets (liabilities),6545\n"
        "Capital and reserves,6545.00\n",
        "6545.00",
        UNBALANCED,
    ),
    "three bare totals": (
        "Balance sheet\n,2024\nAssets\nCash,1250\nVan,400\nTotal,1650\nLiabilities\nLoan,600\n"
        "Tax,40\nTotal,640\nEquity\nCapital,100\nReserves,910\nTotal,1010\n",
        1010,
        UNBALANCED,
    ),
    "one bare total": (
        "Balance sheet\nCash,1250\nVan,400\nTotal assets,1650\nLoan,640\nShare capital,1010\n"
        "Total,1650.00\n",
        "1650.00",
        UNBALANCED,
    ),
    "totals above their parts": (
        "Balance sheet\nTotal assets,1650\n  Cash,1250\n  Van,400\nTotal liabilities,640\n"
        "  Loan,610\n  Tax,30\nTotal equity,1010\n  Capital,105\n  Reserves,905\n",
        610,
        CASTING,
    ),
    "credits with a minus": (
        "Balance sheet\nCash,1650\nTotal assets,1650\nLoan,-640\nTotal liabilities,-640\n"
        "Total equity,-1010\n\nIncome statement\nSales,-9100\nExpenses,7355\nNet income,-1745\n",
        1010,
        UNBALANCED,
    ),
    "income and retained earnings together": (
        f"{INCOME}Dividends,300\nRetained profit for the year,1445\nRetained profit b/f,4100\n"
        f"Retained profit c/f,5545\n\n{BALANCE}",
        4100,
        RETAINED,
    ),
    "a charity's net assets": (
        "Statement of activities\n,2024\nTotal revenue,9100\nTotal expenses,7355\n"
        "Change in net assets,1745\nNet assets at beginning,4100\nNet assets at end,5845\n",
        4100,
        "equity_rollforward_error",
    ),
    "an owner's capital": (
        "Statement of owner's equity\n,2024\nJ. Smith Capital January 1,4100\nNet income,1745\n"
        "Withdrawals,300\nJ. Smith Capital December 31,5545\n",
        4100,
        "equity_rollforward_error",
    ),
    "retained earnings under the title equity": (
        f"{BALANCE}\nEquity\n,2024\n{ROLL.replace('retained earnings', 'balance')}",
        4100,
        RETAINED,
    ),
    "a closing balance that does not say so": (
        "Statement of retained earnings\nPrior year retained earnings,4100\nNet income,1745\n"
        "Dividends,300\nRetained earnings,5545\n",
        4100,
        RETAINED,
    ),
    "closing cash that does not say so": (
        "Cash flow\nBeginning cash,750\nOperating activities,910\nInvesting activities,-410\n"
        "Cash,1250\n",
        750,
        CASH,
    ),
    "no titles": (
        f",2024\n{INCOME.split('2024')[1]}{BALANCE.split('2024')[1]}\n{ROLL}",
        4100,
        RETAINED,
    ),
    "outflows listed without brackets": (
        "Cash flow\n,2024\nOpening cash,750\nCash inflows\nCustomers,9100\nTotal inflows,9100\n"
        "Cash outflows\nSuppliers,8300\nDividends,300\nTotal cash outflows,8600\n"
        "Net cash flow,500\nClosing cash,1250\n",
        8600,
        CASH,
    ),
    "investing without brackets": (
        "Cash flow\n,2023,2024\nCash from operations,910,1020\nInvestments in equipment,410,330\n"
        "Cash from investing,410,330\nDividends,-100,-120\nCash from financing,-100,-120\n"
        "Net increase in cash,400,570\nOpening cash,750,1150\nClosing cash,1150,1720\n",
        1020,
        CASH,
    ),
    "key figures above the statement": (
        "Balance sheet\n,2024\nKey figures\nTotal assets,900\nTotal equity,500\nAssets\nCash,450\n"
        "Equipment,450\nTotal assets,900.00\nLiabilities\nLoan,400\nTotal liabilities,400\nEquity\n"
        "Share capital,500\nTotal equity,500\n",
        "900.00",
        UNBALANCED,
    ),
    "key figures below the statement": (
        f"{BALANCE}Summary\nTotal assets,11685\nTotal liabilities,5140\nTotal equity,6545\n",
        10435,
        CASTING,
    ),
    "bare totals above their lines": (
        "Balance sheet\n,2024\nAssets,1900\n  Cash,1200\n  Equipment,700\nLiabilities,800\n"
        "  Payables,230\n  Loan,570\nEquity,1100\n  Share capital,150\n  Retained earnings,950\n",
        570,
        CASTING,
    ),
    "a consolidated column": (
        "Balance sheet\n,Parent,Sub,Eliminations,Consolidated\nCash,310,120,,430\n"
        "Due from Sub,80,,-80,0\nTotal assets,390,120,-80,430\nTotal liabilities,140,80,-80,140\n"
        "Total equity,250,40,,290\n",
        310,
        "cross_casting_error",
    ),
    "variances that are favourable or adverse": (
        "Income statement\n,Actual,Budget,Variance\nSales,1200,1100,100\n"
        "Cost of sales,700,660,(40)\nGross profit,500,440,60\nWages,315,310,(5)\n"
        "Net income,185,130,55\n",
        315,
        CASTING,
    ),
    "shares of revenue with no heading": (
        "Income statement\n,Month,,Year to date,\nSales,8000,100.00,90000,100.00\nExpenses\n"
        "Wages,2010,25.13,24040,26.71\nRent,810,10.13,9050,10.06\n"
        "Total expenses,2820,35.25,33090,36.77\nNet income,5180,64.75,56910,63.23\n",
        9050,
        CASTING,
    ),
    "a charity's funds": (
        "Balance sheet\n,2024\nCash,1450\nCreditors,100\nTotal net assets,1350\n"
        "Restricted funds,390\nUnrestricted funds,960\nTotal charity funds,1350.00\n",
        "1350.00",
        UNBALANCED,
    ),
    "net assets twice": (
        "Statement of assets and liabilities\n,2024\nInvestments,9450\nCash,350\n"
        "Total assets,9800\nTotal liabilities,300\nNet assets,9500\nNet assets consist of\n"
        "Paid-in capital,8000\nDistributable earnings,1500\nNet assets,9500.00\n",
        "9500.00",
        UNBALANCED,
    ),
}


def test_key_figures_that_do_not_balance_are_not_set_aside(saved):
    text = f"{BALANCE}Pro forma\nTotal assets,11775\nTotal liabilities,5140\nTotal equity,6545\n"
    assert tie_out(read_spreadsheet(saved(text))).findings


@pytest.mark.parametrize("name", CASES)
def test_layout_ties_out_and_shows_an_error(saved, name):
    text, figure, kind = CASES[name]
    assert not tie_out(read_spreadsheet(saved(text))).findings
    assert text.count(str(figure)) == 1
    wrong = text.replace(str(figure), str(int(float(figure)) + 9))
    findings = tie_out(read_spreadsheet(saved(wrong))).findings
    assert (kind, 9) in {(finding.kind, finding.difference) for finding in findings}
    assert {finding.difference for finding in findings} == {9}
