"""Finds a written answer by its own question, which may have no word that a search would use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any
from uuid import UUID

from tether.knowledge import library
from tether.knowledge.cutting import MAX_TITLE
from tether.language import georgian, words
from tether.plumbing.db import Tx
from tether.tenancy.owners import OwnerKind

WHOLE_CHUNKS = 3  # Of a longer text, the opening alone answers its title.
MOST_SENTENCES = 6
MOST_BEFORE, MOST_AFTER = 3, 2  # Words around a question, such as "good morning" and "please".
MOST_UNFILED = 200
FILED_AT_ONCE = 2_000

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n")

_TITLED = f"""
    select id, title, url, serving_version, chunks from (
        select * from documents
        where written and question = any($1) and tenant_id = {library.IN_REACH}
        union all (
            select * from documents
            where written and question is null and tenant_id = {library.IN_REACH}
            limit {MOST_UNFILED}
        )
    ) titled where serving_version is not null and $2 = any(audience)
    order by tenant_id = current_tenant() desc, updated_at desc
"""


@dataclass(frozen=True)
class Answer:
    document_id: UUID
    title: str
    url: str | None
    chunks: list[str]

    @property
    def source(self) -> dict[str, Any]:
        """The fields that its passages share."""
        return {"document_id": self.document_id, "title": self.title, "url": self.url}


def key(question: str) -> str:
    """The same in any case, with any punctuation, and for Georgian in either script."""
    return _joined(words.tokens(question.lower()))


def keys(wording: str) -> set[str]:
    """Latin letters may also be Russian, or the Georgian keyboard's, where R is ღ."""
    if len(wording) > 2 * MAX_TITLE:
        return set()
    russian = _joined([words.to_cyrillic(word) for word in words.tokens(wording.lower())])
    keyboard = wording.replace("R", "ღ"), wording[:1] + wording[1:].replace("R", "ღ")
    return {key(wording), *map(key, keyboard), russian} - {""}


def _joined(said: list[str]) -> str:
    """Without spaces, so that "Wi-Fi" is "wifi", but 1.5 is not 15."""
    return "".join(
        f" {word} " if word.isdigit() else georgian.fold(words.fold_russian(word)) for word in said
    )


def trimmings(text: str) -> Iterator[tuple[str, str]]:
    """The text without a few words at its ends, and those words. The whole of it comes first."""
    said = words.tokens(text) if len(text) <= 2 * MAX_TITLE else []
    for start, after in product(range(MOST_BEFORE + 1), range(MOST_AFTER + 1)):
        if start < (end := len(said) - after):
            yield " ".join(said[start:end]), " ".join(said[:start] + said[end:])


async def asked_in(tx: Tx, text: str, reader: OwnerKind) -> Answer | None:
    """A title counts as the whole text, or, if it is put as a question, among a few other words."""
    sentences = _SENTENCE_END.split(text, MOST_SENTENCES)[:MOST_SENTENCES]
    parts = dict.fromkeys([text, text.partition("\n")[0], *sentences])
    among = [wording for part in parts for wording, _ in trimmings(part)]
    return await answer_to(tx, [text, text.partition("\n")[0]], reader, among=among)


async def answer_to(
    tx: Tx, wordings: Sequence[str], reader: OwnerKind, *, among: Sequence[str] = ()
) -> Answer | None:
    """The answer whose title is the earliest of the wordings; of several such, the newest."""
    whole = [each for wording in wordings for each in sorted(keys(wording))]
    sought = [*dict.fromkeys(whole + [each for part in among for each in sorted(keys(part))])]
    titled = [
        (sought.index(filed), row)
        for row in (await tx.records(_TITLED, sought, reader) if sought else ())
        if (filed := key(row["title"])) in (sought if row["title"].endswith("?") else whole)
    ]
    for _, row in sorted(titled, key=lambda pair: pair[0]):
        # A chunk has an audience of its own, until the version that widens it is served.
        if chunks := await tx.value(
            "select array_agg(text order by position) from chunks"
            " where document_id = $1 and version = $2 and position < $3 and audience & $4 > 0",
            row["id"],
            row["serving_version"],
            WHOLE_CHUNKS if row["chunks"] <= WHOLE_CHUNKS else 1,
            library.bits([reader]),
        ):
            return Answer(row["id"], row["title"], row["url"], chunks)
    return None


async def sweep(tx: Tx) -> None:
    """Files the answers that an earlier release stored. Until then, each search reads them."""
    unfiled = await tx.records(
        "select id, title from documents where written and question is null"
        f" limit {FILED_AT_ONCE} for no key update skip locked"
    )
    if unfiled:
        await tx.execute_many(
            "update documents set question = $2 where id = $1",
            [(row["id"], key(row["title"])) for row in unfiled],
        )
