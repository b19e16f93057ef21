import asyncio
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import demo
from tests.knowledge.shelf import OWN, add, replace, search
from tests.product import ok
from tether.knowledge import chunking, library, postings, retrieval, terms


@pytest.fixture(scope="module")
async def shop(tether):
    tenant = await tether.tenant()
    files = Path(demo.__file__).with_name("documents").glob("*.md")
    await asyncio.gather(*(add(tenant, file.stem, file.read_text("utf-8")) for file in files))
    return tenant


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("What is your returns policy?", "returns.en"),
        ("Какая у вас политика возврата?", "returns.ru"),
        ("kakie u vas usloviya vozvrata", "returns.ru"),
        ("როგორია თქვენი დაბრუნების პოლიტიკა?", "returns.ka"),
        ("rogoria tqveni dabrunebis politika?", "returns.ka"),
        ("ra aris dabrunebis wesebi", "returns.ka"),
        ("ᲓᲐᲑᲠᲣᲜᲔᲑᲘᲡ ᲞᲘᲠᲝᲑᲔᲑᲘ", "returns.ka"),
        ("შემიძლია ნივთი დავაბრუნო?", "returns.ka"),
        ("miwodeba", "delivery.ka"),
        ("How long does shipping take?", "delivery.en"),
        ("сколько стоит доставка", "delivery.ru"),
    ],
)
async def test_a_plain_question_has_a_clear_answer(shop, question, title):
    best, *_ = await search(shop, question)
    assert (best["title"], best["clear"], best["relevant"]) == (title, True, True)


@pytest.mark.parametrize(
    ("message", "concerned"),
    [
        ("Do you deliver on Sunday?", True),
        ("Where is my order?", True),
        ("What is your privacy policy?", False),
        ("What time is it?", False),
        ("What is the weather in Tbilisi?", False),
        ("რა ამინდია თბილისში?", False),
        ("Напиши стихи про деньги", False),
        ("?!", False),
    ],
)
async def test_a_shared_word_is_not_yet_an_answer(tether, shop, message, concerned):
    async with tether.services.db.tenant(shop.id) as tx:
        assert await retrieval.concerns(tx, message, "visitor") == concerned
    assert not any(hit["clear"] for hit in await search(shop, message))


async def test_a_library_of_one_sentence_answers_too(tenant):
    await add(tenant, "Notes", "Every kettle carries a two-year warranty.")
    [hit] = await search(tenant, "How long is the warranty on a kettle?")
    assert hit["clear"]


async def test_the_postings_always_mirror_the_chunks(tether, tenant, sql):
    chance, words = random.Random(4), ["kettle", "coffee", "refund", "ჩაი", "заказ", "42"]

    def text():
        paragraphs = (chance.sample(words, 2) * 80 for _ in range(chance.randint(1, 4)))
        return "\n\n".join(map(" ".join, paragraphs))

    held = [await add(tenant, "A", text())]
    # The next documents straddle two blocks, far from the first.
    far = 5000 * postings.BLOCK - 3
    await sql.execute("update libraries set next_number = $2 where tenant_id = $1", tenant.id, far)
    held += await asyncio.gather(*(add(tenant, "A", text()) for _ in range(6)))
    # One more fills a block of its own, and has neighbours at both ends.
    long = await add(tenant, "A", f"# Tea\n\nkettle{'.' * 700}\n\n" * (2 * postings.BLOCK))
    held.append(await add(tenant, "A", text()))
    await asyncio.gather(
        tenant.delete(f"{OWN}/{long['id']}"),
        *(replace(tenant, document, text=text()) for document in held[1::3]),
        *(tenant.delete(f"{OWN}/{document['id']}") for document in held[2::3]),
    )

    chunks = await sql.fetch("select number, terms from chunks where tenant_id = $1", tenant.id)
    filed = await sql.fetch("select distinct term from postings where tenant_id = $1", tenant.id)
    async with tether.services.db.tenant(tenant.id) as tx:
        matches = await postings.find(tx, [row["term"] for row in filed], library.bits(["staff"]))
        assert await library.sizes(tx) == {tenant.id: len(chunks)}
    assert sorted(
        (match.term, number, weight)
        for match in matches
        for number, weight in zip(match.numbers, match.weights, strict=True)
    ) == sorted(
        (packed >> terms.TERM_SHIFT, number, packed & terms.FULL_WEIGHT)
        for number, packed_terms in chunks
        for packed in packed_terms
    )
    found = {hit["document_id"] for hit in await search(tenant, " ".join(words), limit=50)}
    assert found == {row["id"] for row in ok(await tenant.get(OWN))["documents"]}


def test_a_chunk_from_the_middle_of_a_section_carries_its_heading():
    text = "# Shop\n\n## Warranty\n\n" + "It lasts two years. " * 100 + "\n\n## Hours\n\nAll day."
    chunks = [chunk for chunk, _ in chunking.pieces("Guide", text)]
    assert all("## Warranty\n\nIt lasts" in chunk for chunk in chunks if "lasts" in chunk)
    assert chunks[-1].endswith("## Hours\n\nAll day.")


def test_line_ends_and_a_byte_order_mark_change_nothing():
    text = "# Returns\n\nWithin 30 days.\n"
    saved = "\ufeff" + text.replace("\n", "\r\n")
    assert list(chunking.pieces("T", saved)) == list(chunking.pieces("T", text))
    assert chunking.first_heading(saved) == "Returns"


@given(st.lists(st.tuples(st.sampled_from(["\n\n", "\n# ", "\n## ", " "]), st.integers(1, 900))))
def test_chunking_loses_no_word_and_keeps_chunks_short(parts):
    text = "".join(f"{gap}w{at} {'x ' * length}" for at, (gap, length) in enumerate(parts))
    chunks = [chunk for chunk, _ in chunking.pieces("T", text)]
    assert set(text.split()) == {word for chunk in chunks for word in chunk.split()}
    assert all(len(chunk) <= 2 * chunking.CHUNK_CHARACTERS + 2 for chunk in chunks)


@given(st.text())
def test_a_chunk_holds_every_word_of_its_own_text_as_a_question(text):
    held = {packed >> terms.TERM_SHIFT for packed in terms.of_chunk(text, "")}
    assert all(any(r.is_among(held) for r in word) for word in terms.of_question(text).words)
