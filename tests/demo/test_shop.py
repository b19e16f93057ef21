"""The shop by itself, called as Tether calls it."""

import asyncio
import base64
import json
import socket
import time
from uuid import uuid4

import httpx2
import jwt
import pytest

from demo.account import Account
from demo.catalog import TOOLS, tools_at
from demo.launch import serving
from demo.shop import create_app
from demo.store import DEMO_CUSTOMER
from tether.plumbing.signing import signed_headers
from tether.tools.tool import Tool

SECRET = "whsec_" + base64.b64encode(b"s" * 32).decode()
CUSTOMER = {"kind": "customer", "id": DEMO_CUSTOMER}
STAFF = {"kind": "staff", "id": "staff-1"}
VISITOR = {"kind": "visitor", "id": DEMO_CUSTOMER}


@pytest.fixture
async def shop():
    account = Account(id="t", secret_key="s", publishable_key="p", signing_secret=SECRET)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        async with (
            serving(create_app(account, "http://tether.example"), listener) as url,
            httpx2.AsyncClient(base_url=url, trust_env=False) as client,
        ):
            yield client


async def call(shop, tool, owner=CUSTOMER, *, key=None, secret=SECRET, **arguments):
    body = json.dumps({"tool": tool, "arguments": arguments, "owner": owner}).encode()
    headers = signed_headers(secret, key or str(uuid4()), body)
    return await shop.post(f"/tether/{tool}", content=body, headers=headers)


async def test_every_tool_is_valid_and_returns_the_fields_it_shows_directly(shop):
    orders = {"get_order_status": "1042", "cancel_order": "1043", "refund_order": "1038"}
    for tool in map(Tool.model_validate, tools_at("http://shop.example")):
        owner = CUSTOMER if "customer" in tool.audience else STAFF
        result = await call(shop, tool.name, owner, order_id=orders.get(tool.name))
        assert result.json().keys() >= set(tool.direct), tool.name


async def test_order_1042_is_on_its_way(shop):
    assert (await call(shop, "get_order_status", order_id="1042")).json()["status"] == "shipped"


async def test_every_tool_refuses_a_missing_or_forged_signature(shop):
    forged = "whsec_" + base64.b64encode(b"x" * 32).decode()
    for name in (tool["name"] for tool in TOOLS):
        assert (await call(shop, name, STAFF, secret=forged, order_id="1043")).status_code == 401
        assert (await shop.post(f"/tether/{name}", json={})).status_code == 401


@pytest.mark.parametrize("tool", ["get_order_status", "cancel_order", "refund_order"])
async def test_another_persons_order_looks_like_a_missing_one(shop, tool):
    missing = await call(shop, tool, order_id="9999")
    for refused in (
        await call(shop, tool, order_id="1051"),
        await call(shop, tool, VISITOR, order_id="1043"),
    ):
        assert (refused.status_code, refused.json()) == (404, missing.json())


async def test_lists_and_reports_follow_the_owner(shop):
    mine = (await call(shop, "list_my_orders", {"kind": "customer", "id": "customer-12"})).json()
    assert [order["order_id"] for order in mine["orders"]] == ["1051"]
    assert (await call(shop, "list_my_orders", VISITOR)).status_code == 403
    assert (await call(shop, "get_sales_report")).status_code == 403


async def test_a_repeated_refund_gets_the_first_result_and_a_second_one_is_declined(shop):
    repeats = await asyncio.gather(
        *(call(shop, "refund_order", key="action-1", order_id="1038") for _ in range(5))
    )
    assert {repeat.json()["refunded"] for repeat in repeats} == {"185.00 GEL"}
    assert (await call(shop, "refund_order", order_id="1038")).status_code == 409


async def test_the_shops_rules_decline_with_a_reason(shop):
    assert "shipped" in (await call(shop, "cancel_order", order_id="1042")).json()["detail"]
    assert "30 days" in (await call(shop, "refund_order", order_id="1017")).json()["detail"]


async def test_a_cancellation_shows_on_the_page(shop):
    assert "Cancelled" not in (await shop.get("/")).text
    await call(shop, "cancel_order", order_id="1043")
    assert "Cancelled" in (await shop.get("/")).text


async def test_visitors_search_in_three_languages(shop):
    for query in ("Mugs", "ჭიქები", "кружки", "chiqebi", "kruzhki"):
        found = (await call(shop, "search_products", VISITOR, query=query)).json()["products"]
        assert [product["name"] for product in found] == ["Clay mug"]


async def test_the_token_names_the_signed_in_customer(shop):
    claims = jwt.decode((await shop.get("/token")).json()["token"], SECRET, algorithms=["HS256"])
    assert claims["sub"] == DEMO_CUSTOMER
    assert claims["exp"] > time.time()
