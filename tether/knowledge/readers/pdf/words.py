"""Words and boxes on a page, in points from its top left corner."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tether.knowledge.readers.typeset import DOWN, UP


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Iterable[tuple[float, float]]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def holds(self, word: "Word") -> bool:
        x, y = word.middle
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(slots=True, eq=False)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    joined: bool = False  # No space parts it from the word before.

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.baseline - self.size / 3

    def is_level_with(self, other: "Word") -> bool:
        return abs(self.baseline - other.baseline) < 0.65 * max(self.size, other.size)


def spelled(line: list[Word]) -> str:
    """The words of one line, with superscripts fenced for `typeset.settle`."""
    parts, last, body = [line[0].text], line[0], line[0]
    for word in line[1:]:
        gap = word.left - last.right
        if body.baseline - word.baseline > 0.15 * body.size and gap < 0.4 * body.size:
            parts.append(f"{UP}{word.text}{DOWN}")
        else:
            is_joined = word.joined or (last is not body and gap < 0.1 * body.size)
            parts.append(word.text if is_joined else f" {word.text}")
            body = word
        last = word
    return "".join(parts)
