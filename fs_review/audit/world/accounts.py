"""The chart of accounts."""

BANK = "1000"
RECEIVABLES = "1100"
INVENTORY = "1200"
DEPOT = "1250"
MACHINERY = "1500"
ACCUMULATED_DEPRECIATION = "1550"
PAYABLES = "2000"
ACCRUED_PURCHASES = "2100"
WAGES_PAYABLE = "2200"
ACCRUED_BONUSES = "2250"
SALES_TAX = "2300"
DEFERRED_REVENUE = "2400"
CAPITAL = "3000"
RETAINED_EARNINGS = "3100"
SALES = "4000"
SERVICE_REVENUE = "4100"
MATERIALS = "5000"
PRICE_VARIANCE = "5100"
STOCK_LOSSES = "5200"
WAGES = "6000"
OVERHEADS = "6100"
REPAIRS = "6200"
DEPRECIATION = "6300"
BANK_CHARGES = "6400"

NAMES = {
    BANK: "Cash at bank",
    RECEIVABLES: "Trade receivables",
    INVENTORY: "Inventory at sites",
    DEPOT: "Inventory at the depot",
    MACHINERY: "Machinery at cost",
    ACCUMULATED_DEPRECIATION: "Accumulated depreciation",
    PAYABLES: "Trade payables",
    ACCRUED_PURCHASES: "Accrued purchases",
    WAGES_PAYABLE: "Wages payable",
    ACCRUED_BONUSES: "Accrued bonuses",
    SALES_TAX: "Sales tax payable",
    DEFERRED_REVENUE: "Deferred revenue",
    CAPITAL: "Members' capital",
    RETAINED_EARNINGS: "Retained earnings",
    SALES: "Sales of goods",
    SERVICE_REVENUE: "Service revenue",
    MATERIALS: "Materials used",
    PRICE_VARIANCE: "Purchase price variance",
    STOCK_LOSSES: "Stock losses and gains",
    WAGES: "Wages and bonuses",
    OVERHEADS: "Overheads",
    REPAIRS: "Repairs",
    DEPRECIATION: "Depreciation",
    BANK_CHARGES: "Bank charges",
}
