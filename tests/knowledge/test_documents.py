import asyncio
from uuid import uuid4

import pytest

from tests.knowledge.shelf import (
    DELIVERY,
    GLOBAL,
    OWN,
    RETURNS,
    add,
    replace,
    search,
    settled,
    titles,
    upload,
)
from tests.product import ok, refusal
from tests.readers.files import IMAGE, docx, pdf, writing
from tether.knowledge import documents, indexing, questions, retrieval
from workflows.indexing import resume


@pytest.fixture(scope="module")
async def idle(stack, apart):
    """An API with no worker, so that a test can take the steps itself."""
    async with stack.run(with_worker=False, database_url=apart, max_upload_bytes=1000) as product:
        yield product


async def test_a_document_is_added_listed_found_and_deleted(tenant, sql):
    url = "https://shop.example/returns"
    returns = await add(tenant, "Returns", RETURNS, url=url)
    assert (returns["status"], returns["chunks"], returns["reason"]) == ("ready", 1, None)
    assert returns["audience"] == ["customer", "staff", "visitor"]
    assert ok(await tenant.get(OWN)) == {"documents": [returns], "next_cursor": None}
    assert ok(await tenant.get(OWN, params={"status": "failed"}))["documents"] == []
    [hit] = await search(tenant, "Can I return my order?")
    assert (hit["document_id"], hit["url"], hit["text"]) == (returns["id"], url, RETURNS)

    assert (await tenant.delete(f"{OWN}/{returns['id']}")).status_code == 204
    assert await search(tenant, "Can I return my order?") == []
    for table in ("documents", "uploads", "originals", "chunks", "postings"):
        assert not await sql.fetchval(f"select true from {table} where tenant_id = $1", tenant.id)


async def test_no_other_tenant_and_no_guest_can_reach_a_document(tether, tenant):
    path = f"{OWN}/{(await add(tenant, 'Returns', RETURNS))['id']}"
    other = await tether.tenant()
    assert await search(other, "return an order") == []
    for response in (
        await other.get(path),
        await other.get(f"{path}/text"),
        await other.put(path, json={"text": "Mine now."}),
        await other.delete(path),
    ):
        assert refusal(response) == (404, "unknown_document")
    for guest in (tenant.visitor(), tenant.customer()):
        assert (await guest.post(f"{OWN}/search", json={"query": "return"})).status_code == 403
    assert (await tenant.post(GLOBAL, json={"title": "T", "text": "t"})).status_code == 403


async def test_global_documents_are_read_by_every_tenant_and_changed_by_none(start, apart):
    tether = await start(database_url=apart)
    tenant = await tether.tenant()
    shared = await add(tether.admin, "Manual", "Press the gear icon to export.", path=GLOBAL)
    await add(tether.admin, "Margins", "Export margins are secret.", GLOBAL, audience=["staff"])
    async with tether.services.db.tenant(tenant.id) as tx:
        assert (await retrieval.stock(tx, "visitor")).has_documents
        assert await tx.execute("delete from documents") == "DELETE 0"
    await add(tenant, "Ours", "We export to Armenia.")
    assert sorted(await titles(tenant, "export", audience="visitor")) == ["Manual", "Ours"]
    assert [row["title"] for row in ok(await tenant.get(OWN))["documents"]] == ["Ours"]
    assert (await tenant.delete(f"{OWN}/{shared['id']}")).status_code == 404
    listed = ok(await tether.admin.get("/v1/admin/tenants"))["tenants"]
    assert "Global knowledge" not in [row["name"] for row in listed]

    for document in ok(await tether.admin.get(GLOBAL))["documents"]:
        ok(await tether.admin.delete(f"{GLOBAL}/{document['id']}"))
    assert await titles(tenant, "export") == ["Ours"]


async def test_a_staff_document_stays_with_staff_through_replacements(tenant):
    margins = await add(tenant, "Margins", "Our margin on coffee is 40%.", audience=["staff"])
    await replace(tenant, margins, text="Our margin on coffee is 45%.")
    assert await titles(tenant, "coffee margin") == ["Margins"]
    assert await titles(tenant, "coffee margin", audience="customer") == []

    # The text that was written for staff is not opened up by a replacement that fails.
    await replace(tenant, margins, text=" ", audience=["customer", "staff"])
    assert await titles(tenant, "coffee margin", audience="customer") == []
    await replace(tenant, margins, text="Coffee has a margin.")
    assert await titles(tenant, "coffee margin", audience="customer") == ["Margins"]
    await replace(tenant, margins, text=" ", audience=["staff"])
    assert await titles(tenant, "coffee margin", audience="customer") == []


async def test_files_are_read_and_one_that_cannot_be_says_why(tenant):
    table = "<tbl><tr><tc><p><r><t>Kutaisi</t></r></p></tc></tr></tbl>"
    nul, scan, word, prices = await asyncio.gather(
        upload(tenant, "nul.pdf", pdf(writing("kettle\0warranty"))),
        upload(tenant, "scan.pdf", pdf(b"/Scan Do")),
        upload(tenant, "shops.docx", docx(table), title="Shops"),
        upload(tenant, "ფასები.csv", "ქალაქი;ფასი\r\nბათუმი;7".encode("utf-16"), audience="staff"),
    )
    assert (nul["status"], await titles(tenant, "warranty")) == ("ready", ["nul.pdf"])
    assert scan["status"] == "failed"
    assert "OCR" in scan["reason"]
    assert "old version" not in scan["reason"]
    assert await titles(tenant, "kutaisi") == [word["title"]] == ["Shops"]
    assert (prices["audience"], await titles(tenant, "batumshi")) == (["staff"], ["ფასები.csv"])


async def test_a_document_is_shown_as_it_was_read_with_its_warnings(tenant):
    document = await upload(tenant, "rules.pdf", pdf(writing("Cover"), IMAGE))
    path = f"{OWN}/{document['id']}/text"
    [warning] = document["warnings"]
    assert "not read: 2" in warning
    shown = {"version": 1, "warnings": [warning], "chunks": ["Cover"], "next_cursor": None}
    await replace(tenant, document, text=" ")
    assert ok(await tenant.get(path)) == shown

    rows = "".join(f"| Town{n} | {n} |\n" for n in range(100))
    document = await replace(tenant, document, text=f"| Town | Fee |\n|-|-|\n{rows}")
    first = ok(await tenant.get(path, params={"limit": 1}))
    rest = ok(await tenant.get(path, params={"cursor": first["next_cursor"]}))
    assert (document["warnings"], len(first["chunks"]), rest["next_cursor"]) == ([], 1, None)
    assert "\n\n".join(first["chunks"] + rest["chunks"]).split("\n\n") == [
        f"Town: Town{n} | Fee: {n}" for n in range(100)
    ]
    assert refusal(await tenant.get(path, params={"cursor": "x"})) == (400, "invalid_cursor")


async def test_a_failed_replacement_leaves_the_old_version_serving(tenant):
    returns = await add(tenant, "Returns", RETURNS)
    sent = ok(await tenant.put(f"{OWN}/{returns['id']}", files={"file": ("a.pdf", b"%PDF-1.7")}))
    broken = await settled(tenant, sent)
    empty = await replace(tenant, returns, title="Other", text="\n")
    assert (broken["status"], broken["version"], broken["serving_version"]) == ("failed", 2, 1)
    assert "PDF" in broken["reason"]
    assert "empty" in empty["reason"]
    assert broken["reason"].endswith("The old version still answers.")
    assert [(hit["title"], hit["text"]) for hit in await search(tenant, "return")] == [
        ("Returns", RETURNS)
    ]


async def test_searches_during_replacements_always_see_one_whole_version(tenant):
    def version(number):
        return "\n\n".join(f"Tariff v{number} " + f"part{part} " * 150 for part in "abc")

    document, seen = await add(tenant, "Tariffs", version(0)), []

    async def replace_often():
        for number in range(1, 6):
            await replace(tenant, document, text=version(number))

    replacing = asyncio.create_task(replace_often())
    while not replacing.done():
        seen.append([hit["text"].split()[1] for hit in await search(tenant, "tariff", limit=10)])
    await replacing
    assert all(len(versions) == 3 and len(set(versions)) == 1 for versions in seen)


async def test_steps_that_run_twice_or_too_late_change_nothing(idle):
    tenant, db = await idle.tenant(), idle.services.db

    async def due():
        async with db.tenant(tenant.id) as tx:
            [found] = await indexing.due(tx, None)
        return found

    document = ok(await tenant.post(OWN, json={"title": "Terms", "text": RETURNS}))
    overtaken = await due()
    await indexing.cut(db, overtaken)
    assert await search(tenant, "return") == []
    ok(await tenant.put(f"{OWN}/{document['id']}", json={"text": DELIVERY}))
    newest = await due()
    await asyncio.gather(indexing.cut(db, newest), indexing.cut(db, newest))
    await asyncio.gather(*(indexing.publish(db, step) for step in (overtaken, newest, newest)))
    await indexing.fail(db, newest, "Too late.")

    found = await settled(tenant, document)
    assert (found["status"], found["chunks"]) == ("ready", 1)
    assert [hit["text"] for hit in await search(tenant, "return by courier")] == [DELIVERY]


async def test_an_upload_whose_workflow_never_started_is_resumed(start, apart):
    tether = await start(database_url=apart)
    tenant = await tether.tenant()
    async with tether.services.db.tenant(tenant.id) as tx:
        document = await documents.add(tx, documents.Submission(f"# Returns\n{RETURNS}".encode()))
    await resume(tether.services.db, tether.temporal, tether.services.settings)
    assert (await settled(tenant, {"id": document.id}))["title"] == "Returns"


async def test_a_written_answer_is_edited_from_its_original_by_one_save_of_several(tenant):
    text = "# Fees\n\n| Town | Fee |\n|-|-|\n| Gori | ~~9~~ 5 |\n<!-- Ask Nino. -->"
    document = await add(tenant, "Fees", text, audience=["staff"])
    path = f"{OWN}/{document['id']}"
    original = {"version": 1, "title": "Fees", "text": text, "audience": ["staff"]}
    assert (document["written"], ok(await tenant.get(f"{path}/original"))) == (True, original)

    read = {"if_version": 1}
    saves = await asyncio.gather(
        *(tenant.put(path, json={"text": f"Fee {n}"}, params=read) for n in range(4))
    )
    [won] = [n for n, save in enumerate(saves) if save.is_success]
    assert {refusal(save) for save in saves if not save.is_success} == {(409, "stale_version")}
    assert refusal(await tenant.delete(path, params=read)) == (409, "stale_version")
    assert ok(await tenant.get(f"{path}/original"))["text"] == f"Fee {won}"

    await settled(tenant, document)
    await replace(tenant, document, title="Blank", text=" ")
    assert ok(await tenant.get(f"{path}/original")) == original | {
        "version": 3,
        "text": f"Fee {won}",
    }


async def test_an_answer_that_an_earlier_release_stored_is_pieced_together(tether, tenant, sql):
    text = "\n\n".join(
        ["# Where are you?", *(f"Shop {n}. " + "Far. " * 150 + "End." for n in "ABC")]
    )
    document = await add(tenant, "Where are you?", text)
    await sql.execute("delete from originals where tenant_id = $1", tenant.id)
    await sql.execute("update documents set question = null where tenant_id = $1", tenant.id)

    assert ok(await tenant.get(f"{OWN}/{document['id']}/original"))["text"] == text
    assert await titles(tenant, "where are you") == ["Where are you?"] * 3
    async with tether.services.db.tenant(tenant.id) as tx:
        await questions.sweep(tx)
        assert await tx.value("select question from documents where id = $1", document["id"])
    assert await titles(tenant, "where are you") == ["Where are you?"] * 3


async def test_a_replacement_is_cited_by_its_own_name(tenant):
    document = await add(tenant, "prices-2026.CSV", "Tea costs 5 GEL.")
    path = f"{OWN}/{document['id']}"

    ok(await tenant.put(path, files={"file": ("prices-2027.txt", b"Tea costs 6 GEL.")}))

    assert (await settled(tenant, document))["written"] is False
    assert await titles(tenant, "tea") == ["prices-2027.txt"]
    assert refusal(await tenant.get(f"{path}/original")) == (404, "not_written")


@pytest.mark.parametrize(
    ("sent", "status", "named"),
    [
        ({"json": {"title": "T"}}, 400, "`text`"),
        ({"json": []}, 400, "dictionary"),
        ({}, 400, "`text`"),
        ({"json": {"text": "t", "body": "b"}}, 400, "`body`"),
        ({"json": {"text": "t", "audience": []}}, 400, "`audience`"),
        ({"json": {"text": "t", "audience": ["admin"]}}, 400, "`audience.0`"),
        ({"json": {"text": "t", "url": "javascript:alert(1)"}}, 400, "`url`"),
        ({"files": {"document": ("a.txt", b"t")}}, 400, "`file`"),
        ({"files": {"file": ("a.txt", b"t")}, "data": {"audiense": "staff"}}, 400, "`audiense`"),
        ({"files": {"file": ("a.txt", b"t")}, "data": {"title": "a\0b"}}, 400, "NUL"),
        ({"files": {"file": ("a.txt", b"t" * 1001)}}, 413, "1,000 bytes"),
        ({"files": {"file": ("a.txt", b"t" * 50_000)}}, 413, "1,000 bytes"),
        ({"content": b"?", "headers": {"Content-Type": "multipart/form-data"}}, 400, "boundary"),
        (
            {"content": b"?", "headers": {"Content-Type": "multipart/form-data; boundary=b"}},
            400,
            "",
        ),
    ],
)
async def test_a_bad_upload_is_refused_with_its_cause(idle, sent, status, named):
    tenant = await idle.tenant()
    for response in (await tenant.post(OWN, **sent), await tenant.put(f"{OWN}/{uuid4()}", **sent)):
        assert response.status_code == status
        assert named in response.json()["message"]
