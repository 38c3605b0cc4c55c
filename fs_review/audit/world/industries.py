"""Businesses that buy materials by weight and make goods to order."""

from typing import NamedTuple


class Industry(NamedTuple):
    name: str
    # The last word of the company's name.
    trade: str
    materials: tuple[str, ...]
    products: tuple[str, ...]
    machines: tuple[str, ...]
    # The last word of its customers' names.
    buyers: tuple[str, ...]
    # What it services at its customers' premises.
    equipment: str
    # Volume from January to December, as a digit each.
    seasons: str


def _industry(name: str, trade: str, *lists: str, equipment: str, seasons: str) -> Industry:
    materials, products, machines, buyers = (tuple(each.split(", ")) for each in lists)
    return Industry(name, trade, materials, products, machines, buyers, equipment, seasons)


INDUSTRIES = (
    _industry(
        "coffee roasting",
        "Roasters",
        "Washed arabica, Natural arabica, Robusta, Decaffeinated green coffee, Barrier film",
        "Espresso blend, Filter blend, Single-origin roast, Decaffeinated roast, Cold-brew grind",
        "Drum roaster, Grinder, Bagging line",
        "Cafes, Hotels, Grocers, Catering",
        equipment="brewing equipment",
        seasons="776655567899",
    ),
    _industry(
        "industrial coatings",
        "Coatings",
        "Epoxy resin, Acrylic resin, Titanium dioxide, Zinc dust, Hardener, Pigment paste",
        "Epoxy primer, Floor coating, Marine enamel, Powder coat, Clear topcoat",
        "Disperser, Bead mill, Filling line",
        "Shipyard, Contractors, Steelworks, Flooring",
        equipment="spray equipment",
        seasons="556789998765",
    ),
    _industry(
        "plastics compounding",
        "Polymers",
        "Nylon 6, Polycarbonate, Acetal, Flame retardant, Color concentrate, Impact modifier",
        "Glass-filled nylon, Flame-rated blend, Conductive compound, Medical compound",
        "Twin-screw extruder, Pelletizer, Blender",
        "Molding, Components, Appliances, Devices",
        equipment="dosing units",
        seasons="778887568875",
    ),
    _industry(
        "confectionery ingredients",
        "Chocolate",
        "Cocoa mass, Cocoa butter, Milk powder, Hazelnuts, Almonds, Fruit puree",
        "Dark couverture, Milk couverture, Praline paste, Ganache filling, Baking drops",
        "Conche, Refiner, Tempering line",
        "Bakeries, Patisserie, Creamery, Desserts",
        equipment="tempering machines",
        seasons="688654568998",
    ),
    _industry(
        "non-ferrous casting",
        "Foundry",
        "Copper cathode, Bronze ingot, Brass ingot, Aluminum ingot, Zinc alloy, Master alloy",
        "Pump housings, Valve bodies, Bearing blanks, Impellers, Marine fittings",
        "Induction furnace, Molding line, Shot blaster",
        "Pumps, Valves, Marine, Engineering",
        equipment="casting patterns",
        seasons="788888668875",
    ),
    _industry(
        "yarn spinning",
        "Yarns",
        "Merino top, Combed cotton, Viscose staple, Flax sliver, Reactive dye",
        "Worsted yarn, Cotton yarn, Linen blend, Sock yarn, Upholstery yarn",
        "Ring frame, Carding machine, Dye vessel",
        "Knitwear, Weavers, Hosiery, Textiles",
        equipment="yarn feeders",
        seasons="678998567765",
    ),
)

TRANSFER_INDUSTRIES = (
    _industry(
        "spice blending",
        "Spices",
        "Black pepper, Paprika, Cumin seed, Dried garlic, Turmeric, Oregano",
        "Sausage seasoning, Curry blend, Snack dusting, Barbecue rub, Brine mix",
        "Ribbon blender, Pin mill, Steam sterilizer",
        "Meats, Snacks, Kitchens, Sauces",
        equipment="seasoning applicators",
        seasons="567899877886",
    ),
    _industry(
        "rubber mixing",
        "Elastomers",
        "Nitrile rubber, Silicone gum, Chloroprene, Precipitated silica, Curing agent",
        "Seal compound, Hose compound, Roller covering, Cable sheathing",
        "Internal mixer, Two-roll mill, Calender",
        "Seals, Hoses, Cables, Rollers",
        equipment="curing presses",
        seasons="788877678865",
    ),
    _industry(
        "soap and cosmetic bases",
        "Soapworks",
        "Shea butter, Coconut oil, Glycerin, Beeswax, Surfactant, Fragrance base",
        "Soap noodles, Lotion base, Shampoo base, Balm base, Scrub base",
        "Mixing vessel, Plodder, Homogenizer",
        "Skincare, Spas, Toiletries, Apothecary",
        equipment="filling pumps",
        seasons="556666789996",
    ),
)
