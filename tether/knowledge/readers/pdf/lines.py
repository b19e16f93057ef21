"""Words gathered into lines, in the order in which the page draws them."""

import re
from dataclasses import dataclass, field

from tether.knowledge.readers.cells import Cell
from tether.knowledge.readers.pdf.words import Word, spelled
from tether.knowledge.readers.text import one_line
from tether.knowledge.readers.typeset import settle

COLUMN_GAP = 0.85  # Of the type's size. A space is a third of it.
MAX_LEADING = 1.45
MAX_WRAPPED_LINES = 4
LIST_MARKER = re.compile(
    r"[^\w\s$€₾₽£]|\(?\d{1,3}(\.\d{1,2})*[.)]|\d+(\.\d+){2,}|\(?\w{1,3}\)|\w\."
)
BROKEN_WORD = re.compile(r"(?<![\w-])([^\W\d_]+)([-\u2010\xad])\n([^\W\d_]+)(\S*) ?")
KEEPS_ITS_HYPHEN = {"non", "self", "well", "half", "кое"}
PARTICLES = {"in", "out", "up", "off", "то", "либо", "нибудь"}


@dataclass(eq=False)
class Phrase:
    """Words with no more than spaces between them: a line of prose, or a table's cell."""

    lines: list[list[Word]]
    left: float
    right: float

    def wrap(self, below: "Phrase") -> None:
        self.lines += below.lines
        self.left, self.right = min(self.left, below.left), max(self.right, below.right)

    @property
    def first(self) -> Word:
        return self.lines[0][0]

    @property
    def text(self) -> str:
        return "\n".join(map(spelled, self.lines))


@dataclass(eq=False)
class Line:
    first: Word
    phrases: list[Phrase] = field(default_factory=list)

    @property
    def foot(self) -> float:
        return max(phrase.lines[-1][0].baseline for phrase in self.phrases)

    def is_close_under(self, above: "Line", sizes: float) -> bool:
        return 0 < self.first.baseline - above.foot < sizes * self.first.size


def phrases(words: list[Word]) -> list[Phrase]:
    found: list[Phrase] = []
    for word in words:
        if found and _follows(word, found[-1].lines[0]):
            found[-1].lines[0].append(word)
            found[-1].right = word.right
        else:
            found.append(Phrase([[word]], word.left, word.right))
    return found


def _follows(word: Word, line: list[Word]) -> bool:
    last = line[-1]
    gap, size = word.left - last.right, max(word.size, last.size)
    if not word.is_level_with(last) or word.left < last.left - size:
        return False
    is_an_item = len(line) == 1 and gap < 3 * size and LIST_MARKER.fullmatch(last.text)
    return gap < COLUMN_GAP * size or bool(is_an_item and word.text[:1].isalpha())


def lines(drawn: list[Phrase]) -> list[Line]:
    """A cell's further lines are drawn before the next cell, which goes back up to its row."""
    found: list[Line] = []
    for phrase in drawn:
        first = phrase.first
        for back in range(1, min(MAX_WRAPPED_LINES, len(found)) + 1):
            line = found[-back]
            if phrase.left < line.phrases[-1].right:
                break
            if first.is_level_with(line.first):
                for wrapped in found[len(found) - back + 1 :]:
                    line.phrases[-1].wrap(wrapped.phrases[0])
                del found[len(found) - back + 1 :]
                line.phrases.append(phrase)
                break
            if len(line.phrases) > 1:
                break
        if found and found[-1].phrases[-1] is phrase:
            continue
        if found and _is_beside_two_rows(found[-1], phrase):
            found[-1] = Line(first, [*found[-1].phrases, phrase])
        else:
            found.append(Line(first, [phrase]))
    return found


def _is_beside_two_rows(line: Line, following: Phrase) -> bool:
    """A cell that is centred on two rows is drawn before the upper one, and a little lower."""
    rise = line.first.baseline - following.first.baseline
    is_left = len(line.phrases) == 1 and line.phrases[0].right < following.left
    return is_left and 0 < rise < MAX_LEADING * following.first.size


def cell_of(parts: list[Phrase]) -> Cell:
    text = one_line([mended("\n".join(part.text for part in parts))])
    return Cell(text, bold=all(word.bold for part in parts for word in part.lines[0]))


def mended(text: str) -> str:
    """With its superscripts spelled, and the words that a line's end broke made whole."""

    def mend(found: re.Match[str]) -> str:
        head, hyphen, tail, rest = found.groups()
        is_compound = hyphen != "\xad" and (
            len(head) == 1
            or head.lower() in KEEPS_ITS_HYPHEN
            or tail in PARTICLES
            or (tail[0].isupper() and not head.isupper())
            or f"{head}-{tail}" in text
        )
        return f"{head}{'-' * is_compound}{tail}{rest}" + ("\n" if found[0][-1] == " " else "")

    return settle(BROKEN_WORD.sub(mend, text) if re.search("[-\u2010\xad]\n", text) else text)
