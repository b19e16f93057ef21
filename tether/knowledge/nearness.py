"""What a cosine says, whichever model it came from.

One model puts unrelated texts at 0 and another at 0.8, and one that cannot read a language puts
all its texts close together. So a cosine is judged beside the question's cosines with the library
at large, and a model that finds everything near is believed as far as it agrees with the words.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median_low, pstdev

# What a step above the usual cosine adds to a score for words, from no trust to full.
LEAST_WORTH, MOST_WORTH = 0.01, 0.06
# A model is trusted if the usual cosine is under the first, and not for that if over the second.
ROOMY, CROWDED = 0.15, 0.25
FULL_AGREEMENT = 2  # The steps by which a sound model lifts the chunks that share most words.
# A few chunks' spread is chance, so a step is kept within what models commonly have.
LEAST_STEP, MOST_STEP = 0.05, 0.15

LEAST_LIFT = 0.2  # Of the way from the usual cosine to 1.
# Where too few chunks stand beside a cosine for it to stand out, it is taken at face value.
SMALL_LIBRARY, TINY_LIBRARY = 30, 5
FACE_VALUE = 0.35


@dataclass(frozen=True)
class Nearness:
    """The scale of one question's cosines."""

    usual: float
    step: float
    agreement: float  # In steps. Below 0, chunks that share words lie farther than the rest.
    library_size: int

    @classmethod
    def of(
        cls, sample: list[float], matched: Iterable[tuple[float, float]], library_size: int
    ) -> "Nearness":
        """From the cosines of any chunks, and the candidates' scores for words with theirs."""
        usual = median_low(sample)
        step = min(max(pstdev(sample), LEAST_STEP * (1 - usual), 0.001), MOST_STEP)
        weighed = [(score**2, (cosine - usual) / step) for score, cosine in matched]
        total = sum(weight for weight, _ in weighed)
        agreement = sum(w * steps for w, steps in weighed) / total if total else FULL_AGREEMENT
        return cls(usual, step, agreement, library_size)

    def bonus(self, cosine: float) -> float:
        room = (CROWDED - self.usual) / (CROWDED - ROOMY)
        trust = min(1, max(0, room, self.agreement / FULL_AGREEMENT))
        return (LEAST_WORTH + (MOST_WORTH - LEAST_WORTH) * trust) * self._steps(cosine)

    def is_near(self, cosine: float) -> bool:
        """Whether a chunk is worth showing though it shares no word."""
        if self.library_size < TINY_LIBRARY:
            return cosine >= FACE_VALUE
        if self.library_size < SMALL_LIBRARY and self.usual < FACE_VALUE <= cosine:
            return True
        # The nearest of n unrelated chunks lies about this many steps out.
        chance = math.sqrt(2 * math.log(self.library_size))
        return (
            self._steps(cosine) >= chance
            and cosine - self.usual >= LEAST_LIFT * (1 - self.usual)
            and (self.usual < CROWDED or self.agreement > 0)
        )

    def _steps(self, cosine: float) -> float:
        return (cosine - self.usual) / self.step
