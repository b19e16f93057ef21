"""Real objects for every path of the API, and a body that each route accepts."""

import re
from dataclasses import dataclass
from uuid import uuid4

from starlette.responses import HTMLResponse, Response

from tests.attachments.samples import attach
from tests.imports.documents import SHOP
from tests.peers.provider import call, say
from tests.product import Product, Tenant, eventually, ok

CUSTOMER = "owner-7"
DOCUMENT = {"title": "Delivery", "text": "We ship daily."}
BOT = {"getMe": {"username": "shop_bot"}, "setWebhook": True, "getWebhookInfo": {}}
PACK = {"lexicon": {"orders": ["parcel"]}}


def refund_when_asked(request):
    if request.tool_results or "refund_order" not in request.tool_names:
        return say("Done.")
    return call(("refund_order", {"order_id": "1042"}))


@dataclass(frozen=True)
class Things:
    """Each is new and the tenant's. Those that have an owner are CUSTOMER's."""

    tether: Product
    tenant: Tenant

    @property
    def owner(self):
        return self.tenant.customer(CUSTOMER)

    def url(self, path):
        return self.tenant.host.url(path)

    async def parameters(self, path):
        if not (found := re.search(r"([\w-]+)/\{(\w+)\}", path)):
            return {}
        kind = "global_knowledge" if "/admin/knowledge" in path else found[1]
        is_unknown = path == "/v1/actions/{action_id}/resolve"
        make = self.unknown_action if is_unknown else getattr(self, kind.replace("-", "_"))
        return {found[2]: str(await make())}

    def bot(self):
        token = f"{uuid4().int % 10**12}:token"
        for method, result in BOT.items():
            self.tenant.host.on(f"/bot{token}/{method}", {"ok": True, "result": result})
        return {"kind": "telegram", "bot_token": token, "api_url": self.url("")}

    def body(self, path):
        if path == "/v1/channels":
            return self.bot()
        if path.startswith("/v1/model"):
            return {"base_url": self.tether.services.settings.model_base_url, "model": "test-model"}
        return {
            "/v1/actions/{action_id}/resolve": {"status": "failed"},
            "/v1/admin/knowledge": DOCUMENT,
            "/v1/admin/knowledge/search": {"query": "ship"},
            "/v1/admin/knowledge/{document_id}": DOCUMENT,
            "/v1/admin/tenants": {"name": "New shop"},
            "/v1/admin/tenants/{tenant_id}/keys": {"kind": "ci"},
            "/v1/channel-links": {"link": "unknown"},
            "/v1/chat": {"prompt": "Hello"},
            "/v1/context-sections": {"sections": [{"name": "me", "url": self.url("/me")}]},
            "/v1/conversations/{name}/messages": {"text": "Hello"},
            "/v1/conversations/{name}/assign": {"assignee": None},
            "/v1/conversations/{name}/email": {"email": "nino@shop.example"},
            "/v1/conversations/{name}/notes": {"text": "A regular."},
            "/v1/conversations/{name}/rating": {"score": 5},
            "/v1/conversations/{name}/read": {"number": 1},
            "/v1/opening-hours": {
                "time_zone": "UTC",
                "shifts": [{"day": "monday", "opens": "09:00", "closes": "18:00"}],
            },
            "/v1/saved-replies": {"title": uuid4().hex, "text": "Hello"},
            "/v1/saved-replies/{reply_id}": {"title": uuid4().hex, "text": "Hello"},
            "/v1/translations": {"text": "Hello", "language": "ka"},
            "/v1/credentials": {
                "url": self.url(f"/{uuid4()}"),
                "credential": {"type": "bearer", "token": "t"},
            },
            "/v1/customer-tokens": {"customer_id": "8"},
            "/v1/domain-pack": PACK,
            "/v1/domain-pack/suggestions": PACK,
            "/v1/instructions": {"text": "Be brief."},
            "/v1/instructions/draft": {"text": "Be briefer."},
            "/v1/keys": {"kind": "ci"},
            "/v1/knowledge": DOCUMENT,
            "/v1/knowledge/search": {"query": "ship"},
            "/v1/knowledge/{document_id}": DOCUMENT,
            "/v1/preview": {"url": self.url("/site")},
            "/v1/preview/{crawl_id}": {"every_days": 1},
            "/v1/route": {"prompt": "Hello"},
            "/v1/sign-in": {"secret_key": self.tenant.keys["secret_key"]},
            "/v1/sign-in/link": {"email": "nobody@shop.example"},
            "/v1/staff": {"email": f"{uuid4().hex}@shop.example"},
            "/v1/staff/{member_id}": {"role": "agent"},
            "/v1/tools": {"tools": [self.tenant.tool()]},
            "/v1/tools/import/mcp": {"url": self.url("/mcp")},
            "/v1/tools/import/openapi": SHOP,
            "/v1/tools/try": {"tool": self.tenant.tool()},
            "/v1/tools/{name}/sample": {"arguments": {"order_id": "1"}},
            "/v1/webhook": {"url": self.url("/hook")},
        }.get(path, {})

    async def _posted(self, path, client=None):
        return ok(await (client or self.tenant).post(path, json=self.body(path)))["id"]

    async def _put(self, path):
        return ok(await self.tenant.put(path, json=self.body(path)))

    async def actions(self):
        await self.tenant.register(self.tenant.write_tool())
        self.tenant.host.on("/refund_order", Response(status_code=500))
        return (await self.owner.chat("Refund my order"))["actions"][0]["id"]

    async def unknown_action(self):
        action = ok(await self.owner.post(f"/v1/actions/{await self.actions()}/confirm"))
        return (await self.tenant.settled(action))["id"]

    async def conversations(self):
        return (await self.owner.chat("Hello"))["session_id"]

    async def attachments(self):
        [file] = await attach(self.owner, b"Order 1042", "receipt.txt")
        await self.owner.chat("Hello", attachments=[file])
        return file

    async def notes(self):
        path = f"/v1/conversations/{await self.conversations()}/notes"
        return ok(await self.tenant.post(path, json={"text": "A regular."}))["id"]

    async def saved_replies(self):
        return await self._posted("/v1/saved-replies")

    async def turns(self):
        return (await self.owner.chat("Hello"))["turn_id"]

    async def preferences(self):
        await self.owner.chat("Reply in English")
        return ok(await self.owner.get("/v1/preferences"))["preferences"][0]["key"]

    async def customers(self):
        await self.preferences()
        return CUSTOMER

    async def events(self):
        self.tenant.host.on("/hook", {})
        await self._put("/v1/webhook")
        await self.turns()
        return ok(await self.tenant.get("/v1/events"))["events"][0]["id"]

    async def channels(self):
        return await self._posted("/v1/channels")

    async def credentials(self):
        return (await self._put("/v1/credentials"))["id"]

    async def versions(self):
        await self._put("/v1/instructions")
        return (await self._put("/v1/domain-pack"))["version"]

    async def suggestions(self):
        body = {"lexicon": {"orders": [uuid4().hex]}}
        return ok(await self.tenant.post("/v1/domain-pack/suggestions", json=body))["id"]

    async def keys(self):
        return await self._posted("/v1/keys")

    async def knowledge(self):
        return await self._posted("/v1/knowledge")

    async def global_knowledge(self):
        return await self._posted("/v1/admin/knowledge", self.tether.admin)

    async def preview(self):
        async def finished():
            return ok(await self.tenant.get(f"/v1/preview/{crawl_id}"))["finished_at"]

        self.tenant.host.on("/site", HTMLResponse("<title>Empty</title>"))
        crawl_id = await self._posted("/v1/preview")
        await eventually(finished)
        return crawl_id

    async def staff(self):
        return await self._posted("/v1/staff")

    async def tenants(self):
        return await self._posted("/v1/admin/tenants", self.tether.admin)

    async def tools(self):
        await self.tenant.register(self.tenant.tool("private_tool"))
        return "private_tool"
