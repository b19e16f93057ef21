import pytest
from starlette.responses import JSONResponse

from tests.peers.provider import call, say
from tests.product import ok

AMOUNT = {"type": ["number", "string"]}
REFUND = {"type": "object", "properties": {"order_id": {"type": "string"}, "amount": AMOUNT}}
OWN = "result.customer_id == owner.id"


class Business:
    """Customer 7 has orders 1 to 99, and customer 8 has order 100."""

    def __init__(self, tenant, provider, host):
        self.tenant, self.provider, self.host = tenant, provider, host
        self.customer = tenant.customer("7")
        self.order = {"total": "500.00", "item": "Coffee beans", "cost": "fact-marker"}
        host.on("/get_order", self._get_order)
        host.on("/refund_order", {"refunded": True, "cost": "fact-marker"})

    def _get_order(self, request):
        number = int(request.json["arguments"]["order_id"])
        if number > 100:
            return JSONResponse({"detail": f"No order {number}"}, 404)
        return {"customer_id": 8 if number == 100 else 7, **self.order}

    async def rule(self, **fields):
        lookup = {"tool": "get_order", "arguments": {"order_id": "arguments.order_id"}}
        refund = self.tenant.write_tool(**{"parameters": REFUND, "lookup": lookup} | fields)
        await self.tenant.register(self.tenant.tool(guard=OWN, hide=["cost"]), refund)

    async def ask(self, amount, order=1, session=None, prompt="Refund my order", client=None):
        refund = "refund_order", {"order_id": str(order), "amount": amount}
        self.provider.script(call(refund), say("So it stands."))
        return await (client or self.customer).chat(prompt, session)

    async def stage(self, amount, **options):
        [action] = (await self.ask(amount, **options))["actions"]
        return action

    async def pay(self, amount, **options):
        action = await self.stage(amount, **options)
        ok(await self.confirm(action))
        return await self.customer.settled(action)

    def confirm(self, action, **body):
        return self.customer.post(f"/v1/actions/{action['id']}/confirm", json=body or None)

    @property
    def told(self):
        return self.provider.requests[-1].tool_results[-1]

    @property
    def paid(self):
        return [each.json["arguments"]["amount"] for each in self.host.requests_to("/refund_order")]


@pytest.fixture
def business(tenant, provider, host):
    return Business(tenant, provider, host)
