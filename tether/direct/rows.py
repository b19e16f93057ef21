"""Of a table, the rows that a message asks about."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from tether.direct.planning import MOST_TERMS
from tether.direct.subjects import INFLECTED, SPELLED, Term, terms_of, words_of
from tether.knowledge import terms
from tether.knowledge.chunking import HEADING
from tether.knowledge.sections import Section
from tether.routing.message import Message

BETWEEN_CELLS = " | "

Sign = tuple[Term, str]  # A term that a row holds, and how.


def narrowed(sections: Sequence[Section], message: Message) -> list[Section]:
    """A long table comes in several sections. The rows that are meant gather in one of them."""
    said = _terms_of(message)
    tables: dict[object, list[Section]] = defaultdict(list)
    for section in sections:
        tables[section.document_id, section.heading].append(section)
    replaced: dict[Section, Section | None] = {}
    for parts in tables.values():
        rows = [row for part in parts for row in _rows(part)]
        if meant := _meant(rows, said, parts[0]):
            home = next(part for part in parts if meant[0] in _rows(part))
            replaced |= {part: _with(part, meant if part is home else []) for part in parts}
    return [kept for section in sections if (kept := replaced.get(section, section))]


def _terms_of(message: Message) -> list[Term]:
    """With its numbers and lone letters, which name no subject, but may name a size or a room."""
    codes = dict.fromkeys(w.text for w in message.words if not (w.is_content or w.is_stop))
    found = [Term(code, terms.of_word(code, "en"), frozenset(), False) for code in codes]
    return [*terms_of(message)[:MOST_TERMS], *found[:MOST_TERMS]]


def _rows(section: Section) -> list[str]:
    return [
        paragraph
        for paragraph in section.text.split("\n\n")
        if BETWEEN_CELLS in paragraph and "\n" not in paragraph and not HEADING.match(paragraph)
    ]


def _with(section: Section, meant: list[str]) -> Section | None:
    """These rows in place of its own. The prose stays: it may say that prices are without tax."""
    rows, paragraphs = _rows(section), section.text.split("\n\n")
    if not rows:
        return section
    banners = {row.partition(BETWEEN_CELLS)[0] for row in rows}
    dropped, place = {*banners, *rows}, paragraphs.index(rows[0])
    before, after = (
        [each for each in side if each not in dropped]
        for side in (paragraphs[:place], paragraphs[place:])
    )
    text = "\n\n".join([*before, *meant, *after])
    return section.model_copy(update={"text": text}) if HEADING.sub("", text).strip() else None


def _meant(rows: list[str], said: Sequence[Term], table: Section) -> list[str]:
    """Those that no other row outdoes, so that two towns get a row each."""
    if len(rows) < 2:
        return []
    cells = {row: list(map(_named, row.split(BETWEEN_CELLS))) for row in rows}
    names = dict.fromkeys(name for name, _ in chain(*cells.values()))
    # What the table is about tells no row from another.
    frame = words_of(", ".join([table.title, table.heading, *names]))
    telling = [term for term in said if frame.account_for(term) < INFLECTED]
    signs = {row: _signs([value for _, value in cells[row]], telling) for row in rows}
    shared = set.intersection(*signs.values())
    signs = {row: found - shared for row, found in signs.items() if found - shared}
    return [row for row in signs if not any(_outdoes(each, signs[row]) for each in signs.values())]


def _outdoes(one: set[Sign], other: set[Sign]) -> bool:
    """Names come first: the 2 of "2 kettles to Gori" may well be another town's price."""
    names, others = ({*filter(_is_a_name, signs)} for signs in (one, other))
    return one > other if names == others else names > others


def _named(cell: str) -> tuple[str, str]:
    name, colon, value = cell.partition(": ")
    return (name, value) if colon else ("", cell)


def _signs(values: list[str], said: Sequence[Term]) -> set[Sign]:
    whole, first = words_of(", ".join(values)), words_of(values[0])
    return {
        *((term, "held") for term in said if whole.account_for(term) >= INFLECTED),
        *((term, "spelled") for term in said if whole.account_for(term) == SPELLED),
        *((term, "leading") for term in said if first.account_for(term) >= INFLECTED),
    }


def _is_a_name(sign: Sign) -> bool:
    term, how = sign
    return how == "leading" or term.is_specific
