"""Composes one report's labels from the patterns of wordings.toml."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from fs_review.core.seeding import Stream
from fs_review.review.annual.industry import data_file

_INNERMOST_CHOICE = re.compile(r"\[([^][]*)]")
_NOUN = re.compile(r"([@~])([a-z_]+)")
_AMERICAN = {
    "mortis": "mortiz",
    "ecognis": "ecogniz",
    "tilis": "tiliz",
    "apitalis": "apitaliz",
    "icence": "icense",
    "centre": "center",
    "on-current": "oncurrent",
}
_BRITISH = re.compile("|".join(_AMERICAN))


class Words:
    def __init__(self, wording: str, nouns: Mapping[str, str], draws: Stream) -> None:
        self._patterns = _patterns(wording) | {f"noun.{name}": nouns[name] for name in nouns}
        self._american = wording == "us_gaap"
        self._draws = draws
        self._chosen: dict[str, str] = {}

    def __getitem__(self, key: str) -> str:
        """The label that this report uses for the key, the same each time."""
        return capitalised(self.kept(key))

    def kept(self, key: str) -> str:
        if key not in self._chosen:
            self._chosen[key] = self.fresh(key)
        return self._chosen[key]

    def fresh(self, key: str) -> str:
        """Drawn anew. A key with no pattern of its own stands for the noun of its name."""
        return self.compose(self._patterns.get(key) or f"@{key.partition('.')[2]}")

    def label(self, pattern: str) -> str:
        return capitalised(self.compose(pattern))

    def compose(self, pattern: str) -> str:
        text, choices = f"[{pattern}]", 1
        while choices:
            text, choices = _INNERMOST_CHOICE.subn(self._choose, text)
        text = _NOUN.sub(self._noun, text)
        return _BRITISH.sub(lambda found: _AMERICAN[found[0]], text) if self._american else text

    def _choose(self, found: re.Match[str]) -> str:
        return self._draws.choice(found[1].split("|"))

    def _noun(self, found: re.Match[str]) -> str:
        key = f"noun.{found[2]}"
        return self.kept(key) if found[1] == "@" else self.compose(self._patterns[key])


def capitalised(text: str) -> str:
    start = 1 + text.startswith("(")
    return text[:start].upper() + text[start:]


@cache
def _patterns(wording: str) -> dict[str, str]:
    wordings: dict[str, Any] = data_file("wordings.toml")
    return {
        f"{part}.{name}": pattern
        for source in ("common", wording)
        for part, patterns in wordings[source].items()
        for name, pattern in patterns.items()
    }
