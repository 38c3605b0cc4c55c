"""The kinds of business. Each range is in basis points of revenue unless it says otherwise."""

from dataclasses import dataclass

Range = tuple[int, int]
NONE: Range = (0, 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    name: str
    trades: tuple[str, ...]
    activity: str
    # Yearly revenue in millions, for a listed company.
    size: Range
    growth: Range
    operating_margin: Range
    # (label, weight)
    revenue_lines: tuple[tuple[str, int], ...]
    expense_lines: tuple[tuple[str, int], ...]
    # NONE where expenses are shown by nature, with depreciation on a line of its own.
    cost_of_sales: Range
    receivables: Range
    payables: Range
    fixed_assets: Range
    # (label, weight, useful life in years)
    asset_classes: tuple[tuple[str, int, int], ...]
    segments: tuple[str, ...]
    inventory: Range = NONE
    inventory_classes: tuple[tuple[str, int], ...] = ()
    contract_assets: Range = NONE
    deferred_revenue: Range = NONE
    share_based_pay: Range = (10, 50)
    cash: Range = (400, 1400)
    # Basis points of net operating assets.
    debt: Range = (1500, 4500)
    # A long-term asset peculiar to the business.
    intangible: tuple[str, Range] = ("Goodwill", (300, 1800))
    dividend_percent: int = 85
    loss_making: bool = False


RETAILER = Profile(
    name="retailer",
    trades=("Stores", "Outfitters", "Home Supply", "Markets"),
    activity="sells consumer goods through its own stores and online",
    size=(300, 9000),
    growth=(-400, 900),
    operating_margin=(350, 900),
    revenue_lines=(("Store sales", 78), ("Online sales", 22)),
    expense_lines=(("Store operating expenses", 60), ("Marketing", 13), ("Administration", 27)),
    cost_of_sales=(5600, 7000),
    receivables=(100, 300),
    payables=(600, 1000),
    fixed_assets=(1400, 2800),
    asset_classes=(("Land and buildings", 55, 35), ("Fixtures and equipment", 45, 10)),
    segments=("Grocery", "Home and garden", "Clothing"),
    inventory=(1000, 1900),
    inventory_classes=(("Goods in stores", 60), ("Goods in warehouses", 32), ("In transit", 8)),
    cash=(300, 800),
)
MANUFACTURER = Profile(
    name="manufacturer",
    trades=("Industries", "Engineering", "Components", "Machine Works"),
    activity="designs and makes industrial equipment and spare parts",
    size=(200, 7000),
    growth=(-700, 1200),
    operating_margin=(700, 1600),
    revenue_lines=(("Equipment sales", 72), ("Parts and service", 28)),
    expense_lines=(
        ("Selling and distribution", 42),
        ("Research and development", 20),
        ("General and administrative", 38),
    ),
    cost_of_sales=(5600, 6800),
    receivables=(1200, 1900),
    payables=(700, 1200),
    fixed_assets=(2500, 4800),
    asset_classes=(
        ("Land and buildings", 35, 35),
        ("Plant and machinery", 55, 13),
        ("Vehicles", 10, 7),
    ),
    segments=("Pumps and valves", "Drives", "Controls"),
    inventory=(1100, 2100),
    inventory_classes=(("Raw materials", 36), ("Work in progress", 22), ("Finished goods", 42)),
)
SOFTWARE = Profile(
    name="software",
    trades=("Software", "Systems", "Data", "Analytics"),
    activity="licenses business software by subscription",
    size=(100, 3500),
    growth=(500, 2400),
    operating_margin=(1000, 2700),
    revenue_lines=(("Subscriptions", 80), ("Software sales", 8), ("Professional services", 12)),
    expense_lines=(
        ("Research and development", 35),
        ("Sales and marketing", 46),
        ("General and administrative", 19),
    ),
    cost_of_sales=(1600, 2800),
    receivables=(1500, 2400),
    payables=(200, 450),
    fixed_assets=(600, 1400),
    asset_classes=(("Computer equipment", 60, 5), ("Leasehold improvements", 40, 10)),
    segments=("Americas", "Europe", "Asia Pacific"),
    deferred_revenue=(2200, 4200),
    share_based_pay=(300, 900),
    cash=(3500, 7000),
    debt=(800, 3000),
    intangible=("Goodwill", (1500, 5000)),
    dividend_percent=45,
)
SERVICES = Profile(
    name="services",
    trades=("Consulting", "Advisory", "Partners", "Project Services"),
    activity="provides engineering and management consultancy",
    size=(100, 2500),
    growth=(-300, 1300),
    operating_margin=(700, 1600),
    revenue_lines=(("Consulting fees", 74), ("Managed services", 26)),
    expense_lines=(
        ("Staff costs", 68),
        ("Subcontractors", 15),
        ("Premises and technology", 9),
        ("Other operating expenses", 8),
    ),
    cost_of_sales=NONE,
    receivables=(1400, 2200),
    payables=(300, 600),
    fixed_assets=(400, 1000),
    asset_classes=(("Office equipment", 50, 6), ("Leasehold improvements", 50, 10)),
    segments=("Infrastructure", "Energy", "Public sector"),
    contract_assets=(400, 900),
    deferred_revenue=(200, 600),
    intangible=("Goodwill", (800, 3000)),
)
UTILITY = Profile(
    name="utility",
    trades=("Power", "Energy Networks", "Electric and Gas", "Utilities"),
    activity="generates and distributes electricity and gas under regulated tariffs",
    size=(400, 9000),
    growth=(-200, 600),
    operating_margin=(1700, 2600),
    revenue_lines=(("Electricity", 74), ("Gas", 26)),
    expense_lines=(
        ("Fuel and purchased power", 52),
        ("Operation and maintenance", 37),
        ("Other operating expenses", 11),
    ),
    cost_of_sales=NONE,
    receivables=(900, 1400),
    payables=(700, 1100),
    fixed_assets=(20000, 30000),
    asset_classes=(
        ("Generating plant", 40, 40),
        ("Networks", 52, 50),
        ("General plant", 8, 15),
    ),
    segments=("Generation", "Transmission", "Distribution"),
    inventory=(300, 700),
    inventory_classes=(("Fuel stocks", 45), ("Materials and supplies", 55)),
    cash=(200, 700),
    debt=(4200, 5600),
    intangible=("Regulatory assets", (1500, 3500)),
    dividend_percent=100,
)
HAULIER = Profile(
    name="haulier",
    trades=("Freight", "Logistics", "Transport", "Carriers"),
    activity="moves and stores freight by road and rail",
    size=(150, 5000),
    growth=(-600, 1100),
    operating_margin=(600, 1300),
    revenue_lines=(("Freight", 82), ("Warehousing", 18)),
    expense_lines=(
        ("Wages and benefits", 44),
        ("Fuel", 20),
        ("Purchased transport", 23),
        ("Other operating expenses", 13),
    ),
    cost_of_sales=NONE,
    receivables=(1000, 1500),
    payables=(400, 700),
    fixed_assets=(4000, 7000),
    asset_classes=(("Depots", 28, 35), ("Trucks and trailers", 64, 11), ("Equipment", 8, 8)),
    segments=("Full load", "Part load", "Contract logistics"),
    inventory=(60, 160),
    inventory_classes=(("Spare parts", 70), ("Fuel stocks", 30)),
)
START_UP = Profile(
    name="start-up",
    trades=("Robotics", "Labs", "Sensors", "Medical Devices"),
    activity="is bringing a connected device to market and does not yet make a profit",
    size=(60, 500),
    growth=(2500, 7500),
    operating_margin=(-8000, -2500),
    revenue_lines=(("Devices", 65), ("Subscriptions", 35)),
    expense_lines=(
        ("Research and development", 46),
        ("Sales and marketing", 33),
        ("General and administrative", 21),
    ),
    cost_of_sales=(3800, 6000),
    receivables=(1200, 2200),
    payables=(800, 1500),
    fixed_assets=(1200, 2600),
    asset_classes=(("Laboratory equipment", 60, 7), ("Computer equipment", 40, 4)),
    segments=("North America", "Rest of world"),
    inventory=(900, 1800),
    inventory_classes=(("Components", 55), ("Finished goods", 45)),
    deferred_revenue=(700, 1800),
    share_based_pay=(500, 1400),
    cash=(9000, 18000),
    debt=(600, 2000),
    intangible=("Goodwill", (200, 900)),
    dividend_percent=0,
    loss_making=True,
)
