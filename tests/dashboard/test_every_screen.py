"""A tour of a tenant that has something on every screen, with markup wherever text can go."""

import re

import pytest
from playwright.async_api import expect

from api.routes.dashboard import STATIC
from tests.browser import DESKTOP, PHONE, assert_accessible
from tests.dashboard.desk import Desk
from tests.knowledge.shelf import add
from tests.peers.provider import call, say
from tests.product import ok

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
async def tour(tether, stack):
    """The tenant, and for each screen the elements that must show the markup as text."""
    provider, host = stack.provider, stack.host
    provider.clear()
    tenant = await tether.tenant(name=MARKUP)
    host.on("/get_order", {"status": MARKUP})
    host.on("/refund_order", {"note": MARKUP})
    host.on("/events", {})
    ok(await tenant.put("/v1/webhook", json={"url": host.url("/events")}))
    provider.script(say(""))  # A question to mend.
    await tenant.chat(f"Where is my parcel? {MARKUP}")
    ruled = {
        "approval": "staff",
        "rules": [{"when": f'arguments.order_id == "not {MARKUP}"', "then": "deny"}],
        "allowances": [{"sum": "1", "seconds": 60, "at_most": 5}],
    }
    await tenant.register(tenant.tool(description=MARKUP), tenant.write_tool(**ruled))
    table = f"| Way | Days |\n|-|-|\n| {MARKUP} | 5 |"
    text = f"A refund of an order takes five days. {MARKUP}\n\n{table}"
    document = await add(tenant, MARKUP, text)
    ok(await tenant.post("/v1/staff", json={"email": "help@shop.example", "name": MARKUP}))
    ok(await tenant.put("/v1/instructions", json={"text": MARKUP}))
    suggestion = {"lexicon": {"orders": ["parcel"]}, "source": MARKUP}
    ok(await tenant.post("/v1/domain-pack/suggestions", json=suggestion))

    customer = tenant.customer(MARKUP)
    provider.script(
        call(("get_order", {"order_id": "1"})),
        call(("refund_order", {"order_id": MARKUP}), ("refund_order", {"order_id": "2"})),
        say(f"`{MARKUP}`\n\n| Order | Status |\n|-|-|\n| 1 | Sent |"),
    )
    answer = await customer.chat(f"Refund my order in five days {MARKUP}")
    done = answer["actions"][1]
    await tenant.settled(ok(await tenant.post(f"/v1/actions/{done['id']}/confirm")))
    conversation = done["conversation_id"]
    ok(await tenant.post(f"/v1/conversations/{conversation}/handoff"))
    ok(await tenant.post(f"/v1/conversations/{conversation}/messages", json={"text": MARKUP}))

    return tenant, {
        "overview": [".entries a.plain"],
        "inbox": [".threads strong", ".threads span"],
        f"inbox/{conversation}": [".user p", ".assistant p", ".staff p", ".action pre"],
        "approvals": [".action strong", ".action pre", "td a"],
        f"approvals/{done['id']}": [".entries pre"],
        "turns": ["td a"],
        f"turns/{answer['turn_id']}": [".user p", ".assistant p", ".entries strong", ".passage"],
        "playground": [],
        "instructions": [],
        "knowledge": ["td"],
        f"knowledge/{document['id']}": ["h1", ".as-read p", ".as-read td"],
        "tools": ["td small"],
        "tools/get_order": [],
        "tools/refund_order": [".rule code"],
        "pack": [],
        "repository": ["h2"],
        "widget": [],
        "channels": [],
        "model": [],
        "staff": ["td"],
        "hours": [],
        "keys": [],
        "webhook": [],
        "audit": [],
    }


def test_the_tour_leaves_out_no_screen(tour):
    listed = re.findall(r'screen\("(\w+)"', (STATIC / "dashboard/shell.js").read_text())

    assert set(listed) == {screen.partition("/")[0] for screen in tour[1]}


@pytest.mark.parametrize(
    ("language", "viewport", "scheme"), [("en", DESKTOP, "light"), ("ka", PHONE, "dark")]
)
async def test_each_is_accessible_fits_and_keeps_markup_as_text(
    tour, open_page, language, viewport, scheme
):
    """`open_page` adds that none breaks the content security policy or asks another site."""
    tenant, screens = tour
    ok(await tenant.put("/v1/domain-pack", json={"language": language}))
    desk = await Desk.signed_in(tenant, open_page, viewport=viewport, color_scheme=scheme)
    await expect(desk.page.locator("html")).to_have_attribute("lang", language)

    for screen, places in screens.items():
        await desk.go(screen)
        for place in places:
            shown = desk.main.locator(place, has_text=MARKUP).first
            await expect(shown, f"{place} on {screen}").to_be_visible()
        found = await desk.main.evaluate(
            """(main) => ({
                faults: [...main.querySelectorAll("img, [role=alert]")].map((e) => e.outerHTML),
                overflow: main.scrollWidth - main.clientWidth,
            })"""
        )
        assert found == {"faults": [], "overflow": 0}, screen
        await assert_accessible(desk.page)


async def test_the_policy_would_stop_markup_if_a_screen_let_it_through(tether):
    headers = (await tether.http.get("/dashboard")).headers
    policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))

    assert policy["default-src"] == policy["frame-ancestors"] == policy["trusted-types"] == "'none'"
    assert policy["require-trusted-types-for"] == "'script'"
    assert not re.search(r"unsafe|\*|https?:", headers["content-security-policy"])
