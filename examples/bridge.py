"""A bridge between a messenger and Tether. Approvals need no code: the customer types yes or no."""

import time
from collections.abc import Awaitable, Callable

import httpx2
import jwt
from fastapi import FastAPI, HTTPException, Request
from pydantic import BaseModel
from standardwebhooks import Webhook, WebhookVerificationError

Send = Callable[[str, str], Awaitable[None]]  # (chat id, text)

PREFIX = "messenger:"


class Incoming(BaseModel):
    message_id: str
    chat_id: str
    text: str


def create_app(tether: httpx2.AsyncClient, signing_secret: str, send: Send) -> FastAPI:
    """`tether` has Tether's address, and the secret key in `X-Api-Key`."""
    app = FastAPI()
    relayed: set[str] = set()  # In a real bridge, a table.

    @app.post("/incoming")
    async def incoming(message: Incoming) -> None:
        """Let only your messenger reach this: whoever can, speaks as any customer."""
        customer = PREFIX + message.chat_id
        token = jwt.encode({"sub": customer, "exp": time.time() + 60}, signing_secret)
        response = await tether.post(
            "/v1/chat",
            json={"prompt": message.text, "sessionId": customer},
            headers={
                "X-Tether-Customer-Token": token,
                "Idempotency-Key": message.message_id,
                "Prefer": "respond-async",
            },
        )
        response.raise_for_status()  # The messenger delivers it again.

    @app.post("/events")
    async def events(request: Request) -> None:
        try:
            event = Webhook(signing_secret).verify(await request.body(), dict(request.headers))
        except WebhookVerificationError:
            raise HTTPException(401) from None
        data, text = event["data"], ""
        if event["type"] == "turn.completed":
            text = data["text"]
        elif event["type"] == "conversation.message" and data["message"]["role"] != "user":
            text = data["message"]["text"]
        if text and data["session_id"].startswith(PREFIX) and event["id"] not in relayed:
            await send(data["session_id"].removeprefix(PREFIX), text)
            relayed.add(event["id"])

    return app
