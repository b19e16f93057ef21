from playwright.async_api import expect

from tests.knowledge.shelf import OWN, add, replace, search, settled
from tests.product import ok

PRICES = """<!-- Ask Nino. -->
| Town | Standard | Express |
|-|-|-|
| Gori | | 8 |
| Telavi | 6 | 9 |
"""


async def test_a_document_is_shown_as_read_and_edited_beside_a_colleague(desk, tenant):
    document = await add(tenant, "How much?", f"# How much?\n\n{PRICES}")
    await desk.go("knowledge")
    await expect(desk.row("How much?")).to_contain_text("Warnings: 1")
    await desk.follow("How much?")
    await expect(desk.main.locator(".note.warn[lang=en]")).to_contain_text("hides")
    await expect(desk.main.get_by_role("columnheader")).to_have_text(
        ["Town", "Standard", "Express"]
    )
    await expect(desk.row("Gori").get_by_role("cell")).to_have_text(["Gori", "", "8"])

    await desk.press("Edit")
    await expect(desk.field("Answer")).to_have_value(PRICES)
    await replace(tenant, document, title="What price?", text=f"# What price?\n\n{PRICES}")
    await desk.submit({"Answer": "It is free."})
    await expect(desk.dialog.locator(".theirs")).to_contain_text("What price?")
    await desk.press("Add my changes to theirs")
    await expect(desk.main.locator(".as-read")).to_have_text("What price?It is free.")

    await replace(tenant, document, text=" ")
    await desk.go("knowledge")
    await expect(desk.row("What price?").locator("[data-heading=Status]")).to_contain_text(
        "The old version still answers"
    )
    assert (await settled(tenant, document))["serving_version"] == 3
    assert [hit["title"] for hit in await search(tenant, "what price")] == ["What price?"]
    assert ok(await tenant.get(f"{OWN}/{document['id']}/original"))["text"].endswith("free.")
