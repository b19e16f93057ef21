"""Choices, and cards in the business's own words, with no model."""

import pytest
from playwright.async_api import expect

from tests.browser import assert_accessible
from tests.widget.site import Site


@pytest.fixture
async def site(modelless, host, open_page):
    tenant = await modelless.tenant()
    cancel = tenant.write_tool(
        "cancel_order",
        direct=[],
        lookup={"tool": "get_order", "arguments": {"order_id": "arguments.order_id"}},
        rules=[{"when": "facts.total > 100", "then": "staff"}],
        summary={"en": "Cancel <b>{facts.item}</b> for {facts.total} GEL"},
    )
    await tenant.register(tenant.tool(direct=["item"]), cancel)
    host.on("/get_order", {"item": "Tea", "total": 45})
    return Site(modelless, tenant, host, open_page)


async def test_a_choice_leads_to_a_card_that_is_asked_again_when_its_facts_change(site, host):
    chat = await site.visit(token=site.tenant.token("7"))
    await chat.say("cancel the mug in order 1044")
    await expect(chat.answers.last).not_to_contain_text("1. ")
    await chat.thread.get_by_role("button", name="Cancel order: 1044").dblclick(delay=80)

    await expect(chat.card.locator("h3")).to_have_text("Cancel <b>Tea</b> for 45 GEL")
    await expect(chat.thread.locator(".chip:enabled")).to_have_count(0)
    assert len(await site.prompts()) == 2
    await chat.card.locator("summary").click()
    await expect(chat.card.get_by_text("1044")).to_be_visible()
    await assert_accessible(chat.page)

    host.on("/get_order", {"item": "Tea", "total": 40})
    await chat.card.locator(".confirm").dblclick(delay=150)
    await expect(chat.card.locator("h3")).to_contain_text("for 40 GEL")

    host.on("/get_order", {"item": "Tea", "total": 140})
    await chat.card.locator(".confirm").click()
    await expect(chat.card.locator("h3")).to_contain_text("for 140 GEL")
    await expect(chat.card.locator("button, .problem")).to_have_count(0)
    assert host.requests_to("/cancel_order") == []
