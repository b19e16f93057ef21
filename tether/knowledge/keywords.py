"""Ranks chunks by the words that they share with a question."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from tether.knowledge.postings import Matches
from tether.knowledge.terms import FULL_WEIGHT, Reading, Word

# What a word's runs of letters are worth together, beside its stem.
RUNS_WORTH = 1.0
# With this share of its runs in a chunk, a word is taken to be there in another form.
ENOUGH_RUNS = 0.5

Place = tuple[UUID, int]  # A library, and a chunk's number in it.


@dataclass(frozen=True)
class Overlap:
    """What a chunk shares with the question."""

    score: float  # BM25, as a share of the most that the question could score.
    coverage: float  # The share of the question that is there, rare words counting for more.
    words: int


class Ranking:
    def __init__(self, question: list[Word], matches: list[Matches], library_size: int) -> None:
        self._question = question
        self._matches = matches
        self._size = library_size
        self._counts: Counter[int] = Counter()
        for match in matches:
            self._counts[match.term] += len(match.numbers)
        self._worth: dict[int, float] = defaultdict(float)
        self._most = 0.0
        for word in question:
            for reading in word:
                for term, worth in self._shares(reading):
                    self._worth[term] += worth
            self._most += max(sum(worth for _, worth in self._shares(r)) for r in word)

    def best(self, limit: int) -> list[Place]:
        scored: list[tuple[float, Place]] = []
        for tenant_id in {match.tenant_id for match in self._matches}:
            numbers, scores = self._scores([m for m in self._matches if m.tenant_id == tenant_id])
            top = np.argsort(-scores, kind="stable")[:limit]
            scored += [(-scores[at], (tenant_id, int(numbers[at]))) for at in top]
        return [place for _, place in sorted(scored)[:limit]]

    def overlap(self, packed_terms: list[int]) -> Overlap:
        held = {p >> 8: p & 255 for p in packed_terms if p >> 8 in self._worth}
        score = sum(self._worth[term] * weight for term, weight in held.items()) / FULL_WEIGHT
        shared = [word for word in self._question if any(_is_in(r, held) for r in word)]
        if not held:
            return Overlap(0, 0, 0)
        coverage = sum(map(self._rarity_of, shared)) / sum(map(self._rarity_of, self._question))
        return Overlap(score / self._most, coverage, len(shared))

    def _scores(self, matches: list[Matches]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        numbers = np.concatenate([match.numbers for match in matches])
        gains = np.concatenate([match.weights * self._worth[match.term] for match in matches])
        lowest = numbers.min() if len(numbers) else 0
        scores = np.bincount(numbers - lowest, gains).astype(np.float64)
        [matched] = scores.nonzero()
        return matched + lowest, scores[matched]

    def _shares(self, reading: Reading) -> list[tuple[int, float]]:
        each = RUNS_WORTH / max(len(reading.runs), 1)
        return [
            (reading.stem, self._rarity(reading.stem)),
            *((run, each * self._rarity(run)) for run in reading.runs),
        ]

    def _rarity(self, term: int) -> float:
        count = self._counts[term]
        return math.log(1 + (max(self._size - count, 0) + 0.5) / (count + 0.5))

    def _rarity_of(self, word: Word) -> float:
        return min(self._rarity(reading.stem) for reading in word)


def terms_of(question: list[Word]) -> set[int]:
    return {term for word in question for r in word for term in (r.stem, *r.runs)}


def _is_in(reading: Reading, held: dict[int, int]) -> bool:
    return reading.stem in held or sum(run in held for run in reading.runs) > max(
        2, ENOUGH_RUNS * len(reading.runs)
    )
