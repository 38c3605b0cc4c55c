"""Whether IDs and positions predict a row's status. Run `python -m benchmarks.reconcile_leaks`.

Needs scikit-learn. Exits 1 if any AUC is above 0.55.
"""

import random
import sys

from sklearn.ensemble import HistGradientBoostingClassifier

import fs_review
from tests.reconcile import surface

LIMIT = 0.55
# Enough for a thousand or more held-out rows of every status.
CASES = {1: 4000, 2: 4000, 3: 2000, 4: 3000, 5: 400}


def observe(level):
    """Matched rows and joined settlements abound, so only a few of each case's are kept."""
    draw = random.Random(level)
    rows, lines = [], []
    for index in range(CASES[level]):
        task = fs_review.load_task("spreadsheet-ops", f"train-{level}", index)
        for kept, observed in zip((rows, lines), surface.observations(task, draw), strict=True):
            kept += [
                item
                for item in observed
                if item[0] not in ("matched", False) or draw.random() < 8 / len(observed)
            ]
    return rows, lines


def trained_auc(observed):
    """The best AUC, on later cases, of boosted trees that were fitted to earlier ones."""
    labels, features = zip(*observed, strict=True)
    half = len(labels) // 2
    model = HistGradientBoostingClassifier(max_iter=40, random_state=0)
    chances = model.fit(features[:half], labels[:half]).predict_proba(features[half:])
    return max(
        surface.auc([label == wanted for label in labels[half:]], chances[:, column].tolist())
        for column, wanted in enumerate(model.classes_.tolist())
    )


def main():
    print("| level | cases | best single feature | boosted trees |\n| --- | --- | --- | --- |")
    worst = 0
    for level, cases in CASES.items():
        sheets = observe(level)
        single = max(surface.worst_auc(observed)[0] for observed in sheets)
        trained = max(map(trained_auc, sheets))
        print(f"| {level} | {cases} | {single:.3f} | {trained:.3f} |", flush=True)
        worst = max(worst, single, trained)
    return 0 if worst <= LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
