"""The draft statements, drawn from the kept books' trial balance."""

from collections.abc import Mapping

from fs_review.audit.world import accounts as to
from fs_review.audit.world.company import Company
from fs_review.sandbox.tables import csv_text


def statements_csv(company: Company, opening: Mapping[str, int], closing: Mapping[str, int]) -> str:
    def line(label: str, *amounts: int) -> list[str]:
        return [label, *map(_dollars, amounts)]

    def section(
        first_digits: str, sign: int, total: str, *years: Mapping[str, int]
    ) -> list[list[str]]:
        chosen = [account for account in to.NAMES if account[0] in first_digits]
        lines = [line(to.NAMES[a], *(sign * year.get(a, 0) for year in years)) for a in chosen]
        return [*lines, line(total, *(sign * sum(y.get(a, 0) for a in chosen) for y in years))]

    profit = -sum(amount for account, amount in closing.items() if account >= to.SALES)
    retained = -opening[to.RETAINED_EARNINGS]
    closed = {**closing, to.RETAINED_EARNINGS: -retained - profit}
    years = closed, opening
    return csv_text(
        [
            [f"Income statement for the year ended December 31 {company.year}"],
            ["USD", company.year],
            *section("4", -1, "Total revenue", closing),
            *section("56", 1, "Total expenses", closing),
            line("Net income", profit),
            [],
            ["Statement of retained earnings"],
            ["USD", company.year],
            line("Opening retained earnings", retained),
            line("Net income", profit),
            line("Closing retained earnings", retained + profit),
            [],
            ["Balance sheet at December 31"],
            ["USD", company.year, company.year - 1],
            *section("1", 1, "Total assets", *years),
            *section("2", -1, "Total liabilities", *years),
            *section("3", -1, "Total equity", *years),
            section("23", -1, "Total liabilities and equity", *years)[-1],
        ]
    )


def _dollars(minor: int) -> str:
    return f"{'-' * (minor < 0)}{abs(minor) // 100}.{abs(minor) % 100:02d}"
