"""Give a table's totals their terms. A sum that fails needs evidence that it was meant."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import combinations, pairwise, takewhile

from fs_review.readers.engine import labels
from fs_review.readers.engine.fit import Fit, fit, fit_lines, flipped, series
from fs_review.readers.engine.grid import Draft, Entry, Source, Totality
from fs_review.readers.engine.search import LONG_SUM, Sum, best_sums, expects_parts
from fs_review.tieout.model import Line

Terms = list[tuple[int, Line]]

_NAMED = re.compile(
    r"^(sub ?|grand )?total\b|\btotal$|^gross (profit|margin)|^net (current )?(assets|liabilities)$"
    r"|^(net )?cash\b.*\b(operating|investing|financing) activities"
)
_LIKELY = re.compile(
    r"^$|\btotal\b|\bnet\b|\bbefore\b|^operating (income|profit|loss|earnings)|comprehensive"
    r"|\bfrom (continuing )?operations|\bfor the (year|period)|^ebit"
)
_DEDUCTED = re.compile(
    r"\bless\b|\bdeduct|^minus\b|treasury|accumulated (depreciation|amorti|depletion)|allowance"
    r"|unearned|draw(ing)?s?$|dividends$|distributions$|returns|discounts?\b"
    r"|(closing|ending) (stock|inventor)"
)
# An abridged statement shows just the lines that other statements tie to.
_KEY_LINES = ("cash", "retained_earnings", "revenue", "net_income")
_MOST_COLUMNS = 30


def read_labels(draft: Draft) -> None:
    """What any line's label says of its place in a sum. Call it before the statement's rules."""
    headings: dict[str, Entry] = {}
    for entry, below in zip(draft.entries, [*draft.entries[1:], None], strict=True):
        if _NAMED.search(entry.key) or not (entry.key or draft.is_tagged):
            entry.totality = max(entry.totality, Totality.NAMED)
        elif _LIKELY.search(entry.key) or draft.source is Source.DIGEST:
            entry.totality = max(entry.totality, Totality.LIKELY)
        if "discontinued" in entry.key or entry.means("discontinued"):
            # Such a total is often printed without its parts.
            entry.totality = min(entry.totality, Totality.LIKELY)
        entry.may_lower = bool(_DEDUCTED.search(entry.key))
        # "Total Bank Accounts" sums what stands under "Bank Accounts", which may have postings too.
        name = labels.totalled(entry.key)
        if name and name in headings and not draft.is_tagged:
            entry.start = headings.pop(name).place
        elif not entry.line.figures or (below and below.line.indent > entry.line.indent):
            headings[re.sub("^(less|plus|add) ", "", entry.key)] = entry


def infer_sums(draft: Draft) -> None:
    entries = sorted(draft.amounts, key=lambda entry: entry.place)
    below = [*_breakdowns(draft)]
    inside = {part for found in below for part in found.parts}
    for found in below:
        found.total.line.terms = _terms(found)
    sums = below + best_sums(draft, [entry for entry in entries if entry not in inside])
    confirmed = {part for found in sums if found.fit.tied for part in found.parts}
    spare = [x.line for x in entries if x not in confirmed and x.values][-LONG_SUM:]
    unexplained = sum(found.fit.failed and not found.fit.tied for found in sums)
    for found in sums:
        total = found.total
        terms = _terms(found) if draft.is_tagged else _mended(draft, found, spare)
        result = fit_lines(total.line, terms)
        # Where many totals tie nowhere, it is the reading of the table that is wrong.
        is_understood = unexplained <= (max(2, len(sums) / 3) if result.failed == 1 else 1)
        is_meant = total.is_given or _is_meant(draft, found, terms, total in confirmed)
        if not result.failed or (
            is_meant and (result.tied or is_understood or _is_said(draft, total))
        ):
            total.line.terms = terms
            for part in (part for part in found.reversed if len(part.values) == 1):
                draft.note(f"the sign of “{part.name}” in “{total.name}” rests on its one figure")
        elif result.tied:
            total.line.terms = []
            draft.note(
                f"“{total.name}” is not the sum of its lines in {result.failed} of"
                f" {result.failed + result.tied} columns, and may be built another way"
            )
        else:
            total.line.terms = []
            draft.note(f"no lines above “{total.name}” sum to it")
    guessed = {found.total for found in sums}
    for above, entry in pairwise(entries):
        # Straight under another total, a line can be a total only in name.
        is_alone = entry.start is not None or (entry in confirmed and above.line.terms)
        if expects_parts(entry) and entry not in guessed and not is_alone:
            draft.note(f"no lines above “{entry.name}” sum to it")


def _terms(found: Sum) -> Terms:
    return [(sign, part.line) for sign, part in zip(found.signs, found.parts, strict=True)]


def _breakdowns(draft: Draft) -> Iterator[Sum]:
    """Totals that stand above their indented parts, as a parent account does."""
    headed = {entry.start for entry in draft.entries}
    amounts = set(draft.amounts)
    for at, total in enumerate(draft.entries):
        if total not in amounts or total.formula or total.means("balance"):
            continue
        is_standard = total.start == total.place
        if total.place in headed and not (total.is_total or is_standard):
            continue
        following = (draft.entries[below] for below in range(at + 1, len(draft.entries)))
        depth = total.line.indent
        under = [*takewhile(lambda x, depth=depth: x.line.indent > depth, following)]  # type: ignore[misc]
        parts = [x for x in under if x in amounts and x.line.indent <= under[0].line.indent]
        # Data vendors print an outline, with every total above its parts.
        is_outline = draft.source is Source.DIGEST or is_standard
        for count in [len(parts)] if is_outline else range(2, min(len(parts), LONG_SUM) + 1):
            run = tuple(parts[:count])
            # Cost, less depreciation, then the net amount would fit this shape too.
            if not run or (not is_outline and any(x.may_lower or x.is_total for x in run)):
                break
            found = fit_lines(total.line, [(1, part.line) for part in run])
            digits = 3 if draft.is_tagged else 2
            if is_outline or (found.tied >= found.failed and found.digits >= digits + found.failed):
                yield Sum(total, run, (1,) * count, found, 0)
                break


def _mended(draft: Draft, found: Sum, spare: list[Line]) -> Terms:
    """A gap that one line explains in several columns is the table's layout, and no slip."""
    total, terms = found.total, _terms(found)
    failed = fit_lines(total.line, terms).failed
    is_copy = draft.source is not Source.TYPED
    if total.is_given or failed < 2 - is_copy or len(terms) > LONG_SUM:
        return terms
    own = {total.line, *(part for _, part in terms)}
    others = [line for line in spare if line not in own and not line.terms]
    options = [[*terms, (sign, line)] for line in others for sign in (1, -1)]
    options += [[*terms, (1, one), (1, two)] for one, two in combinations(others[-6:], 2)]
    for at, (sign, part) in enumerate(terms):
        options.append([*terms[:at], (-sign, part), *terms[at + 1 :]])
        if is_copy or (failed > 2 and not total.formula) or total.start is None:
            options.append(terms[:at] + terms[at + 1 :])
    best = min(filter(None, options), key=lambda option: fit_lines(total.line, option).failed)
    after = fit_lines(total.line, best)
    return best if after.tied and failed - after.failed >= 2 - is_copy else terms


def _is_said(draft: Draft, total: Entry) -> bool:
    return draft.is_tagged or bool(total.formula)


def _is_meant(draft: Draft, found: Sum, terms: Terms, is_confirmed: bool) -> bool:
    """Whether a sum that fails somewhere is surely wrong there, and not just misread."""
    total, (tied, failed, digits, _) = found.total, fit_lines(found.total.line, terms)
    is_roll, is_named = total.means("balance"), total.start is not None
    subtracts, is_single = draft.kind in ("income", "comprehensive"), len(draft.table.columns) == 1
    if draft.is_tagged:
        is_sure = tied or is_roll or total.totality is Totality.CERTAIN
        return bool(is_sure or ((failed == 1 or not subtracts) if is_confirmed else is_single))
    # Copies have faults of their own. A lone one, in a sum that ties elsewhere, is the file's.
    if draft.source is Source.DIGEST:
        # Vendors fit back years loosely to their own lines, so only the latest periods count.
        ends = [column.period.end if column.period else date.min for column in draft.table.columns]
        recent = sorted(range(len(ends)), key=ends.__getitem__, reverse=True)
        latest, before = (fit_lines(total.line, terms, at) for at in (recent[:1], recent[1:5]))
        is_slip = latest.failed > before.failed and before.tied >= (1 if total.is_total else 3)
        return draft.kind == "balance" and is_slip
    if draft.source is Source.RENDERED:
        return draft.kind != "equity" and failed == 1 and digits > (2 if total.totality else 7)
    # A forecast may give a total and only some of its lines.
    has_holes = any(not all(part.figures) for _, part in terms) and len(draft.table.columns) > 3
    has_holes &= all(column.period for column in draft.table.columns)
    if failed > (1 if has_holes else 2) and not (is_roll and not has_holes and tied >= failed):
        return bool(total.formula) and not tied and not has_holes
    if tied:
        is_likely = is_named or is_confirmed or total.totality > Totality.UNKNOWN
        return is_likely or bool(total.formula) or tied > 2 * failed
    if total.formula:
        return True
    if all(part.means(*_KEY_LINES) or part.is_result for part in found.parts) or is_roll:
        is_plain = total.is_total and not total.line.role and not found.parts[0].is_result
        return len(terms) > 1 if is_roll else is_plain
    if failed == 1:
        return is_single or is_named or is_confirmed
    rests = (terms[:at] + terms[at + 1 :] for at in range(min(len(terms), LONG_SUM)))
    omits_a_row = any(rest and not fit_lines(total.line, rest).failed for rest in rests)
    return is_named and (omits_a_row or (draft.kind == "balance" and bool(total.line.role)))


def infer_cross_casts(draft: Draft) -> None:
    """Set `terms` on each total column."""
    table, amounts, totals = draft.table, draft.money_columns, draft.total_columns
    lines = [entry.line for entry in draft.amounts]
    summed_down = {part for line in lines for _, part in line.terms}
    for line in lines if totals and summed_down and not draft.is_tagged else ():
        # A line that is in no sum, such as a ratio, need not add across.
        line.monetary = bool(line.terms or line.role) or line in summed_down
    lines = [line for line in lines if line.monetary]
    columns = {index: series(line.figures[index] for line in lines) for index in amounts}
    summed: set[int] = set()
    # A total printed to the left of its parts may take in a subtotal, so it waits for that.
    for total in sorted(totals, key=lambda index: (index == amounts[0], index)):
        left = [index for index in amounts if index < total and index not in summed]
        right = [index for index in amounts if index > total and index not in summed]
        # Where a subtotal is blank in some rows, the total has to sum the columns behind it.
        behind = [index for index in amounts if index < total and index not in totals]
        runs = _runs(left[-_MOST_COLUMNS:], right[:_MOST_COLUMNS])
        best: tuple[Fit, list[tuple[int, int]]] = Fit(0, 0, 0, 0), []
        for parts in [*runs, *_runs(behind[-_MOST_COLUMNS:], [])[:2]]:
            for signs, _ in flipped((1,) * len(parts), range(1, len(parts)), 1):
                found = fit(columns[total], [columns[index] for index in parts], signs)
                if found.tied > best[0].tied:
                    best = found, list(zip(signs, parts, strict=True))
                if not found.failed:
                    break
            if best[0].tied == sum(bool(term and term[0]) for term in columns[total]):
                break
        found, terms = best
        if found.tied > found.failed and not (found.failed and draft.source is Source.RENDERED):
            table.columns[total].terms = terms
            summed.update(index for _, index in terms)
        else:
            draft.note(f"no columns add across to “{table.columns[total].label}” in every row")


def _runs(left: list[int], right: list[int]) -> list[list[int]]:
    """Longest first. A run may pass over one column, such as a memo of comprehensive income."""
    runs = [left[start:] for start in range(len(left))]
    runs += [right[:end] for end in range(len(right), 0, -1)]
    whole = [run for run in (left, right) if len(run) > 2]
    return runs + [run[:gap] + run[gap + 1 :] for run in whole for gap in range(len(run))]
