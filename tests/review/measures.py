"""Measures of the reward's honesty. The tests run them small, and benchmarks/ at full size."""

import re
import zlib
from collections import Counter
from functools import cache
from statistics import fmean

import fs_review
from fs_review.tieout.text import line_text, render_statements

_FIGURE = re.compile(r"\(?-?\d[\d,]*(?:\.\d+)?\)?")
_DATE_OR_FIGURE = re.compile(r"\d|March|June|September|December|\([A-Z]{3}\)")
_LABEL_BUCKETS = 64
# Their sets come from review/layout. test_annual.py has level 6.
FIRST_LEVELS = (1, 2, 3, 4, 5)


def tasks(level, count, split="train", seed=1729):
    for index in range(count):
        yield fs_review.load_task("fs-review", f"{split}-{level}", index, seed=seed)


@cache
def sample(level):
    """The tasks that most tests share. A multiple of 20, so exactly 15% are clean."""
    return list(tasks(level, 100 if level == 5 else 300))


def best_fixed_answer(sampled):
    """The best mean reward of one answer for all tasks, found greedily with the keys in hand."""

    def score(findings):
        return fmean(task.grade({"findings": findings}).reward for task in sampled)

    counts = Counter(
        pair
        for task in sampled
        for pair in {(b.kind, float(b.difference)) for d in task.defects for b in d.breaks}
    )
    chosen, best = [], 0.0
    for (kind, difference), _ in counts.most_common(12):
        trial = [*chosen, {"kind": kind, "difference": difference}]
        if (reward := score(trial)) > best:
            chosen, best = trial, reward
    return {"always clean": score([]), "any other": max(best, score(list(sampled[0].kinds)))}


def kind_shares(sampled):
    """The percentage of all defects that each kind makes up."""
    counts = Counter(defect.kind for task in sampled for defect in task.defects)
    return {kind: 100 * count / counts.total() for kind, count in counts.items()}


def labels(sampled):
    """The labels of the tables' lines, without their letter case, figures and dates."""
    return {
        _DATE_OR_FIGURE.sub("", line.label).casefold().strip(" :,")
        for task in sampled
        for table in task.statements.tables
        for line in table.lines
        if not table.prose
    } - {""}


def figures_of(task):
    return tuple(figure.value for _, figure in task.statements.cells())


def surface_features(task):
    """Lengths, line counts, labels, digit patterns and the index. No two figures are compared."""
    text = render_statements(task.statements)
    features = [task.spec["index"], task.spec["index"] % 20, len(text), text.count("\n")]
    labels = [0] * _LABEL_BUCKETS
    for line in text.splitlines():
        labels[zlib.crc32(_FIGURE.sub("", line).encode()) % _LABEL_BUCKETS] += 1
    features += labels + _digit_patterns(text)
    sections = text.split("\n## ")[1:]
    for section in (sections + [""] * 8)[:8]:
        features += [len(section), section.count("\n"), *_digit_patterns(section)[-14:]]
    return features


def prose_features(task):
    """How often the commentary uses each word, and the statements cite each note."""
    counts = [0] * _LABEL_BUCKETS
    for table in task.statements.tables:
        for line in table.lines:
            words = re.findall(r"[a-z]+", line_text(table, line)) if table.prose else []
            for word in words + ([f"note {line.note.value}"] if line.note else []):
                counts[zlib.crc32(word.encode()) % _LABEL_BUCKETS] += 1
    return counts


def _digit_patterns(text):
    printed = _FIGURE.findall(text)
    digits = [re.sub(r"\D", "", figure) for figure in printed]
    every, first, last = Counter("".join(digits)), Counter(), Counter()
    first.update(number[0] for number in digits)
    last.update(number[-1] for number in digits)
    lengths = Counter(map(len, digits))
    return [
        *(counter[digit] for counter in (every, first, last) for digit in "0123456789"),
        *(lengths[length] for length in range(1, 11)),
        len(printed),
        sum(figure[0] in "(-" for figure in printed),
        sum(number.endswith("00") for number in digits),
        sum(lengths.elements()),
    ]


def surface_auc(features, defective):
    """Cross-validated AUC of gradient-boosted trees."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    model = HistGradientBoostingClassifier(max_iter=60, random_state=0)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    chances = cross_val_predict(model, features, defective, cv=folds, method="predict_proba")
    return roc_auc_score(defective, chances[:, 1])
