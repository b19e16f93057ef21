import pytest

from tests.peers.provider import call, say


@pytest.fixture
def stage(provider):
    """`await stage(client, "1042", "1043")`: the actions of a turn that refunds those orders."""

    async def stage(client, *orders, session="s"):
        refunds = [("refund_order", {"order_id": order}) for order in orders or ["1042"]]
        provider.script(call(*refunds), say("That awaits approval."))
        return (await client.chat("Refund my order", session))["actions"]

    return stage
