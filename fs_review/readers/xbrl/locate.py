"""Find the primary statements among a filing's tables.

Notes are tagged as blocks of text and the statements are not, so the statements are the tables of
facts that stand outside every block. Their concepts say which is which.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from fs_review.core.errors import InputError
from fs_review.readers.engine.labels import STATEMENTS, Kind
from fs_review.readers.xbrl import concepts
from fs_review.readers.xbrl.document import Element
from fs_review.readers.xbrl.facts import NUMBER_TAG, Fact, FactIndex, table_of
from fs_review.readers.xbrl.grid import MOST_ROWS, Grid, printed_text, read_grid
from fs_review.tieout.model import Period

_TITLE = re.compile(
    r"\b(balance sheets?|statements? of\b.*\b(income|operations|earnings|loss|cash flows?|equity"
    r"|position|condition|investment|deficit|capital)|(income|cash flows?|equity) statements?)\b",
    re.IGNORECASE,
)
_UNITS = re.compile(r"\b(thousands|millions|billions)\b", re.IGNORECASE)
_LONGEST_TITLE = 160
_BLOCKS_ABOVE = 6


@dataclass(slots=True, eq=False)
class Located:
    kind: Kind | None
    title: str
    caption: str
    grid: Grid


def locate_statements(index: FactIndex) -> tuple[list[Located], list[str]]:
    """The statements in printed order, and a note for each other statement that was passed over."""
    tables = [x for x in dict.fromkeys(map(table_of, index.root.iter(NUMBER_TAG))) if x is not None]
    in_notes = [table for table in tables if _in_note(table)]
    found = _joined(_read(table, index) for table in tables if not _in_note(table))
    if not any(located.kind for located in found):
        # A filer may tag the statements as a block too. Then only a title tells them from notes.
        found = _joined(_read(table, index) for table in in_notes)
        found = [each for each in found if each.title and not _of_part(each.grid)]
    if sum(len(located.grid.rows) for located in found) > MOST_ROWS:
        raise InputError(f"its statements have more than the limit of {MOST_ROWS:,} rows")
    chosen = _choose(found)
    if chosen and all(located.kind != "equity" for located in chosen):
        chosen += _equity_in_notes(in_notes, index)
    notes = [
        f"{located.title}: it is not one of the registrant's own primary statements"
        for located in found
        if located.title and located not in chosen
    ]
    for located in chosen:
        located.title = located.title or STATEMENTS[str(located.kind)].capitalize()
    return chosen, notes


def column_period(facts: list[Fact]) -> Period | None:
    """The period that most of a column's flows share, or else the date of most of its balances."""
    periods = [fact.period for fact in facts if fact.period.start]
    periods = periods if 5 * len(periods) > len(facts) else [fact.period for fact in facts]
    return Counter(periods).most_common(1)[0][0] if periods else None


def _joined(tables: Iterable[Located | None]) -> list[Located]:
    found: list[Located] = []
    for located in filter(None, tables):
        if found and _continues(found[-1], located):
            found[-1].grid.rows += located.grid.rows
            found[-1].kind = _kind(found[-1].grid)
        else:
            found.append(located)
    return found


def _in_note(table: Element) -> bool:
    return next(table.iterancestors("{*}nonNumeric", "{*}continuation"), None) is not None


def _read(table: Element, index: FactIndex) -> Located | None:
    grid = read_grid(table, index)
    if len(grid.facts()) < 2:
        return None
    headings = [row.label for row in grid.rows[:3] if not row.amounts]
    above = [*reversed(grid.preamble), *headings, *islice(_text_above(table), _BLOCKS_ABOVE)]
    above = [text for text in above if len(text) <= _LONGEST_TITLE]
    title = next((t for t in above if _TITLE.search(t) and not t.endswith(".")), "")
    caption = next((text for text in above if _UNITS.search(text) and text != title), "")
    grid.rows = [row for row in grid.rows if row.amounts or row.label not in (title, caption)]
    return Located(_kind(grid), title, caption, grid)


def _text_above(table: Element) -> Iterator[str]:
    """Nearest first, as far as the page break or the table of figures before."""
    for level in (table, *table.iterancestors()):
        for block in level.itersiblings(preceding=True):
            if str(block.tag).endswith("}hr") or next(block.iter(NUMBER_TAG), None) is not None:
                return
            lines = [n for n in block.iter("{*}div", "{*}p") if n.find(".//{*}div") is None]
            lines = [n for n in lines if n.find(".//{*}p") is None] or [block]
            yield from filter(None, map(printed_text, reversed(lines)))


def _kind(grid: Grid) -> Kind | None:
    facts = [fact for fact in grid.facts() if fact.unit != "other"]
    moving = {fact.concept for fact in facts if fact.period.start}
    flows = {name for concept in moving for name in concepts.meanings(concept)}
    held = {name for x in facts if not x.period.start for name in concepts.meanings(x.concept)}
    if flows & {*concepts.SECTIONS}:
        return "cash_flow"
    if held & {"total_assets", "total_liabilities_and_equity"} and len(moving) < 3:
        return "balance"
    if moving and "total_equity" in held:
        return "equity"
    if "comprehensive_income" in flows and "trading" not in flows:
        return "comprehensive"
    profit = flows & {*concepts.PROFITS}
    is_trading = "trading" in flows and (profit or "continuing_income" in flows)
    if is_trading or flows & {"basic_eps", "diluted_eps"}:
        return "income"
    if profit and "retained_earnings" in held:
        return "equity"
    return "income" if profit and all(fact.period.start for fact in facts) else None


def _continues(before: Located, after: Located) -> bool:
    """Whether a table is the rest of the one before it, carried over a page."""
    if len(before.grid.headers) != len(after.grid.headers):
        return False
    if _of_part(before.grid) != _of_part(after.grid):
        return False
    if after.kind == "equity" == before.kind and _periods(before.grid) != _periods(after.grid):
        first = next(row for row in after.grid.rows if row.facts())
        return before.grid.headers == after.grid.headers and all(
            fact.period.start for fact in first.facts()
        )
    if _periods(before.grid) != _periods(after.grid):
        return False
    if after.title and not after.title.lower().startswith(before.title.lower()[:60] or "\0"):
        return False
    if before.kind is None:
        return bool(before.title)
    if before.kind == "balance":
        return not any(fact.means("total_liabilities_and_equity") for fact in before.grid.facts())
    return after.kind is None or (after.kind == before.kind != "income")


def _periods(grid: Grid) -> list[Period | None]:
    return [column_period(grid.column_facts(column)) for column in range(len(grid.headers))]


def _of_part(grid: Grid) -> bool:
    """Whether every fact is of one part of the group, such as a second registrant."""
    axes = [{axis for axis, _ in fact.dimensions} for fact in grid.facts()]
    return any(axis not in concepts.COMPONENT_AXES for axis in set.intersection(*axes))


def _choose(found: list[Located]) -> list[Located]:
    chosen = []
    for kind in STATEMENTS:
        same = [located for located in found if located.kind == kind]
        same = [located for located in same if not _of_part(located.grid)] or same
        if kind == "equity":
            chosen += same
        else:
            titled = [located for located in same if located.title] or same
            chosen += titled[:1]
            # Some print the quarter and the year to date as statements of their own.
            for other in titled[1:]:
                seen = [p for c in chosen if c.kind == kind for p in _periods(c.grid)]
                if other.title and not set(_periods(other.grid)) & set(seen):
                    chosen.append(other)
    return [located for located in found if located in chosen]


def _equity_in_notes(tables: list[Element], index: FactIndex) -> Iterator[Located]:
    """The SEC lets the changes in equity be given in a note."""
    holders = {
        fact.table
        for fact in index.meaning("total_equity")
        if any(concepts.component_of(x) == "retained_earnings" for _, x in fact.dimensions)
    }
    for table in tables:
        located = _read(table, index) if table in holders else None
        if located and located.kind == "equity" and not _of_part(located.grid):
            located.title = "Changes in equity, from the notes"
            yield located
