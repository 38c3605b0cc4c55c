"""Statements that tie out, laid out as packages and people do, with the kinds that each allows."""

QUICKBOOKS_ONLINE = """\
Tern Landscaping LLC
Profit and Loss
January - December 2024

,Total
Income,
   4000 Design income,"22,500.00"
   4100 Landscaping Services,"14,775.50"
      4110 Job Materials,"3,120.00"
      4120 Labor,"8,400.25"
   Total 4100 Landscaping Services,"$26,295.75"
   Discounts given,-895.00
   Pest Control Services,"1,100.00"
Total Income,"$49,000.75"
Cost of Goods Sold,
   Cost of Goods Sold,"4,050.00"
Total Cost of Goods Sold,"$4,050.00"
GROSS PROFIT,"$44,950.75"
Expenses,
   Advertising,748.60
   Automobile,113.96
      Fuel,"3,494.10"
   Total Automobile,"$3,608.06"
   Insurance,"2,412.30"
   Rent or Lease,"9,000.00"
   Sales commissions,"1,250.00"
Total Expenses,"$17,018.96"
NET OPERATING INCOME,"$27,931.79"
Other Income,
   Interest Earned,84.12
Total Other Income,$84.12
Other Expenses,
   Miscellaneous,"2,916.00"
Total Other Expenses,"$2,916.00"
NET OTHER INCOME,"$ -2,831.88"
NET INCOME,"$25,099.91"

"Accrual Basis Tuesday, February 4, 2025 09:12 AM GMT-08:00"

Tern Landscaping LLC
Balance Sheet
"As of December 31, 2024"

,Total
ASSETS,
   Current Assets,
      Bank Accounts,
         Checking,"18,201.00"
         Savings,"8,000.00"
      Total Bank Accounts,"$26,201.00"
      Accounts Receivable,
         Accounts Receivable (A/R),"5,281.52"
      Total Accounts Receivable,"$5,281.52"
      Other Current Assets,
         Inventory Asset,596.25
         Undeposited Funds,"2,062.52"
      Total Other Current Assets,"$2,658.77"
   Total Current Assets,"$34,141.29"
   Fixed Assets,
      Truck,
         Original Cost,"13,495.00"
      Total Truck,"$13,495.00"
   Total Fixed Assets,"$13,495.00"
TOTAL ASSETS,"$47,636.29"
LIABILITIES AND EQUITY,
   Liabilities,
      Current Liabilities,
         Accounts Payable,
            Accounts Payable (A/P),"1,602.67"
         Total Accounts Payable,"$1,602.67"
         Credit Cards,
            Mastercard,157.72
         Total Credit Cards,$157.72
      Total Current Liabilities,"$1,760.39"
      Long-Term Liabilities,
         Notes Payable,"12,000.00"
      Total Long-Term Liabilities,"$12,000.00"
   Total Liabilities,"$13,760.39"
   Equity,
      Opening Balance Equity,"5,000.00"
      Owner's Draw,"-3,000.00"
      Retained Earnings,"6,775.99"
      Net Income,"25,099.91"
   Total Equity,"$33,875.90"
TOTAL LIABILITIES AND EQUITY,"$47,636.29"

Tern Landscaping LLC
Statement of Cash Flows
January - December 2024

,Total
OPERATING ACTIVITIES,
   Net Income,"25,099.91"
   Adjustments to reconcile Net Income to Net Cash provided by operations:,
      Accounts Receivable (A/R),"-2,281.52"
      Inventory Asset,-596.25
      Accounts Payable (A/P),602.67
      Mastercard,157.72
   Total Adjustments to reconcile Net Income to Net Cash provided by operations:,"$ -2,117.38"
Net cash provided by operating activities,"$22,982.53"
INVESTING ACTIVITIES,
   Truck:Original Cost,"-13,495.00"
Net cash provided by investing activities,"$ -13,495.00"
FINANCING ACTIVITIES,
   Notes Payable,"12,000.00"
   Owner's Draw,"-3,000.00"
Net cash provided by financing activities,"$9,000.00"
NET CASH INCREASE FOR PERIOD,"$18,487.53"
Cash at beginning of period,"9,775.99"
CASH AT END OF PERIOD,"$28,263.52"
"""

QUICKBOOKS_DESKTOP = """\
,,,,"Dec 31, 24"
ASSETS,,,,
,Current Assets,,,
,,Checking/Savings,,
,,,10100 · Checking,46969.10
,,,10400 · Petty Cash,500.00
,,Total Checking/Savings,,47469.10
,,Accounts Receivable,,
,,,11000 · Accounts Receivable,93007.93
,,Total Accounts Receivable,,93007.93
,Total Current Assets,,,140477.03
,Fixed Assets,,,
,,15000 · Furniture and Equipment,,34326.00
,,17000 · Accumulated Depreciation,,-11044.60
,Total Fixed Assets,,,23281.40
TOTAL ASSETS,,,,163758.43
LIABILITIES & EQUITY,,,,
,Liabilities,,,
,,20000 · Accounts Payable,,26636.92
,,24000 · Payroll Liabilities,,5404.45
,Total Liabilities,,,32041.37
,Equity,,,
,,30100 · Capital Stock,,500.00
,,32000 · Retained Earnings,,61756.76
,,Net Income,,69460.30
,Total Equity,,,131717.06
TOTAL LIABILITIES & EQUITY,,,,163758.43
"""

XERO = """\
Profit and Loss
Kea Joinery Ltd
For the year ended 31 March 2025

Account,2025,2024

Trading Income
Interest Income,97.05,61.20
Sales,"291,390.40","240,115.00"
Total Trading Income,"291,487.45","240,176.20"

Cost of Sales
Purchases,"117,630.00","99,204.10"
Total Cost of Sales,"117,630.00","99,204.10"

Gross Profit,"173,857.45","140,972.10"

Other Income
Grant,"5,000.00",-
Total Other Income,"5,000.00",-

Operating Expenses
Bank Fees,330.00,315.00
Freight & Courier,(9.09),115.20
Wages and Salaries,"122,400.00","108,000.00"
Total Operating Expenses,"122,720.91","108,430.20"

Net Profit,"56,136.54","32,541.90"

Balance Sheet
Kea Joinery Ltd
As at 31 March 2025

,Account,31 Mar 2025,31 Mar 2024

Assets
,Bank
,Business Bank Account,"61,760.54","19,104.00"
,Total Bank,"61,760.54","19,104.00"
,Current Assets
,Accounts Receivable,"29,194.00","21,510.00"
,Total Current Assets,"29,194.00","21,510.00"
,Fixed Assets
,Office Equipment,"9,923.00","4,823.00"
,Less Accumulated Depreciation on Office Equipment,(825.00),(825.00)
,Total Fixed Assets,"9,098.00","3,998.00"
Total Assets,,"100,052.54","44,612.00"

Liabilities
,Current Liabilities
,Accounts Payable,"8,386.10","9,082.10"
,GST,"2,988.00","2,988.00"
,Total Current Liabilities,"11,374.10","12,070.10"
Total Liabilities,,"11,374.10","12,070.10"

,Net Assets,"88,678.44","32,541.90"

Equity
,Current Year Earnings,"56,136.54","32,541.90"
,Retained Earnings,"32,541.90",-
Total Equity,,"88,678.44","32,541.90"

Statement of Cash Flows
Kea Joinery Ltd
For the year ended 31 March 2025

Account,2025

Operating Activities
Receipts from customers,"288,803.45"
Payments to suppliers and employees,"(241,046.91)"
Net Cash Flows from Operating Activities,"47,756.54"

Investing Activities
"Payment for property, plant and equipment","(5,100.00)"
Net Cash Flows from Investing Activities,"(5,100.00)"

Net Cash Flows,"42,656.54"

Cash and Cash Equivalents
Cash and cash equivalents at beginning of period,"19,104.00"
Net change in cash for period,"42,656.54"
Cash and cash equivalents at end of period,"61,760.54"
"""

ANALYST_MODEL = """\
Corvid Instruments
($ in millions)
,FY23A,FY24A,FY25E
Income Statement
Revenue,412.6,455.1,501.3
  % growth,n/a,10.3%,10.2%
COGS,(201.4),(219.9),(240.2)
Gross Profit,211.2,235.2,261.1
  Gross margin,51.2%,51.7%,52.1%
SG&A,(120.3),(128.8),(139.0)
EBITDA,90.9,106.4,122.1
D&A,(18.2),(20.4),(22.7)
EBIT,72.7,86.0,99.4
Interest,(6.1),(5.5),(4.9)
EBT,66.6,80.5,94.5
Taxes,(16.7),(20.1),(23.6)
Net Income,49.9,60.4,70.9

Balance Sheet
Cash,38.0,61.3,93.5
Accounts Receivable,55.2,60.9,67.1
Inventory,41.7,45.5,49.7
Total Current Assets,134.9,167.7,210.3
PP&E,160.3,166.9,173.2
Total Assets,295.2,334.6,383.5

Accounts Payable,33.1,36.1,39.5
Debt,110.0,98.0,86.0
Total Liabilities,143.1,134.1,125.5
Common Stock,40.0,40.0,40.0
Retained Earnings,112.1,160.5,218.0
Total Shareholders' Equity,152.1,200.5,258.0
Total Liabilities & Equity,295.2,334.6,383.5
Balance check,0.0,0.0,0.0

Cash Flow Statement
Net Income,49.9,60.4,70.9
D&A,18.2,20.4,22.7
(Increase)/decrease in receivables,(4.0),(5.7),(6.2)
(Increase)/decrease in inventory,(2.9),(3.8),(4.2)
Increase/(decrease) in payables,2.2,3.0,3.4
Cash from Operations,63.4,74.3,86.6
Capex,(25.0),(27.0),(29.0)
Cash from Investing,(25.0),(27.0),(29.0)
Debt repayment,(12.0),(12.0),(12.0)
Dividends,(10.0),(12.0),(13.4)
Cash from Financing,(22.0),(24.0),(25.4)
Beginning Cash,21.6,38.0,61.3
Net Change in Cash,16.4,23.3,32.2
Ending Cash,38.0,61.3,93.5
Free cash flow,38.4,47.3,57.6
"""

UK_ACCOUNTS = """\
Withern Pottery Limited
Profit and Loss Account
for the year ended 30 June 2025
,Notes,2025,2024
,,£,£
Turnover,2,"842,310","790,455"
Cost of sales,,"(501,224)","(476,980)"
Gross profit,,"341,086","313,475"
Distribution costs,,"(61,370)","(58,112)"
Administrative expenses,,"(188,905)","(180,240)"
Operating profit,3,"90,811","75,123"
Interest payable and similar expenses,,"(4,210)","(5,015)"
Profit before taxation,,"86,601","70,108"
Tax on profit,5,"(19,870)","(14,322)"
Profit for the financial year,,"66,731","55,786"

Balance Sheet as at 30 June 2025
,Notes,,2025,,2024
,,£,£,£,£
Fixed assets
Tangible assets,6,,"210,480",,"198,300"
Current assets
Stocks,,"74,115",,"69,020",
Debtors,7,"98,640",,"88,175",
Cash at bank and in hand,,"52,906",,"31,544",
,,"225,661",,"188,739",
Creditors: amounts falling due within one year,8,"(112,730)",,"(98,359)",
Net current assets,,,"112,931",,"90,380"
Total assets less current liabilities,,,"323,411",,"288,680"
Creditors: amounts falling due after more than one year,9,,"(48,000)",,"(60,000)"
Net assets,,,"275,411",,"228,680"
Capital and reserves
Called up share capital,,,"1,000",,"1,000"
Profit and loss account,,,"274,411",,"227,680"
Shareholders' funds,,,"275,411",,"228,680"

Statement of Changes in Equity
,Share capital,Profit and loss account,Total
,£,£,£
At 1 July 2023,"1,000","186,894","187,894"
Profit for the year,-,"55,786","55,786"
Dividends,-,"(15,000)","(15,000)"
At 30 June 2024,"1,000","227,680","228,680"
Profit for the year,-,"66,731","66,731"
Dividends,-,"(20,000)","(20,000)"
At 30 June 2025,"1,000","274,411","275,411"
"""

TYPED_BY_HAND = """\
INCOME STATEMENT
sales,"120,000"
cost of goods sold,"70,000"
wages,"20,000"
rent,"6,000"
net income,"24,000"
STATEMENT OF RETAINED EARNINGS
beginning retained earnings,"31,000"
add: net income,"24,000"
less: dividends,"9,000"
ending retained earnings,"46,000"
BALANCE SHEET
cash,"17,000"
equipment,"90,000"
less: accumulated depreciation,"18,000"
total assets,"89,000"
loan,"33,000"
total liabilities,"33,000"
common stock,"10,000"
retained earnings,"46,000"
total equity,"56,000"
CASH FLOW
operating activities,"27,000"
investing activities,"-11,000"
financing activities,"-13,000"
net increase in cash,"3,000"
opening cash,"14,000"
closing cash,"17,000"
"""

SIDE_BY_SIDE = """\
Balance sheet at 31/12/2024
Assets,2024,,Liabilities and equity,2024
Cash,4120,,Accounts payable,2875
Receivables,6390,,Bank loan,7400
Equipment,15200,,Total liabilities,10275
,,,Share capital,5000
,,,Retained earnings,10435
,,,Total equity,15435
Total assets,25710,,Total liabilities and equity,25710
"""

ONE_LIST = """\
statement,line,2024,2023
Balance sheet,Cash,912,640
Balance sheet,Inventory,1405,1322
Balance sheet,Total assets,2317,1962
Balance sheet,Accounts payable,518,470
Balance sheet,Total liabilities,518,470
Balance sheet,Common stock,300,300
Balance sheet,Retained earnings,1499,1192
Balance sheet,Total equity,1799,1492
Income statement,Revenue,5230,4875
Income statement,Expenses,4823,4511
Income statement,Net income,407,364
Retained earnings,Opening balance,1192,928
Retained earnings,Net income,407,364
Retained earnings,Dividends,100,100
Retained earnings,Closing balance,1499,1192
"""

BY_QUARTER = """\
Alder Clinics
Income statement
,Q1 2025,Q2 2025,Q3 2025,Q4 2025,Total,% of revenue
Revenue,81200,84950,79310,90420,335880,100%
Salaries,52100,52900,53400,55050,213450,63.5%
Supplies,9870,10215,9455,11030,40570,12.1%
Total expenses,61970,63115,62855,66080,254020,75.6%
Net income,19230,21835,16455,24340,81860,24.4%
"""

_BALANCE = {"casting_error", "unbalanced_balance_sheet"}
_CASH = {"cash_mismatch", "cash_rollforward_error", "net_income_mismatch"}
_EQUITY = {"retained_earnings_mismatch", "equity_balance_mismatch", "net_income_mismatch"}

LAYOUTS = {
    "quickbooks online": (QUICKBOOKS_ONLINE, _BALANCE | _CASH),
    "quickbooks desktop": (QUICKBOOKS_DESKTOP, _BALANCE),
    "xero": (XERO, _BALANCE | _CASH),
    "analyst model": (
        ANALYST_MODEL,
        _BALANCE
        | _CASH
        | {"working_capital_mismatch", "depreciation_mismatch", "opening_balance_mismatch"},
    ),
    "uk accounts": (
        UK_ACCOUNTS,
        _BALANCE | _EQUITY | {"cross_casting_error", "equity_rollforward_error"},
    ),
    "typed by hand": (TYPED_BY_HAND, _BALANCE | _CASH | _EQUITY),
    "side by side": (SIDE_BY_SIDE, _BALANCE),
    "one list": (ONE_LIST, _BALANCE | _EQUITY | {"opening_balance_mismatch"}),
    "by quarter": (BY_QUARTER, {"casting_error", "cross_casting_error"}),
}
