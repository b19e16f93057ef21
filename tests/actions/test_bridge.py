"""The example bridge, between a played messenger and the running product."""

import asyncio
import socket

import httpx2

from demo.launch import serving
from examples.bridge import create_app
from tests.peers.provider import call, say
from tests.product import ok


async def test_a_customer_approves_a_write_from_a_messenger(tether, shop, provider, host):
    sent = asyncio.Queue()
    provider.script(call(("refund_order", {"order_id": "1042"})), say("I can refund it."))

    async def send(chat_id, text):
        sent.put_nowait((chat_id, text))

    async with httpx2.AsyncClient(base_url=tether.url, headers=shop.headers) as client:
        app = create_app(client, shop.keys["signing_secret"], send)
        async with serving(app, socket.create_server(("127.0.0.1", 0))) as url:
            ok(await shop.put("/v1/webhook", json={"url": f"{url}/events"}))

            async def write(message_id, text):
                message = {"message_id": message_id, "chat_id": "42", "text": text}
                ok(await tether.http.post(f"{url}/incoming", json=message))

            await write("1", "Refund my order 1042")
            chat_id, question = await sent.get()
            await write("2", "yes")
            await write("2", "yes")
            outcomes = sorted([(await sent.get())[1] for _ in range(2)])

    assert (chat_id, "yes or no" in question) == ("42", True)
    assert [text.split()[0] for text in outcomes] == ["Confirmed.", "Done:"]
    assert [request.json["owner"]["id"] for request in host.requests] == ["messenger:42"]
