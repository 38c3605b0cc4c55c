"""Errors of an annual report that take reading to find: references, words and omissions."""

from fs_review.review.planting.scene import Edits, Scene, combined
from fs_review.review.planting.slips import Slip, planter
from fs_review.tieout.checks import Tie
from fs_review.tieout.checks.references import SUPPORT, roles_by_note
from fs_review.tieout.checks.tie import total
from fs_review.tieout.model import Word

# Percentage of omissions that the totals below them follow.
_RECAST = 60
# A reference to a note on a neighbouring subject could be defended, so none is planted.
_NEIGHBOURS = (
    {"depreciation", "right_of_use", "leases", "intangibles", "goodwill", "associates"},
    {"debt", "finance_costs", "leases", "cash_bridge"},
    {"finance_costs", "provisions", "pension"},
    {"accrued", "provisions", "pension", "share_pay"},
    {"revenue", "receivables", "inventory"},
    {"discontinued", "tax", "revenue", "depreciation", "income", "cash_bridge"},
    {"acquisition", "goodwill", "intangibles", "depreciation", "debt", "cash_bridge", "associates"},
    {"share_pay", "income", "tax"},
)
# These notes touch on most items.
_BROAD = {"segments", "acquisition", "discontinued", "reclassified", "cash_flow"}


def _subjects(roles: set[str] | tuple[str, ...]) -> set[str]:
    return {role.partition(".")[0] for role in roles}


@planter("note_reference_error", weight=1, alone=True)
def wrong_note(scene: Scene, tie: Tie) -> Slip | None:
    own = _subjects(SUPPORT[scene.role(tie.counterpart)])
    near = _BROAD.union(own, *(group for group in _NEIGHBOURS if group & own))
    held = roles_by_note(scene.statements)
    others = [number for number, roles in held.items() if roles and not near & _subjects(roles)]
    if not others:
        return None
    cause = f"{scene.label(tie.counterpart)} kept its reference when the notes were renumbered."
    return Slip({tie.subject: scene.draws.choice(others) - tie.subject.value}, cause, finished=True)


@planter("unit_error", "direction_error", weight=1, alone=True)
def wrong_word(scene: Scene, tie: Tie) -> Slip | None:
    word = tie.subject
    assert isinstance(word, Word)
    [(other, wrong)] = [pair for pair in word.spellings.items() if pair[0] != word.value]
    title = scene.places[word][0].title
    cause = f'{title} has "{wrong}" for "{word.spellings[word.value]}".'
    return Slip({word: other - word.value}, cause, finished=True)


@planter("acquisition_mismatch", weight=30)
def acquisition_left_out(scene: Scene, tie: Tie) -> Slip | None:
    table, line = scene.places[tie.counterpart]
    if not (line.role or "").endswith((".acquired", "cash_flow.acquisition")):
        return None
    cells = zip(table.columns, line.figures, strict=True)
    parts = [figure for column, figure in cells if figure and not column.terms]
    gone: Edits = {figure: -figure.value for figure in line.figures if figure}
    cause, totals = f"{table.title} leaves out the acquisition", {}
    if scene.draws.chance(_RECAST):
        carried = combined(*(scene.carried(figure, -figure.value) for figure in parts))
        totals = {figure: change for figure, change in carried.items() if figure not in gone}
        if not scene.is_plausible(totals):
            return None
        cause += ", and its totals follow"
    return Slip(gone | totals, f"{cause}.", finished=True, omits=line)


@planter("working_capital_mismatch", weight=14)
def acquired_balance_kept(scene: Scene, tie: Tie) -> Slip | None:
    acquired = [term for term in tie.expected if scene.role(term[1]).startswith("acquisition.")]
    if not acquired:
        return None
    cause = f"{scene.label(tie.subject)} includes the balance that came with the acquisition"
    return Slip({tie.subject: -total(acquired)}, cause)
