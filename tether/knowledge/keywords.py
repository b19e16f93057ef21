"""Ranks chunks by the words that they share with a question, and judges how much that says."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from uuid import UUID

import numpy as np

from tether.knowledge import postings
from tether.knowledge.postings import BLOCK, Matches
from tether.knowledge.terms import FULL_WEIGHT, IN_HEADING, TERM_SHIFT, Question, Reading
from tether.plumbing.db import Tx

# In a tiny library every word looks common, so rarity assumes at least this many chunks.
SMALLEST_LIBRARY = 30
VAGUE_WORTH = 0.3
# A run of letters is so common that every block has a row for it, so runs dominate search time.
RUN_ROWS = 800

Place = tuple[UUID, int]  # A library, and a chunk's number in it.


@dataclass(frozen=True)
class Overlap:
    """What a chunk shares with a question."""

    score: float  # BM25, as a share of the most that the question could score.
    # The fields below stay 0 unless the chunk shares a specific word with the question.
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


async def rank(tx: Tx, question: Question, audience: int, library_size: int) -> "Ranking":
    """Looks up every stem, then as many runs as the library's size allows, of the rarest words."""
    if not library_size:
        return Ranking(question, [], set(), 0)
    stems = {reading.stem for word in question.words for reading in word}
    matches = await postings.find(tx, stems, audience)
    counts = _counts(matches)
    rarest = sorted(question.words, key=lambda word: max(counts[r.stem] for r in word))
    runs = list(dict.fromkeys(run for word in rarest for r in word for run in r.runs))
    affordable = set(runs[: RUN_ROWS // math.ceil(library_size / BLOCK)])
    matches += await postings.find(tx, affordable, audience)
    return Ranking(question, matches, affordable, library_size)


def _counts(matches: list[Matches]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for match in matches:
        counts[match.term] += len(match.numbers)
    return counts


class Ranking:
    def __init__(
        self, question: Question, matches: list[Matches], runs: set[int], library_size: int
    ) -> None:
        """`runs` are those that were looked up."""
        self._question = question
        self._terms = question.terms
        self._matches = matches
        self._runs = runs
        self._size = max(library_size, SMALLEST_LIBRARY)
        self._counts = _counts(matches)
        self._shares = [[self._share_out(r) for r in word] for word in question.words]
        self._most = sum(min(sum(share.values()) for share in word) for word in self._shares)
        self._worth: dict[int, float] = defaultdict(float)
        for share in chain.from_iterable(self._shares):
            for term, worth in share.items():
                self._worth[term] += worth
        self._vague = [word in question.vague for word in question.words]
        self._importance = [
            min(self._rarity(r.stem) for r in word) * (VAGUE_WORTH if vague else 1)
            for word, vague in zip(question.words, self._vague, strict=True)
        ]

    def best(self, limit: int) -> list[Place]:
        scored: list[tuple[float, Place]] = []
        for tenant_id in {match.tenant_id for match in self._matches}:
            own = [match for match in self._matches if match.tenant_id == tenant_id]
            numbers = np.concatenate([match.numbers for match in own])
            gains = np.concatenate([match.weights * self._worth[match.term] for match in own])
            # Replacements leave wide gaps in the numbers, so only the blocks in use are tallied.
            blocks = numbers // BLOCK
            in_use = np.bincount(blocks) > 0
            gaps = (~in_use).cumsum() * BLOCK
            scores = np.bincount(numbers - gaps[blocks], gains)
            [top] = scores.nonzero()
            if len(top) > limit:
                top = top[np.argpartition(-scores[top], limit)[:limit]]
            found = in_use.nonzero()[0][top // BLOCK] * BLOCK + top % BLOCK
            scored += [(-scores[at], (tenant_id, int(n))) for at, n in zip(top, found, strict=True)]
        return [place for _, place in sorted(scored)[:limit]]

    def overlap(self, packed_terms: list[int]) -> Overlap:
        held = {p >> TERM_SHIFT: p for p in packed_terms if p >> TERM_SHIFT in self._terms}
        if not held:
            return Overlap(0)

        def gain(share: dict[int, float]) -> float:
            return sum(share[term] * (held[term] & FULL_WEIGHT) for term in share.keys() & held)

        # A word counts once, by its best reading.
        gained = sum(max(map(gain, word)) for word in self._shares)
        score = min(1, gained / FULL_WEIGHT / self._most)
        words = self._question.words
        shared = [at for at, word in enumerate(words) if any(r.is_among(held) for r in word)]
        if not (telling := [words[at] for at in shared if not self._vague[at]]):
            return Overlap(score)
        headed = {term for term, packed in held.items() if packed & IN_HEADING}
        return Overlap(
            score,
            coverage=sum(self._importance[at] for at in shared) / sum(self._importance),
            words=len(shared),
            in_heading=any(reading.is_among(headed) for word in telling for reading in word),
        )

    def _share_out(self, reading: Reading) -> dict[int, float]:
        """What each term of a word is worth. A run that was not looked up leaves it to the stem."""
        share = defaultdict(float, {reading.stem: self._rarity(reading.stem)})
        for run in reading.runs:
            term = run if run in self._runs else reading.stem
            # Neighbouring runs share letters, so each adds less than a whole word would.
            share[term] += self._rarity(term) / math.sqrt(len(reading.runs))
        return share

    def _rarity(self, term: int) -> float:
        count = self._counts[term]
        return math.log(1 + (max(self._size - count, 0) + 0.5) / (count + 0.5))
