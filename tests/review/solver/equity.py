"""One view of equity's movements, whichever of the two statements prints them."""

from typing import NamedTuple

from .tables import Row, Table


class EquityYear(NamedTuple):
    year: int
    opening: Row
    movements: Table  # A column for each component of equity.
    closing: Row


def equity_years(report):
    retained, equity = report["retained"], report["equity"]
    for year in retained.columns:
        opening, *movements, closing = (
            row._replace(cells={"retained earnings": row.cells.get(year, 0)})
            for row in retained.rows
        )
        yield EquityYear(year, opening, Table("", ["retained earnings"], movements), closing)
    opening, movements = None, []
    for row in equity.rows:
        if row.name != "balance":
            movements.append(row)
            continue
        if opening:
            yield EquityYear(row.year, opening, Table("", equity.columns, movements), row)
        opening, movements = row, []
