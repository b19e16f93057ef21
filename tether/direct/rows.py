"""Of a table, the rows that a message asks about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

from tether.direct.planning import MOST_TERMS
from tether.direct.subjects import INFLECTED, SPELLED, Term, terms_of, words_of
from tether.knowledge import terms
from tether.knowledge.chunking import HEADING
from tether.knowledge.sections import Section
from tether.routing.message import Message

BETWEEN_CELLS = " | "
LONGEST_SUBHEADING = 60

Sign = tuple[Term, str]  # A term that a row holds, and how.


@dataclass(frozen=True)
class Run:
    """Rows that follow one another, and what stands over them."""

    prose: list[str]  # It always stays: it may say that prices are without tax.
    subheading: list[str]  # With any prose under it.
    rows: list[str]

    def only(self, meant: Sequence[str]) -> "Run":
        rows = [row for row in self.rows if row in meant]
        return Run(self.prose, self.subheading if rows else [], rows)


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
            for part in parts:
                replaced[part] = _with(part, [run.only([]) for run in _runs(part)])
            replaced[home] = _with(home, _gathered(home, parts, meant))
    return [kept for section in sections if (kept := replaced.get(section, section))]


def _terms_of(message: Message) -> list[Term]:
    """With its numbers and lone letters, which name no subject, but may name a size or a room."""
    codes = dict.fromkeys(w.text for w in message.words if not (w.is_content or w.is_stop))
    found = [Term(code, terms.of_word(code, "en"), frozenset(), False) for code in codes]
    return [*terms_of(message)[:MOST_TERMS], *found[:MOST_TERMS]]


def _is_a_row(paragraph: str) -> bool:
    return BETWEEN_CELLS in paragraph and "\n" not in paragraph and not HEADING.match(paragraph)


def _runs(section: Section) -> list[Run]:
    """The last has no rows, if prose ends the section."""
    runs: list[Run] = []
    prose: list[str] = []
    for are_rows, group in groupby(section.text.split("\n\n"), _is_a_row):
        if not are_rows:
            prose = list(group)
            continue
        rows = list(group)
        banners = {row.partition(BETWEEN_CELLS)[0] for row in rows}  # Each row repeats its own.
        prose = [each for each in prose if each not in banners]
        labels = [at for at, each in enumerate(prose) if _is_a_subheading(each)]
        start = max(labels, default=len(prose))
        runs.append(Run(prose[:start], prose[start:], rows))
        prose = []
    return [*runs, Run(prose, [], [])] if prose else runs


def _is_a_subheading(paragraph: str) -> bool:
    is_a_sentence = paragraph.rstrip("*_").endswith((".", "!"))
    return len(paragraph) <= LONGEST_SUBHEADING and not (is_a_sentence or HEADING.match(paragraph))


def _rows(section: Section) -> list[str]:
    return list(filter(_is_a_row, section.text.split("\n\n")))


def _gathered(home: Section, parts: list[Section], meant: list[str]) -> list[Run]:
    """The home's runs with only the rows that are meant, and those of the other parts."""
    own = [run.only(meant) for run in _runs(home)]
    others = [run.only(meant) for part in parts if part is not home for run in _runs(part)]
    guests = [replace(run, prose=[]) for run in others if run.rows]
    # A row whose subheading is in an earlier chunk must not come to stand under another.
    bare = [row for run in guests if not run.subheading for row in run.rows]
    filled = [at for at, run in enumerate(own) if run.rows]
    own[filled[-1] + 1 : filled[-1] + 1] = [run for run in guests if run.subheading]
    first = own[filled[0]]
    own[filled[0] : filled[0] + 1] = (
        [Run(first.prose, [], bare), replace(first, prose=[])]
        if first.subheading
        else [replace(first, rows=first.rows + bare)]
    )
    return own


def _with(section: Section, runs: list[Run]) -> Section | None:
    text = "\n\n".join(each for run in runs for each in (*run.prose, *run.subheading, *run.rows))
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
