"""What the frameworks share: the thin HTTP front, and clients for the provider and the host."""

import os
from collections.abc import Awaitable, Callable

import httpx2
import uvicorn
from fastapi import FastAPI
from openai import AsyncOpenAI
from pydantic import BaseModel

MODEL = os.environ["MODEL"]
INSTRUCTIONS = "You are a shop's assistant. Answer from what the tools return."

provider = AsyncOpenAI(base_url=os.environ["PROVIDER_URL"], api_key="none", max_retries=0)
_host = httpx2.AsyncClient(base_url=os.environ["HOST_URL"], timeout=20)


async def get_order(order_id: str) -> str:
    """Get an order."""
    return await _call_host("get_order", order_id)


async def get_shipment(order_id: str) -> str:
    """Get an order's shipment."""
    return await _call_host("get_shipment", order_id)


async def _call_host(tool: str, order_id: str) -> str:
    response = await _host.post(f"/{tool}", json={"arguments": {"order_id": order_id}})
    return response.raise_for_status().text


class Question(BaseModel):
    prompt: str


async def serve(answer: Callable[[str], Awaitable[str]]) -> None:
    app = FastAPI()

    @app.post("/v1/chat")
    async def chat(question: Question) -> dict[str, str]:
        return {"text": await answer(question.prompt)}

    port = int(os.environ["PORT"])
    config = uvicorn.Config(app, port=port, access_log=False, timeout_keep_alive=75)
    await uvicorn.Server(config).serve()
