"""How unlikely a word is in each language of a script. statistics.md credits the sources.

A frequent word is looked up whole. Any other is judged by each of its letters, given the three
before it. Costs are negative logarithms of chances, so a message's cost is the sum of its words'.
"""

import sys
import zipfile
import zlib
from array import array
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ARCHIVE = Path(__file__).with_name("statistics.zip")
GRAM = 4
STEPS_PER_NAT = 3
NEUTRAL = 255  # In place of a language: the word is at home in all of them.


def fingerprint(word: str) -> int:
    return zlib.crc32(word.encode())


def grams(word: str) -> list[str]:
    """Each letter, and the word's end, with what comes just before it."""
    spaced = f" {word} "
    return [spaced[max(end - GRAM, 0) : end] for end in range(2, len(spaced) + 1)]


@dataclass(frozen=True)
class Costs:
    by_language: list[int]
    listed: bool  # Whether the language that it suits best knows the word whole.


class Statistics:
    def __init__(self, script: str) -> None:
        with zipfile.ZipFile(ARCHIVE) as archive:
            self.languages = archive.read(f"{script}/languages").decode().split("\n")
            kept = archive.read(f"{script}/grams").decode().split("\n")
            self._gram_costs = archive.read(f"{script}/gram_costs")
            self._words = array("I", archive.read(f"{script}/words"))
            self._word_languages = archive.read(f"{script}/word_languages")
            self._word_costs = archive.read(f"{script}/word_costs")
        if sys.byteorder == "big":
            self._words.byteswap()
        width = len(self.languages)
        self._rows = {gram: row * width for row, gram in enumerate(kept)}

    def costs(self, word: str) -> Costs | None:
        """Of a lower-case word, in the order of `languages`. None if it belongs to none."""
        key = fingerprint(word)
        entries = range(bisect_left(self._words, key), bisect_right(self._words, key))
        whole = {self._word_languages[entry]: self._word_costs[entry] for entry in entries}
        if NEUTRAL in whole:
            return None
        costs = self._spelling_costs(word)
        for language, cost in whole.items():
            costs[language] = min(cost, costs[language])
        return Costs(costs, listed=costs.index(min(costs)) in whole)

    def _spelling_costs(self, word: str) -> list[int]:
        width = len(self.languages)
        table = b""
        for gram in grams(word):
            while gram and gram not in self._rows:
                gram = gram[1:]
            if gram:
                row = self._rows[gram]
                table += self._gram_costs[row : row + width]
        return [sum(table[language::width]) for language in range(width)]


@cache
def statistics(script: str) -> Statistics:
    return Statistics(script)
