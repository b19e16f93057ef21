"""The time of the inbox's search, with 100,000 conversations of one tenant.

It drives a real `tether up` over HTTP. Each conversation has six messages in Georgian, Latin-typed
Georgian or English. Their words are made up, with the frequencies of a natural language, and are
filed by the code that the reconciler runs.
"""

import asyncio
import random
import time
from collections.abc import Iterator
from itertools import accumulate
from uuid import UUID, uuid4

from bench.dashboard import measure, signed_in, vacuum
from tether.inbox import filing
from tether.language.notice import Notice
from tether.plumbing.db import Database, open_database

CONVERSATIONS = 100_000
AT_ONCE = 5_000
WORDS_IN_MESSAGES = (10, 30, 8, 25, 6, 20)
VOCABULARY = 20_000
FREQUENCIES = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

_CONVERSATIONS = f"""
    insert into conversations (id, tenant_id, created_at, updated_at, session_id, owner_kind,
        owner_id, last_number, reply_language, handed_off_at, filed_number)
    select id, current_tenant(), at, at, 'session-' || n, 'customer', 'crm-' || n,
        {len(WORDS_IN_MESSAGES)}, 'en', case when n % 2500 = 0 then at end, {len(WORDS_IN_MESSAGES)}
    from unnest($1::uuid[], $2::int[]) new (id, n),
        lateral (select now() - ({CONVERSATIONS} - n) * interval '1 minute' as at) begun
"""
_MESSAGES = """
    insert into messages (id, tenant_id, conversation_id, number, position, role, text, blocks)
    select gen_random_uuid(), current_tenant(), id, n, n, (array['assistant', 'user'])[1 + n % 2],
        text, '[]'
    from unnest($1::uuid[], $2::int[], $3::text[]) said (id, n, text)
"""
_MEGABYTES = """
    select (pg_total_relation_size('conversation_terms')
        + pg_total_relation_size('term_postings')) >> 20
"""


def invented(consonants: str, vowels: str) -> list[str]:
    def word() -> str:
        syllables = random.randint(2, 4)
        return "".join(random.choice(consonants) + random.choice(vowels) for _ in range(syllables))

    return [word() for _ in range(VOCABULARY)]


random.seed(1)
GEORGIAN = ["შეკვეთა", *invented("ბგდვზთკლმნპრსტქშჩცხ", "აეიოუ")[1:]]
LATIN_TYPED = [Notice("", word, "").say("ka-Latn") for word in GEORGIAN]
ENGLISH = ["order", *invented("bcdfghlmnprstw", "aeiou")[1:]]


def messages(number: int) -> Iterator[str]:
    vocabulary = (GEORGIAN, GEORGIAN, LATIN_TYPED, ENGLISH)[number % 4]
    is_old = number < CONVERSATIONS // 10
    opening = f"{500_000 + number} {'christmas' if is_old else ''} "
    for count in WORDS_IN_MESSAGES:
        yield opening + " ".join(random.choices(vocabulary, cum_weights=FREQUENCIES, k=count))
        opening = ""


async def store(db: Database, tenant_id: UUID) -> None:
    for first in range(0, CONVERSATIONS, AT_ONCE):
        numbers = {uuid4(): number for number in range(first, first + AT_ONCE)}
        said = [
            (conversation_id, place, text)
            for conversation_id, number in numbers.items()
            for place, text in enumerate(messages(number), 1)
        ]
        async with db.tenant(tenant_id) as tx:
            await tx.execute("set local enable_seqscan = off")
            await tx.execute(_CONVERSATIONS, list(numbers), list(numbers.values()))
            await tx.execute(_MESSAGES, *zip(*said, strict=True))


async def file_all(db: Database, tenant_id: UUID) -> None:
    """As after an upgrade, beside the worker's own reconciler."""
    async with db.tenant(tenant_id) as tx:
        await tx.execute("update conversations set filed_number = 0")
    began, is_left = time.perf_counter(), True
    while is_left:
        await filing.file_backlog(db)
        async with db.tenant(tenant_id) as tx:
            is_left = await tx.value("select true from conversations where filed_number = 0")
    async with db.tenant(tenant_id) as tx:
        size = await tx.value(_MEGABYTES)
    seconds = time.perf_counter() - began
    print(f"{CONVERSATIONS:,} conversations were filed in {seconds:.0f} s, and take {size} MB")


async def main() -> None:
    async with signed_in() as (http, tenant_id, database_url):
        async with open_database(database_url, 1) as db:
            await store(db, tenant_id)
            await vacuum(database_url)
            await file_all(db, tenant_id)
        await vacuum(database_url)
        for name, query in {
            "the commonest word": "search=შეკვეთა",
            "the same, in Latin letters": "search=shekveta",
            "a word in 1 of 100": f"search={GEORGIAN[700]}",
            "a rare word": f"search={LATIN_TYPED[15_000]}",
            "an order's number": "search=512345",
            "a word that nobody said": "search=xylophone",
            "two common words that never meet": "search=shekveta order",
            "five words": f"search={' '.join(LATIN_TYPED[:5])}",
            "a word that only the oldest tenth has": "search=christmas",
            "a common word, among those with staff": "search=shekveta&status=handed_off",
        }.items():
            await measure(http, f"conversations?{query}", name)


if __name__ == "__main__":
    asyncio.run(main())
