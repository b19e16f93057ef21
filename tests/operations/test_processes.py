"""What an operator sees of the real processes: their metrics, their logs and their stopping."""

import asyncio
from dataclasses import replace

import httpx2
from starlette.responses import Response

from tests.operations.processes import free_address, running, samples
from tests.peers.provider import call, fail, say
from tests.product import ADMIN_KEY, Held, eventually

WORD = "zebrafinch"


async def test_the_api_and_a_worker_report_quote_nobody_and_drain(start, provider, host, tmp_path):
    product = await start(with_worker=False)
    settings = product.services.settings.model_copy(
        update={
            "log_level": "DEBUG",
            "shutdown_grace_seconds": 60,
            "worker_metrics_address": free_address(),
            "model_api_key": f"sk-{WORD}",
        }
    )
    async with (
        running(settings, tmp_path, "api", "--port", "0") as api,
        running(settings, tmp_path, "worker") as worker,
        httpx2.AsyncClient(timeout=90, trust_env=False) as http,
    ):
        port = (await api.says(r"listening on 127.0.0.1:(\d+)"))[1]
        await worker.says("Worker is running")
        http.base_url = f"http://127.0.0.1:{port}"
        tenant = await replace(product, http=http).tenant()
        await tenant.register(tenant.tool())
        customer = tenant.customer(WORD)

        host.on("/get_order", Response(WORD, 500), {"note": WORD})
        provider.script(call(("get_order", {"order_id": WORD})), say(f"{WORD} has shipped."))
        answered = await customer.chat(f"Where is my order {WORD}?")
        provider.script(fail(400, message=f"Cannot read {WORD}."))
        failed = await customer.chat(f"And my other order, {WORD}?")

        async def both_are_counted():
            scraped = samples(await http.get(f"http://{settings.worker_metrics_address}/metrics"))
            return scraped["tether_turn_seconds_count",] == 2

        await eventually(both_are_counted)
        assert samples(await http.get("/metrics"))["tether_requests_total", "/v1/chat", "200"] >= 1

        provider.clear()
        provider.script(in_model := Held(say("Drained.")))
        in_flight = asyncio.create_task(customer.chat("Where is my order 1042?"))
        await in_model.reached.wait()
        api.process.terminate()
        worker.process.terminate()
        await asyncio.gather(api.says("Waiting for connections"), worker.says("worker shutdown"))
        async with product.worker():
            in_model.release()
            assert (await in_flight)["text"] == "Drained."
        assert len(provider.requests) == 1
        assert [await api.process.wait(), await worker.process.wait()] == [0, 0]

    told = [(line.get("turn_id"), line["level"], line["message"]) for line in worker.lines()]
    assert (answered["turn_id"], "INFO", "The turn ended: answered") in told
    assert (failed["turn_id"], "WARNING") in [line[:2] for line in told]
    written = str(api.lines() + worker.lines())
    secrets = [value for name, value in tenant.keys.items() if name.endswith(("key", "secret"))]
    secrets += [WORD, ADMIN_KEY, customer.headers["X-Tether-Customer-Token"]]
    secrets.append(httpx2.URL(settings.database_url.get_secret_value()).password)
    assert [secret for secret in secrets if secret in written] == []
