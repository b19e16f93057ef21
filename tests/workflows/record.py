"""Records the histories that `test_replay.py` replays. It runs only when named:

    make test ARGS=tests/workflows/record.py

Run it for each release. It adds files under the package's version, and those of earlier releases
stay, since their workflows may still be in flight.
"""

import asyncio
import json
from importlib.metadata import version
from pathlib import Path

import pytest
from starlette.responses import HTMLResponse, Response

from tests.channels.bots import connected
from tests.knowledge.shelf import RETURNS, add
from tests.peers.provider import call, fail, say
from tests.product import Held, eventually, ok

FOLDER = Path(__file__).with_name("histories") / version("tether")
ORDER = ("get_order", {"order_id": "1042"})
QUESTION = "Where is my order 1042?"


def portable(fields):
    """Without the paths and the `pid@host` names of the machine that recorded it."""
    return {
        name: value
        for name, value in fields.items()
        if name != "stackTrace" and not (isinstance(value, str) and "@" in value)
    }


@pytest.fixture
def keep(tether):
    async def keep(name, workflow_id):
        recorded = json.loads((await tether.history(workflow_id)).to_json(), object_hook=portable)
        text = json.dumps({"workflow_id": workflow_id} | recorded)
        FOLDER.mkdir(exist_ok=True)
        (FOLDER / f"{workflow_id.partition('-')[0]}-{name}.json").write_text(f"{text}\n")

    return keep


@pytest.fixture
def ask(shop, keep):
    async def ask(name, prompt=QUESTION):
        answer = await shop.customer().chat(prompt, "s")
        await keep(name, f"turn-{answer['turn_id']}")
        return answer

    return ask


async def test_gate(ask):
    assert (await ask("stopped-at-the-gate", "Hello"))["meta"]["outcome"] == "greeting"


async def test_loop(ask, provider, host):
    host.on("/get_order", Response(status_code=503), {"status": "shipped"})
    provider.script(call(ORDER, ORDER), fail(500), call(*[ORDER] * 5), say("Shipped."))
    assert (await ask("rounds-and-retries"))["text"] == "Shipped."


async def test_direct(shop, ask, provider):
    await shop.register(shop.tool(direct=["status"]))
    provider.respond = lambda request: fail(503)
    assert (await ask("provider-down"))["meta"]["outcome"] == "direct"


async def test_a_fallback(start, keep, provider):
    spare = {"base_url": provider.url, "model": "spare", "prices": {"input": 0}}
    tenant = await (await start(fallback_models=[spare])).tenant()
    provider.script(fail(402))
    answer = await tenant.chat(QUESTION)
    assert answer["meta"]["model"] == "spare"
    await keep("turn-falls-back", f"turn-{answer['turn_id']}")


async def test_waiting_and_beginning_again(shop, ask, keep, provider, host, sql):
    host.on("/get_order", held := Held({"status": "shipped"}))
    provider.respond = lambda request: say("Shipped.") if request.tool_results else call(ORDER)
    first = asyncio.create_task(ask("scratch-lost"))
    await held.reached.wait()
    second = asyncio.create_task(ask("waits-for-another"))
    await asyncio.sleep(0.3)
    await sql.execute("delete from scratch where tenant_id = $1", shop.id)
    held.release()
    assert [(await each)["text"] for each in (first, second)] == ["Shipped."] * 2


async def test_action(shop, ask, keep, provider):
    provider.script(call(("refund_order", ORDER[1])), say("That awaits approval."))
    [action] = (await shop.customer().chat("Refund my order 1042", "s"))["actions"]
    assert (await ask("confirms-an-action", "yes"))["meta"]["outcome"] == "action_decided"
    await keep("succeeds", f"action-{action['id']}")


async def test_an_answer_that_is_sent_back(ask, provider):
    provider.script(say("It is parcel ZX99120."), say("Shipped."))
    assert (await ask("sent-back"))["text"] == "Shipped."


async def test_a_tool_that_fails_and_a_handoff(ask, provider, host):
    host.on("/get_order", Response(status_code=503))
    provider.script(call(ORDER), call(("tether_hand_off", {"reason": "The host is down."})))
    assert (await ask("gives-up-and-hands-off"))["meta"]["outcome"] == "handoff"


async def test_a_continuation(shop, keep, provider):
    provider.script(call(("refund_order", ORDER[1]), ("tether_continue", {"next": "Reorder."})))
    [action] = (await shop.customer().chat("Refund my order 1042", "s"))["actions"]
    assert ok(await shop.customer().post(f"/v1/actions/{action['id']}/confirm"))
    await keep("continues", f"action-{action['id']}")


async def test_indexing(tether, tenant, keep):
    assert (await add(tenant, "Returns", RETURNS))["status"] == "ready"
    await keep("a-document", f"indexing-{tether.services.settings.temporal_task_queue}-{tenant.id}")


async def test_preview(tenant, keep, host):
    host.on("/", HTMLResponse(f"<p>{RETURNS}</p>"))
    path = f"/v1/preview/{ok(await tenant.post('/v1/preview', json={'url': host.url('/')}))['id']}"

    async def ready():
        return ok(await tenant.get(path))["status"] == "ready"

    assert await eventually(ready)
    await keep("a-site", f"preview-{path.rpartition('/')[2]}")


async def test_chat(shop, keep, sql):
    async with connected(shop) as line:
        await line.bot.person().ask(QUESTION)
        chat_id = await sql.fetchval("select id from chats where tenant_id = $1", shop.id)
        await keep("asks-and-hears", f"chat-{chat_id}")


@pytest.mark.parametrize("name", ["reconcile", "ping"])
async def test_the_workflows_of_one_step(tether, keep, name):
    queue = tether.services.settings.temporal_task_queue
    assert await tether.temporal.start_workflow(name, id=f"{name}-1", task_queue=queue)
    await keep("once", f"{name}-1")
