"""The ways in which real errors are made, and how far each one spreads.

A planter takes a tie and says which figure goes wrong, and by how much. It need not be sure of
the effect: a slip that does not break its tie fairly is thrown away, and another is tried.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from fs_review.review.planting.scene import SUM_KINDS, Edits, Scene, combined
from fs_review.tieout.checks import Tie
from fs_review.tieout.checks.tie import ratio
from fs_review.tieout.model import Figure, Line, Number

# Percentages of the slips that could go that way.
_STAYS_IN_ITS_CELL = 25
_PLUGGED = 70
_FOLLOWED_ON_THE_FACE = 60
_ON_THE_STATED_SIDE = 60
_IN_THE_TOTAL_ITSELF = 25
_UNUSUAL_LINE = 75
_OMITTED = 75

_LOOK_ALIKE_ROLES = (
    "balance.nci",
    "balance.mezzanine",
    "balance.restricted_cash",
    "cash_bridge.other",
    "cash_flow.fx",
    "equity.buyback",
    "equity.cumulative_effect",
)


class Slip(NamedTuple):
    edits: Edits
    cause: str
    # The error lies behind a total of the tie, and reaches it only by being carried.
    must_carry: bool = False
    # The edits are complete, and plausible as they stand.
    finished: bool = False
    # A line whose figures the edits bring to nil, and which is then not printed.
    omits: Line | None = None


class Planter(NamedTuple):
    slip: Callable[[Scene, Tie], Slip | None]
    # The kinds that it can break; every kind if empty.
    kinds: tuple[str, ...]
    # How often it is tried, beside the other planters of a kind.
    weight: int
    # Its kinds are broken in no other way.
    alone: bool = False


def planter(
    *kinds: str, weight: int, alone: bool = False
) -> Callable[[Callable[[Scene, Tie], Slip | None]], Planter]:
    return lambda slip: Planter(slip, kinds, weight, alone)


def make_slip(scene: Scene, tie: Tie, planters: tuple[Planter, ...]) -> Slip | None:
    slip = scene.draws.choice(_by_weight(planters, tie.kind)).slip(scene, tie)
    if slip is None or slip.finished:
        return slip
    edits, spread = _spread(scene, tie, slip)
    return Slip(edits, f"{slip.cause}{spread}.") if scene.is_plausible(edits) else None


@cache
def _by_weight(planters: tuple[Planter, ...], kind: str) -> list[Planter]:
    fitting = [each for each in planters if not each.kinds or kind in each.kinds]
    fitting = [each for each in fitting if each.alone] or fitting
    return [each for each in fitting for _ in range(each.weight)]


def _spread(scene: Scene, tie: Tie, slip: Slip) -> tuple[Edits, str]:
    # Casting a wrong part into its own total would mend the very sum that is to break.
    part_of_sum = tie.kind in SUM_KINDS and tie.subject not in slip.edits
    if part_of_sum or (not slip.must_carry and scene.draws.chance(_STAYS_IN_ITS_CELL)):
        return slip.edits, ""
    if len(slip.edits) == 1 and tie.kind not in SUM_KINDS and not slip.must_carry:
        [(figure, change)] = slip.edits.items()
        if scene.draws.chance(_PLUGGED) and (plugged := scene.plugged(figure, change)):
            return plugged, ', and an "Other" line takes up the difference'
    edits = combined(*(scene.carried(figure, change) for figure, change in slip.edits.items()))
    if (
        tie.kind in SUM_KINDS
        and scene.draws.chance(_FOLLOWED_ON_THE_FACE)
        and (face := _on_face(scene, edits))
    ):
        return combined(edits, face), ", and the balance sheet follows it, with a plug"
    return edits, ", and the totals carry it" if len(edits) > len(slip.edits) else ""


def _on_face(scene: Scene, edits: Edits) -> Edits | None:
    """A wrong closing balance of equity, copied to the balance sheet so that the two agree."""
    for figure, change in edits.items():
        for tie in scene.ties_with[figure]:
            face = tie.counterpart
            if (
                tie.kind == "equity_balance_mismatch"
                and face is not figure
                and not scene.parts(face)
            ):
                return scene.plugged(face, change)
    return None


def _victim(scene: Scene, tie: Tie) -> tuple[Figure, bool]:
    """A figure of the tie, or one that lies behind a total in it; and whether it lies behind."""
    draws = scene.draws
    side = tie.stated if tie.per or draws.chance(_ON_THE_STATED_SIDE) else tie.expected
    figure = draws.choice(side)[1]
    if tie.kind in SUM_KINDS or not scene.parts(figure) or draws.chance(_IN_THE_TOTAL_ITSELF):
        return figure, False
    while parts := scene.parts(figure):
        figure = draws.choice(parts)[1]
    return figure, True


def _last_digit(figure: Figure) -> Number:
    return figure.step or 1


def _digits(figure: Figure) -> int:
    return abs(int(figure.value / figure.step if figure.step not in (0, 1) else figure.value))


def _set_to(figure: Figure, value: Number, cause: str) -> Slip:
    return Slip({figure: value - figure.value}, cause)


@planter(weight=8)
def stale_figure(scene: Scene, tie: Tie) -> Slip:
    figure, behind = _victim(scene, tie)
    size = _digits(figure)
    adjustment = scene.draws.between(size // 100 + 5, size // 7 + 30) * scene.draws.choice((1, -1))
    cause = f"{scene.label(figure)} was not updated after a late adjustment"
    return Slip({figure: adjustment * _last_digit(figure)}, cause, behind)


@planter(weight=6)
def transposed_digits(scene: Scene, tie: Tie) -> Slip | None:
    figure, behind = _victim(scene, tie)
    text = str(_digits(figure))
    if len(text) < 3:
        return None
    at = scene.draws.below(len(text) - 1)
    swapped = int(text[:at] + text[at + 1] + text[at] + text[at + 2 :])
    change = (swapped - int(text)) * _last_digit(figure) * (1 if figure.value > 0 else -1)
    return Slip({figure: change}, f"Two digits of {scene.label(figure)} are transposed", behind)


@planter(weight=1)
def swapped_years(scene: Scene, tie: Tie) -> Slip | None:
    figure, behind = _victim(scene, tie)
    table, line = scene.places[figure]
    column = line.figures.index(figure)
    other = line.figures[column - 1 if column else -1]
    if line.terms or not table.columns[column].period or other is None or other is figure:
        return None
    gap = other.value - figure.value
    cause = f"{scene.label(figure)} has two of its years swapped"
    return Slip({figure: gap, other: -gap}, cause, behind)


@planter(*SUM_KINDS, "unbalanced_balance_sheet", weight=6)
def line_omitted_or_doubled(scene: Scene, tie: Tie) -> Slip | None:
    total = tie.subject if tie.kind in SUM_KINDS else scene.draws.choice(tie.expected)[1]
    parts = tie.expected if tie.kind in SUM_KINDS else scene.parts(total)
    if len(parts) < 2:
        return None
    unusual = [part for part in parts if scene.role(part[1]) in _LOOK_ALIKE_ROLES]
    sign, part = scene.draws.choice(
        unusual if unusual and scene.draws.chance(_UNUSUAL_LINE) else parts
    )
    omitted = scene.draws.chance(_OMITTED)
    change = sign * part.value * (-1 if omitted else 1)
    label = scene.places[part][1].label or "an unlabelled subtotal"
    how = f"leaves out {label}" if omitted else f"counts {label} twice"
    return Slip({total: change}, f"{scene.label(total)} {how}")


@planter("working_capital_mismatch", "oci_mismatch", "narrative_mismatch", weight=6)
def flipped_sign(scene: Scene, tie: Tie) -> Slip | None:
    figure = tie.subject
    if tie.kind == "narrative_mismatch" and len(tie.expected) == 1:
        return None
    return _set_to(figure, -figure.value, f"The direction of {scene.label(figure)} is reversed")


@planter("cash_mismatch", "dividends_mismatch", "capex_mismatch", "comparative_mismatch", weight=9)
def bridge_ignored(scene: Scene, tie: Tie) -> Slip | None:
    """Dividends declared for paid, additions for capex, cash without its restricted part."""
    if len(tie.expected) < 2 or len(tie.stated) > 1:
        return None
    (sign, figure), (other_sign, other) = tie.stated[0], tie.expected[0]
    cause = f"{scene.label(figure)} copies {scene.label(other)} and ignores what bridges them"
    return _set_to(figure, sign * other_sign * other.value, cause)


@planter("eps_error", "net_income_mismatch", weight=7)
def wrong_share_of_profit(scene: Scene, tie: Tie) -> Slip | None:
    """Total profit for the parent's, or the parent's for the total."""
    figure, profit = tie.subject, tie.counterpart
    table, line = scene.places[profit]
    roles = ("income.net_income", "income.parent_income")
    twin = next((x for x in table.lines if x.role in roles and x is not line), None)
    if line.role not in roles or twin is None:
        return None
    if (wrong := twin.figures[line.figures.index(profit)]) is None:
        return None
    value = ratio([(1, wrong)], tie.per, tie.times, figure.step) if tie.per else wrong.value
    return _set_to(figure, value, f"{scene.label(figure)} uses {twin.label} for {line.label}")
