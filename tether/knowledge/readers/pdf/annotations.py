"""What lies over a page rather than in it: filled fields, links, typed text and strike-outs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from tether.knowledge.readers import typeset
from tether.knowledge.readers.pdf.page import Page
from tether.knowledge.readers.pdf.words import Box, Word

MAX_ON_A_PAGE = 1_000
UNSEEN_FLAGS = 2 | 32  # Hidden, and not for the screen.
PASSWORD, PUSH_BUTTON = 1 << 13, 1 << 16
FIELD_SIZE = 10


@dataclass(frozen=True)
class Annotation:
    kind: Literal["value", "link", "strike"]
    edges: tuple[float, ...]
    text: str = ""
    name: str = ""


def of(page: Any) -> Iterator[Annotation]:
    listed = _get(page, "/Annots")
    for each in listed[:MAX_ON_A_PAGE] if isinstance(listed, list) else ():
        with suppress(AttributeError, LookupError, TypeError, ValueError):  # A viewer skips it too.
            yield from _read(each.get_object())


def _read(found: Any) -> Iterator[Annotation]:
    if _get(found, "/F", 0) & UNSEEN_FLAGS:
        return
    left, bottom, right, top = map(float, found["/Rect"])
    edges = left, bottom, right, top
    match found["/Subtype"]:
        case "/Link":
            yield Annotation("link", edges, _string(found["/A"]["/URI"]))
        case "/FreeText":
            yield Annotation("value", edges, _string(found["/Contents"]))
        case "/Widget" if value := _value(found):
            name = _inherited(found, "/TU") or _inherited(found, "/T") or ""
            yield Annotation("value", edges, value, _string(name))
        case "/StrikeOut":
            points = [float(each) for each in _get(found, "/QuadPoints", ())]
            for at in range(0, len(points) - 7, 8):
                xs, ys = points[at : at + 8 : 2], points[at + 1 : at + 8 : 2]
                yield Annotation("strike", (min(xs), min(ys), max(xs), max(ys)))
            if not points:
                yield Annotation("strike", edges)


def _value(field: Any) -> str:
    kind, value = _inherited(field, "/FT"), _inherited(field, "/V")
    if kind == "/Sig" or (_inherited(field, "/Ff") or 0) & (PASSWORD | PUSH_BUTTON):
        return ""
    if kind == "/Btn":
        return "☐" if _get(field, "/AS", value) in (None, "/Off") else "☑"
    options = (each.get_object() for each in _inherited(field, "/Opt") or ())
    labels = {str(option[0]): option[1] for option in options if isinstance(option, list)}
    chosen = value if isinstance(value, list) else [value] if value else []
    return ", ".join(_string(labels.get(str(each), each)) for each in chosen)


def _get(found: Any, key: str, default: Any = None) -> Any:
    """`get` would leave a reference unresolved."""
    return found.get(key).get_object() if key in found else default


def _inherited(field: Any, key: str) -> Any:
    for _ in range(10):
        if key in field or "/Parent" not in field:
            break
        field = field["/Parent"]
    return _get(field, key)


def _string(value: Any) -> str:
    value = value.get_object() if hasattr(value, "get_object") else value
    value = value.get_data() if hasattr(value, "get_data") else value
    return " ".join((value.decode(errors="replace") if isinstance(value, bytes) else value).split())


def apply(annotations: list[Annotation], page: Page) -> None:
    for each in annotations:
        box = page.box(*each.edges)
        if each.kind == "value":
            _fill(page.words, box, each)
        elif each.kind == "strike":
            page.words = [word for word in page.words if not box.holds(word)]
        elif label := list(filter(box.holds, page.words)):
            spelled = typeset.address(" ".join(word.text for word in label), each.text)
            last = label[-1]
            bare = last.text.rstrip(".,;:")
            last.text = bare + spelled + last.text[len(bare) :]


def _fill(words: list[Word], box: Box, field: Annotation) -> None:
    """Beside its label. With none on its line, it goes under its own name."""
    size = min(FIELD_SIZE, box.bottom - box.top)
    right = min(box.right, box.left + len(field.text) * size / 2)
    value = Word(field.text, box.left, right, (box.top + box.bottom) / 2 + size / 3, size)
    level = [word for word in words if box.top - 2 <= word.middle[1] <= box.bottom + 2]
    if field.text in " ".join(word.text for word in level if box.holds(word)):
        return  # It is printed on the page as well.
    if not level:
        value.text = f"{field.name}: {field.text}" if field.name else field.text
        above = [w for w in words if w.baseline < value.baseline and w.left < box.right]
        nearest = max(above, key=lambda word: (round(word.baseline), word.left), default=None)
        words.insert(words.index(nearest) + 1 if nearest else len(words), value)
        return
    label = min(level, key=lambda word: abs(word.middle[0] - box.left))
    if before := [word for word in level if word.left < box.left]:
        label = max(before, key=lambda word: word.left)
    value.baseline, value.size = label.baseline, label.size
    if label.text.endswith(":") and before:
        label.text += f" {field.text}"
    else:
        words.insert(words.index(label) + bool(before), value)
