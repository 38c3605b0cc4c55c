"""What IDs and positions say of a row's status, which should be nothing."""

from itertools import groupby

FEATURES = (
    "position",
    "transaction ID",
    "reference",
    "digits in the ID",
    "last character of the ID",
    "last character of the reference",
    "settlement position",
    "settlement ID",
    "distance between the two positions",
)


def observations(task, draw):
    """(status, features) for ledger rows, and (is orphan, features) for settlements.

    `draw` is a random.Random. A row with no settlement borrows any, so as not to show the join.
    """
    sheets = {
        sheet.name: [dict(zip(sheet.header, row, strict=True)) for row in sheet.rows]
        for sheet in task.sheets
    }
    ledger, settlements = sheets["ledger"], sheets["settlements"]
    answer = task.answer
    statuses = {row["transaction_id"]: row["status"] for row in answer["rows"]}
    orphans = {e["settlement_ids"][0] for e in answer["exceptions"] if not e["ledger_ids"]}
    places = {}
    for place, line in enumerate(settlements):
        places.setdefault((line["reference"], line.get("event")), []).append(place)

    rows = []
    for place, row in enumerate(ledger):
        own = places.get((row["reference"], row.get("event")), range(len(settlements)))
        other = draw.choice(own)
        here, there = (place + 0.5) / len(ledger), (other + 0.5) / len(settlements)
        features = _marks(here, row["transaction_id"], row["reference"])
        features += [there, int(settlements[other]["settlement_id"][-8:], 16), abs(here - there)]
        rows.append((statuses.get(row["transaction_id"], "matched"), features))
    lines = [
        (
            line["settlement_id"] in orphans,
            _marks((place + 0.5) / len(settlements), line["settlement_id"], line["reference"]),
        )
        for place, line in enumerate(settlements)
        if line["reference"]
    ]
    return rows, lines


def _marks(position, name, reference):
    numbers = [int(text[-8:], 16) for text in (name, reference)]
    return [position, *numbers, sum(map(str.isdigit, name)), *(n % 16 for n in numbers)]


def auc(labels, scores):
    """The area under the ROC curve, in whichever direction is the better."""
    area = negatives = 0
    for _, tied in groupby(sorted(zip(scores, labels, strict=True)), key=lambda pair: pair[0]):
        flags = [label for _, label in tied]
        new_negatives = len(flags) - sum(flags)
        area += sum(flags) * (negatives + new_negatives / 2)
        negatives += new_negatives
    area /= negatives * (len(labels) - negatives)
    return max(area, 1 - area)


def worst_auc(observed, names=FEATURES):
    """The highest AUC of one feature for one label against the rest, and which they are."""
    labels, features = zip(*observed, strict=True)
    return max(
        (auc([label == wanted for label in labels], column), str(wanted), name)
        for wanted in set(labels)
        for name, column in zip(names, zip(*features, strict=True), strict=False)
    )
