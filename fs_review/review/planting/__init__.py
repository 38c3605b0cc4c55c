"""Plants defects in any set of statements that ties, and computes their key."""

from collections.abc import Iterable, Sequence

from fs_review.core.seeding import Stream
from fs_review.review.planting import slips
from fs_review.review.planting.scene import Edits, Scene
from fs_review.review.planting.slips import Planter, make_slip
from fs_review.tieout.checks import CHECKS, Check, Tie
from fs_review.tieout.key import Defect, Workings
from fs_review.tieout.model import Figure, Line, Number, Statements, size

_ATTEMPTS_FOR_A_KIND = 25
_ROUNDS = 6
# A planted gap is at least this many times a check's tolerance, and this many last digits.
_TOLERANCES = 5
_LAST_DIGITS = 10
_PLANTERS = (
    slips.stale_figure,
    slips.transposed_digits,
    slips.swapped_years,
    slips.line_omitted_or_doubled,
    slips.flipped_sign,
    slips.bridge_ignored,
    slips.wrong_share_of_profit,
)


def plant_defects(
    statements: Statements,
    kinds: Sequence[str],
    count: int,
    draws: Stream,
    *,
    checks: Iterable[Check] = CHECKS.values(),
    planters: tuple[Planter, ...] = _PLANTERS,
) -> list[Defect]:
    """Edit the statements, breaking only ties of these kinds. Gives fewer if no more will fit.

    The default checks and planters are those for users' statements.
    """
    scene = Scene(statements, draws, checks)
    plot = _Plot(scene, kinds, planters)
    order = draws.shuffled(kind for kind in kinds if kind in scene.ties_of_kind)
    for kind in order * _ROUNDS:
        if len(plot.planted) == count:
            break
        plot.plant(kind)
    # The key is what the checks find in print. The planter's record only groups it.
    broken = [tie for tie in scene.ties if tie.is_broken()]
    if set(broken) != {tie for _, ties in plot.planted for tie in ties}:
        raise RuntimeError(f"the checks of {statements.entity} disagree with what was planted")
    for line in plot.omitted:
        _leave_out(line, statements)
    workings = Workings(statements)
    return [Defect(tuple(map(workings.broken, ties)), cause) for cause, ties in plot.planted]


def _leave_out(omitted: Line, statements: Statements) -> None:
    table = next(table for table in statements.tables if omitted in table.lines)
    table.lines.remove(omitted)
    for line in table.lines:
        line.terms = [(sign, part) for sign, part in line.terms if part is not omitted]


class _Plot:
    """Keeps defects apart: none edits a figure in a tie that another breaks."""

    def __init__(self, scene: Scene, kinds: Sequence[str], planters: tuple[Planter, ...]) -> None:
        self.planters = planters
        self.scene = scene
        self.kinds = set(kinds)
        self.planted: list[tuple[str, list[Tie]]] = []
        self.edited: set[Figure] = set()
        self.evidence: set[Figure] = set()
        self.omitted: list[Line] = []

    def plant(self, kind: str) -> None:
        for _ in range(_ATTEMPTS_FOR_A_KIND):
            target = self.scene.draws.choice(self.scene.ties_of_kind[kind])
            if not self.edited.isdisjoint(target.figures()):
                continue
            slip = make_slip(self.scene, target, self.planters)
            if slip is None or not self.evidence.isdisjoint(slip.edits):
                continue
            if broken := self._apply(slip.edits, target):
                self.planted.append((slip.cause, broken))
                self.edited.update(slip.edits)
                self.evidence.update(figure for tie in broken for figure in tie.figures())
                self.omitted += [slip.omits] if slip.omits else []
                return

    def _apply(self, edits: Edits, target: Tie) -> list[Tie] | None:
        """The ties that the edits break, the target first; or None, with the edits undone."""
        touched = {tie: tie.gap() for figure in edits for tie in self.scene.ties_with[figure]}
        for figure, change in edits.items():
            figure.value += change
        broken = [tie for tie, before in touched.items() if tie.gap() != before]
        if target in broken and all(map(self._is_fair, broken)):
            return sorted(broken, key=lambda tie: tie is not target)
        for figure, change in edits.items():
            figure.value -= change
        return None

    def _is_fair(self, tie: Tie) -> bool:
        gap, tolerance = size(tie.gap()), tie.tolerance()
        least: Number = _TOLERANCES * tolerance
        if tie.per is None:
            least = max(least, _LAST_DIGITS * (tie.subject.step or 1))
        return (
            tie.kind in self.kinds
            and gap >= least
            and self.edited.isdisjoint(tie.figures())
            # One finding must never match two defects.
            and all(
                other.kind != tie.kind
                or size(size(other.gap()) - gap) > tolerance + other.tolerance()
                for _, ties in self.planted
                for other in ties
            )
        )
