"""`tether tenants`, `tools` and `documents`."""

import json
from pathlib import Path

import pytest
from dotenv import dotenv_values

from tests.imports.documents import behind_oauth
from tests.imports.mcp_server import TOKEN, warehouse
from tests.peers.oauth import CLIENT_ID, CLIENT_SECRET, TokenServer
from tests.product import ADMIN_KEY, ok

OPERATION = {"operationId": "list_rooms", "tags": ["rooms"]}
DOCUMENT = {
    "openapi": "3.1.0",
    "info": {"title": "Hotel"},
    "servers": [{"url": "/v2"}],
    "paths": {"/rooms": {"get": OPERATION}},
}


def save(name, text):
    Path(name).write_text(text)


async def tools(tenant):
    return {tool["name"]: tool for tool in ok(await tenant.get("/v1/tools"))["tools"]}


async def test_saved_keys_serve_later_commands_and_are_never_overwritten(invoke, tether):
    admin = {"TETHER_URL": tether.url, "TETHER_ADMIN_KEY": ADMIN_KEY}
    save(".env", "OTHER=kept")
    created = await invoke("tenants", "create", "სასტუმრო", "--save", **admin)
    saved = dotenv_values(".env")
    assert (saved["OTHER"], saved["TETHER_API_KEY"] in created.output) == ("kept", False)
    assert "no tools yet" in (await invoke("tools", "list", TETHER_URL=tether.url)).stdout

    again = await invoke("tenants", "create", "Never made", "--save", **admin)
    assert (again.exit_code, dotenv_values(".env")) == (2, saved)
    listed = (await invoke("tenants", "list", **admin)).stdout
    assert ("სასტუმრო" in listed, "Never made" in listed) == (True, False)


async def test_a_fetched_document_without_a_host_is_served_by_its_own(command, tenant, host):
    host.on("/docs/openapi.json", DOCUMENT)
    source = host.url("/docs/openapi.json")
    await command("tools", "import", source, "--dry-run", "--bearer", "unused")
    assert await tools(tenant) == {}
    assert ok(await tenant.get("/v1/credentials"))["credentials"] == []

    done = await command("tools", "import", source, "--header", "X-Token: s3cret")
    assert (done.exit_code, "s3cret" in done.output) == (0, False)
    assert (await tools(tenant))["list_rooms"]["url"] == host.url("/v2/rooms")
    (credential,) = ok(await tenant.get("/v1/credentials"))["credentials"]
    assert credential["header"].lower() == "x-token"
    assert all("x-api-key" not in request.headers for request in host.requests)
    assert "unchanged" in (await command("tools", "import", source)).stdout


async def test_an_oauth_client_takes_its_settings_from_the_document(command, tenant, host):
    TokenServer(host)
    save("api.json", json.dumps(behind_oauth(DOCUMENT, "rooms")))
    importing = ["tools", "import", "api.json", "--base-url", host.url()]
    assert "an OAuth client of" in (await command(*importing, "--dry-run")).output

    await command(*importing, "--client-id", CLIENT_ID, "--client-secret", CLIENT_SECRET)
    (credential,) = ok(await tenant.get("/v1/credentials"))["credentials"]
    assert credential["settings"] == {"token_url": host.url("/token"), "scope": "rooms"}

    await command(*importing, "--query", "key=a=b")
    await tenant.post("/v1/tools/list_rooms/sample", json={})
    assert dict(host.requests[-1].query) == {"key": "a=b"}


@pytest.mark.parametrize(
    ("arguments", "code", "named"),
    [
        (["api.json"], 1, "Pass --base-url"),
        (["api.json", "--client-id", "a"], 2, "--client-secret"),
        (["gone.json"], 2, "Cannot read gone.json"),
        (["api.json", "--base-url", "http://127.0.0.1", "--header", "no colon"], 1, "credential"),
        (["api.json", "--bearer", "a", "--basic", "b:c"], 2, "Give one of"),
        (["api.json", "--read", "list_rooms"], 2, "--mcp"),
    ],
)
async def test_a_refused_import_changes_nothing(command, tenant, arguments, code, named):
    save("api.json", json.dumps(DOCUMENT))
    done = await command("tools", "import", *arguments)
    assert (done.exit_code, named in done.stderr, await tools(tenant)) == (code, True, {})


async def test_mcp_tools_are_writes_unless_named_as_reads(command, tenant):
    async with warehouse() as server:
        flags = ["--mcp", "--bearer", TOKEN, "--read", "stock.get,export", "--json"]
        done = await command("tools", "import", server.url, *flags)
    reads = [tool["name"] for tool in json.loads(done.stdout)["tools"] if tool["kind"] == "read"]
    assert (sorted(reads), len(await tools(tenant))) == (["export", "stock_get"], 4)


async def test_set_changes_only_what_it_is_given(command, tenant):
    await tenant.register(tenant.tool())
    flags = [
        "--audience",
        "Customer, staff",
        "--bind",
        "order_id",
        "--direct",
        "a",
        "--direct",
        "b",
    ]
    await command("tools", "set", "get_order", *flags)
    first = (await tools(tenant))["get_order"]
    assert (first["audience"], first["direct"]) == (["customer", "staff"], ["a", "b"])
    assert first["bind"] == {"order_id": "owner.id"}

    await command("tools", "set", "get_order", "--direct", "", "--bind", "")
    assert (await tools(tenant))["get_order"] == first | {"direct": None, "bind": {}}
    assert (await command("tools", "set", "get_order")).exit_code == 2
    assert (await command("tools", "set", "get_order", "--bind", "nobody")).exit_code == 1
    await command("tools", "delete", "get_order")
    assert await tools(tenant) == {}


async def test_set_guards_a_read_and_clears_it_again(command, tenant):
    await tenant.register(tenant.tool())
    before = (await tools(tenant))["get_order"]
    guard, keep = "result.user == owner.id", "item.open ? true : false"
    flags = ["--guard", guard, "--filter", f"data.notes:{keep}", "--hide", "cost,margin"]

    done = await command("tools", "set", "get_order", *flags)

    changes = {"filter": {"path": "data.notes", "keep": keep}, "hide": ["cost", "margin"]}
    assert (await tools(tenant))["get_order"] == before | changes | {"guard": guard}
    assert "guard,filter,hide" in done.stdout
    await command("tools", "set", "get_order", "--guard", "", "--filter", "", "--hide", "")
    assert (await tools(tenant))["get_order"] == before


async def test_set_rules_on_a_write_by_flags_and_by_a_file(command, shop):
    async def set_refund(*flags):
        return await command("tools", "set", "refund_order", *flags)

    await set_refund(
        *("--lookup", "get_order", "--lookup-argument", "order_id=arguments.order_id"),
        *("--rule", "deny: facts.status == 'sent'", "--rule", "staff:facts.total > 100"),
        *("--allowance", "facts.total <= 150.5/day", "--summary", "en:Refund {facts.total}"),
    )
    await set_refund("--summary", "ka:დაბრუნება")
    tool = json.loads((await command("tools", "show", "refund_order")).stdout)
    assert tool["lookup"] == {"tool": "get_order", "arguments": {"order_id": "arguments.order_id"}}
    assert [rule["then"] for rule in tool["rules"]] == ["deny", "staff"]
    assert [(each["at_most"], each["seconds"]) for each in tool["allowances"]] == [(150.5, 86400)]
    assert tool["summary"] == {"en": "Refund {facts.total}", "ka": "დაბრუნება"}

    tool["labels"] = {"ka": {"title": "დაბრუნება", "fields": {}, "values": {}}}
    save("tool.json", json.dumps(tool))
    await set_refund("--file", "tool.json")
    misused, refused = await set_refund("--rule", "true"), await set_refund("--rule", "deny:1 >")
    assert (misused.exit_code, refused.exit_code, "rules.0.when" in refused.stderr) == (2, 1, True)
    assert (await tools(shop))["refund_order"] == tool


async def test_upload_waits_for_every_file_and_says_which_failed(command, tenant):
    save("წესები.md", "# Rules\n\nBreakfast is at eight.")
    save("broken.pdf", "%PDF-1.7 cut short")
    done = await command("documents", "upload", "broken.pdf", "წესები.md", "--json")
    broken, rules = json.loads(done.stdout)["documents"]
    assert (done.exit_code, broken["status"], rules["status"]) == (1, "failed", "ready")

    save("new.md", "Breakfast is at nine.")
    flags = ["--replace", rules["id"], "--audience", "staff", "--title", "New rules"]
    assert (await command("documents", "upload", "new.md", *flags)).exit_code == 0
    found = ok(await tenant.post("/v1/knowledge/search", json={"query": "breakfast"}))["results"]
    assert [(hit["title"], hit["text"]) for hit in found] == [
        ("New rules", "Breakfast is at nine.")
    ]

    failed = await command("documents", "upload", "broken.pdf", "--replace", rules["id"])
    assert (failed.exit_code, "The old version still answers." in failed.stderr) == (1, True)

    await command("documents", "delete", broken["id"])
    assert len((await command("documents", "list")).stdout.splitlines()) == 2
