"""What every framework's agent is made of: the model, its instructions and its tools."""

import os

from openai import AsyncOpenAI

from bench.frameworks import tuning
from tether.llm.client import http_client

MODEL = os.environ["MODEL"]
INSTRUCTIONS = "You are a shop's assistant. Answer from what the tools return."

provider_http = http_client()
provider = AsyncOpenAI(
    base_url=os.environ["PROVIDER_URL"], api_key="none", max_retries=0, http_client=provider_http
)
_host = tuning.host_client(os.environ["HOST_URL"])


async def get_order(order_id: str) -> str:
    """Get an order."""
    return await _call_host("get_order", order_id)


async def get_shipment(order_id: str) -> str:
    """Get an order's shipment."""
    return await _call_host("get_shipment", order_id)


async def _call_host(tool: str, order_id: str) -> str:
    response = await _host.post(f"/{tool}", json={"arguments": {"order_id": order_id}})
    return response.raise_for_status().text


TOOLS = [get_order, get_shipment]
