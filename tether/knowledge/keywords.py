"""Ranks chunks by the words that they share with a question, and judges how much that says."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from tether.knowledge.postings import BLOCK, Matches
from tether.knowledge.terms import FULL_WEIGHT, IN_HEADING, TERM_SHIFT, Question, Reading

# In a handful of chunks every word looks common, so rarity is reckoned as if among this many.
SMALLEST_LIBRARY = 30
VAGUE_WORTH = 0.3

Place = tuple[UUID, int]  # A library, and a chunk's number in it.


@dataclass(frozen=True)
class Overlap:
    """What a chunk shares with a question."""

    score: float  # BM25, as a share of the most that the question could score.
    # The rest stay at nothing unless a word that is not vague is shared.
    coverage: float = 0  # The share of the question, rare words counting for more.
    words: int = 0
    in_heading: bool = False

    @property
    def is_worth_showing(self) -> bool:
        return self.coverage >= 0.2 or self.words >= 3

    @property
    def is_on_topic(self) -> bool:
        """One word of two is chance, as in "the weather in Tbilisi", unless a heading has it."""
        return self.coverage >= (0.25 if self.in_heading else 0.4 if self.words > 1 else 0.55)

    def answers(self, question: Question) -> bool:
        return self.coverage >= 0.6 and (
            self.words > 1 or (self.in_heading and not question.personal)
        )


class Ranking:
    def __init__(self, question: Question, matches: list[Matches], library_size: int) -> None:
        self._question = question
        self._matches = matches
        self._size = max(library_size, SMALLEST_LIBRARY)
        self._counts: Counter[int] = Counter()
        for match in matches:
            self._counts[match.term] += len(match.numbers)
        self._worth: dict[int, float] = defaultdict(float)
        self._most = 0.0
        for word in question.words:
            shares = [self._shares(reading) for reading in word]
            for term, worth in (share for reading in shares for share in reading):
                self._worth[term] += worth
            self._most += min(sum(worth for _, worth in reading) for reading in shares)

    def best(self, limit: int) -> list[Place]:
        scored: list[tuple[float, Place]] = []
        for tenant_id in {match.tenant_id for match in self._matches}:
            own = [match for match in self._matches if match.tenant_id == tenant_id]
            numbers = np.concatenate([match.numbers for match in own])
            gains = np.concatenate([match.weights * self._worth[match.term] for match in own])
            # Replacements leave wide gaps in the numbers, so only the blocks in use are tallied.
            blocks, places = np.divmod(numbers, BLOCK)
            in_use = np.bincount(blocks) > 0
            scores = np.bincount((in_use.cumsum() - 1)[blocks] * BLOCK + places, gains)
            [top] = scores.nonzero()
            if len(top) > limit:
                top = top[np.argpartition(-scores[top], limit)[:limit]]
            found = in_use.nonzero()[0][top // BLOCK] * BLOCK + top % BLOCK
            scored += [(-scores[at], (tenant_id, int(n))) for at, n in zip(top, found, strict=True)]
        return [place for _, place in sorted(scored)[:limit]]

    def overlap(self, packed_terms: list[int]) -> Overlap:
        held = {p >> TERM_SHIFT: p for p in packed_terms if p >> TERM_SHIFT in self._worth}
        if not held:
            return Overlap(0)
        gained = sum(self._worth[term] * (packed & FULL_WEIGHT) for term, packed in held.items())
        score = min(1, gained / FULL_WEIGHT / self._most)
        words, vague = self._question.words, self._question.vague
        shared = [word for word in words if any(reading.is_among(held) for reading in word)]
        if not (telling := [word for word in shared if word not in vague]):
            return Overlap(score)
        worth = {
            word: min(self._rarity(r.stem) for r in word) * (VAGUE_WORTH if word in vague else 1)
            for word in words
        }
        headed = {term for term, packed in held.items() if packed & IN_HEADING}
        return Overlap(
            score,
            coverage=sum(worth[word] for word in shared) / sum(worth.values()),
            words=len(shared),
            in_heading=any(reading.is_among(headed) for word in telling for reading in word),
        )

    def _shares(self, reading: Reading) -> list[tuple[int, float]]:
        each = 1 / math.sqrt(len(reading.runs) or 1)  # Runs overlap, so they do not add up.
        return [
            (reading.stem, self._rarity(reading.stem)),
            *((run, each * self._rarity(run)) for run in reading.runs),
        ]

    def _rarity(self, term: int) -> float:
        count = self._counts[term]
        return math.log(1 + (max(self._size - count, 0) + 0.5) / (count + 0.5))
