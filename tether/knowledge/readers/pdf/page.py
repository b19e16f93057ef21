"""What a reader sees on one page: its words, its ruled lines and its pictures."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from ctypes import addressof, c_double, c_float, c_int, c_uint, create_string_buffer
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import pypdfium2
from pypdfium2 import raw

from tether.knowledge.readers.pdf.words import Box, Word
from tether.knowledge.readers.typeset import Look

FEW_LETTERS = 200  # A scanner's stamp, a page number or a caption.
LARGE_PICTURE = 0.25  # Of the page.
OUTLINED_TEXT_SEGMENTS = 300
MAX_RULES = 3_000
MAX_BACKGROUNDS = 500
THIN = 2.5
WORD = re.compile(r"[^\s\0\x02\ufffe]+[\x02\ufffe]?")  # PDFium's marks for a line's last hyphen.
UNNAMED = re.compile("[\x01\x03-\x08\x0e-\x1f\ufffd\ue000-\uefff]")
TURNS = {0: (1, 0, 0, -1), 90: (0, 1, 1, 0), 180: (-1, 0, 0, 1), 270: (0, -1, -1, 0)}


@dataclass(frozen=True, slots=True)
class _Type:
    """How one of the page's text objects is set."""

    look: Look
    size: float
    is_white: bool
    is_invisible: bool


class Page:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.rules: list[Box] = []
        self.hides_text = False
        self.lost_letters = 0
        self._pictures: list[Box] = []
        self._backgrounds: list[Box] = []
        self._segments = 0
        self._types: dict[int, _Type] = {}
        text = page.get_textpage()
        self._text = text.raw
        characters = range(text.count_chars())
        codes = map(partial(raw.FPDFText_GetUnicode, text.raw), characters)
        self._letters = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
        self._orient(page)
        self._survey(page)
        self._covered = sum(box.area for box in self._pictures) / (self.frame.area or 1)
        self.words = self._once(self._visible())
        self.strike([rule for rule in self.rules if rule.bottom - rule.top < THIN])

    def place(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, across, down = self._turn
        return a * x + b * y - across, c * x + d * y - down

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        return Box.around([self.place(left, bottom), self.place(right, top)])

    @property
    def is_a_scan(self) -> bool:
        if not self.words:
            return bool(self._pictures) or self._segments > OUTLINED_TEXT_SEGMENTS
        has_few = sum(len(word.text) for word in self.words) < FEW_LETTERS
        return has_few and self._covered > LARGE_PICTURE

    @property
    def is_garbled(self) -> bool:
        return self.lost_letters > len(self._letters) / 5

    @property
    def has_large_picture(self) -> bool:
        """One with no text over it, as a background has."""
        large = (box for box in self._pictures if box.area > LARGE_PICTURE * self.frame.area)
        return any(not any(map(box.holds, self.words)) for box in large)

    def add_recognised(self, words: list[Word]) -> None:
        """The page's own words are exact, so OCR adds only those that stand elsewhere."""
        own = [Box(w.left, w.baseline - w.size, w.right, w.baseline + 2) for w in self.words]
        self.words += [word for word in words if not any(box.holds(word) for box in own)]

    def strike(self, lines: list[Box]) -> None:
        """Drops the words that these lines cross out."""
        by_height: dict[int, list[Box]] = defaultdict(list)
        for line in lines:
            by_height[round((line.top + line.bottom) / 2)].append(line)

        def is_struck(word: Word) -> bool:
            low, high = (round(word.baseline - share * word.size) for share in (0.2, 0.45))
            return any(
                min(line.right, word.right) - max(line.left, word.left)
                > 0.7 * (word.right - word.left)
                for height in range(max(high, low - 40), low + 1)
                for line in by_height.get(height, ())
            )

        if lines:
            struck = set(filter(is_struck, self.words))
            for word, following in pairwise(self.words):
                following.joined &= word.joined or word not in struck
            self.words = [word for word in self.words if word not in struck]

    def _orient(self, page: pypdfium2.PdfPage) -> None:
        """So that the text runs from left to right, whether or not the page says it is turned."""
        turn, count = page.get_rotation(), len(self._letters)
        if count > FEW_LETTERS:
            matrices = map(self._matrix, range(0, count, count // 9))
            angles = Counter(round(math.degrees(math.atan2(m.b, m.a)) / 90) % 4 for m in matrices)
            turn = 90 * angles.most_common(1)[0][0]
        self._turn: tuple[float, ...] = (*TURNS[turn], 0, 0)
        corner = self.box(*page.get_bbox())
        self._turn = (*TURNS[turn], corner.left, corner.top)
        self.frame = self.box(*page.get_bbox())

    def _matrix(self, index: int) -> Any:
        raw.FPDFText_GetMatrix(self._text, index, matrix := raw.FS_MATRIX())
        return matrix

    def _survey(self, page: pypdfium2.PdfPage) -> None:
        kinds = raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING
        for drawn in page.get_objects(kinds):
            outer, form = pypdfium2.PdfMatrix(), drawn.container
            while form is not None:
                outer, form = outer.multiply(form.get_matrix()), form.container
            box = self.box(*outer.on_rect(*drawn.get_bounds()))
            if drawn.type == raw.FPDF_PAGEOBJ_PATH:
                self._trace(drawn.raw, drawn.get_matrix().multiply(outer), box)
                continue
            self._backgrounds.append(box)
            if drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
                self._pictures.append(box)

    def _trace(self, path: Any, matrix: pypdfium2.PdfMatrix, box: Box) -> None:
        raw.FPDFPath_GetDrawMode(path, filled := c_int(), stroked := c_int())
        is_inked = filled.value and not _is_white(path)
        if is_inked:
            self._backgrounds.append(box)
        count = raw.FPDFPath_CountSegments(path)
        self._segments += count
        if count + len(self.rules) > MAX_RULES or not (is_inked or stroked.value):
            return
        figures: list[list[tuple[float, float]]] = []
        for index in range(count):
            segment = raw.FPDFPath_GetPathSegment(path, index)
            raw.FPDFPathSegment_GetPoint(segment, x := c_float(), y := c_float())
            if not figures or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
                figures.append([])
            figures[-1].append(self.place(*matrix.on_point(x.value, y.value)))
        for points in figures:
            for line in map(Box.around, pairwise(points) if stroked.value else [points]):
                thickness, length = sorted([line.right - line.left, line.bottom - line.top])
                if thickness < THIN < length:
                    self.rules.append(line)

    def _visible(self) -> Iterator[Word]:
        for word, type in self._drawn():
            # The invisible words over a scan are what an earlier OCR made of it.
            is_unseen = (
                (type.is_invisible and not self._is_over(self._pictures, word))
                or (type.is_white and not self._is_over(self._backgrounds, word))
                or not self.frame.holds(word)
            )
            self.hides_text |= is_unseen
            if not is_unseen:
                yield word

    @staticmethod
    def _is_over(boxes: list[Box], word: Word) -> bool:
        return len(boxes) > MAX_BACKGROUNDS or any(box.holds(word) for box in boxes)

    def _drawn(self) -> Iterator[tuple[Word, _Type]]:
        x, y, edges = c_double(), c_double(), raw.FS_RECTF()
        for found in WORD.finditer(self._letters):
            for start, end, type in self._runs(*found.span()):
                raw.FPDFText_GetCharOrigin(self._text, start, x, y)
                raw.FPDFText_GetLooseCharBox(self._text, end - 1, edges)
                left, baseline = self.place(x.value, y.value)
                right = max(
                    self.place(edges.left, edges.top)[0], self.place(edges.right, edges.bottom)[0]
                )
                text = self._letters[start:end]
                is_unnamed = raw.FPDFText_HasUnicodeMapError(self._text, start) == 1
                if is_unnamed and (len(text) > 1 or text.isalpha()):  # Alone, it is a bullet.
                    self.lost_letters += len(text)
                elif not text.isprintable():
                    self.lost_letters += len(UNNAMED.findall(text))
                if text[-1] in "\x02\ufffe":
                    text = text[:-1] + "-"
                word = Word(type.look.shown(text), left, right, baseline, type.size, type.look.bold)
                word.joined = start > found.start()
                yield word, type

    def _runs(self, start: int, end: int) -> Iterator[tuple[int, int, _Type]]:
        """A word in parts, where its type changes inside it."""
        type = self._type(start)
        if end - start > 1 and self._type(end - 1) is not type:
            for index in range(start + 1, end):
                if (following := self._type(index)) is not type:
                    yield start, index, type
                    start, type = index, following
        yield start, end, type

    def _type(self, index: int) -> _Type:
        drawn = raw.FPDFText_GetTextObject(self._text, index)
        key = addressof(drawn.contents) if drawn else 0
        if key not in self._types:
            name, matrix = create_string_buffer(256), self._matrix(index)
            raw.FPDFText_GetFontInfo(self._text, index, name, len(name), None)
            font = name.value.decode(errors="replace")
            mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
            self._types[key] = _Type(
                Look(font, bold="bold" in font.lower()),
                abs(raw.FPDFText_GetFontSize(self._text, index)) * math.hypot(matrix.c, matrix.d),
                mode == raw.FPDF_TEXTRENDERMODE_FILL and _is_white(drawn),
                mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
            )
        return self._types[key]

    @staticmethod
    def _once(words: Iterator[Word]) -> list[Word]:
        """Some programs make bold by printing a word again, a hair to the side."""
        kept: list[Word] = []
        seen: dict[tuple[str, int], list[Word]] = {}
        for word in words:
            row, near = int(word.baseline // 4), word.size / 8
            same = (w for at in (row - 1, row, row + 1) for w in seen.get((word.text, at), ()))
            if twin := next((w for w in same if math.dist(w.middle, word.middle) < near), None):
                twin.bold = True
            else:
                kept.append(word)
                seen.setdefault((word.text, row), []).append(word)
        return kept


def _is_white(drawn: Any) -> bool:
    red, green, blue, opacity = c_uint(), c_uint(), c_uint(), c_uint()
    has_colour = raw.FPDFPageObj_GetFillColor(drawn, red, green, blue, opacity)
    return bool(has_colour) and min(red.value, green.value, blue.value) > 250
