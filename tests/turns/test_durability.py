"""A crash loses no turn, and what passed through a turn leaves no trace."""

import asyncio
import json
import logging
from uuid import uuid4

import pytest

from activities.account import AccountStep
from models.contracts.turn import Ending, ModelCall, ToolCall
from tests.databases import apart
from tests.peers.provider import DEFAULT_ANSWER, call, fail, say
from tests.product import Held, eventually, ok, server_events
from tether.llm.exchange import Reply
from tether.plumbing.tasks import Detached
from tether.tenancy.callers import Caller
from tether.tenancy.tenants import current
from tether.turns import intake
from tether.turns.scratch import Lost, OpenTurns, reply_key

ORDER = ("get_order", {"order_id": "1042"})
QUESTION = "Where is my order 1042?"


async def test_another_worker_finishes_a_killed_workers_turns(start, provider, host):
    product = await start(with_worker=False, burst_seconds=0)
    tenant = await product.tenant()
    await tenant.register(tenant.tool())
    in_model, in_tool = Held(say("Lost.")), Held({})
    host.on("/get_order", in_tool, {"status": "shipped"})

    def respond(request):
        if "1043" in request.prompt:
            return say("Again.") if in_model.reached.is_set() else in_model(request)
        return say("Shipped.") if request.tool_results else call(ORDER)

    provider.respond = respond
    async with product.worker_process() as doomed:
        accepted = [await tenant.send_async(q) for q in (QUESTION, "Where is my order 1043?")]
        await asyncio.gather(in_model.reached.wait(), in_tool.reached.wait())
        doomed.kill()

    async with product.worker():
        answers = [await tenant.answer(each) for each in accepted]

    assert [answer["text"] for answer in answers] == ["Shipped.", "Again."]
    for each in accepted:  # Neither waited for a heartbeat to time out.
        assert "WorkerDied" in (await product.history(f"turn-{each['turn_id']}")).to_json()
    assert len(provider.requests) == 4  # The reply that was stored is not asked for again.
    entries = ok(await tenant.get("/v1/ledger"))["entries"]
    assert sorted(entry["estimated"] for entry in entries) == [False, False, False, True]
    usage = ok(await tenant.get("/v1/usage"))
    assert (usage["turns"], usage["reserved_usd"]) == (2, 0)


async def test_a_turn_does_not_wait_for_what_its_dead_attempt_holds(start, provider):
    product = await start(with_worker=False, burst_seconds=0)
    tenant = await product.tenant("starter", limits={"daily_spend_usd": 0.06})  # One worst case.
    await tenant.register(tenant.tool())
    provider.respond = held = Held(say("Lost."))
    async with product.worker_process() as doomed:
        accepted = await tenant.send_async(QUESTION)
        await held.reached.wait()
        doomed.kill()

    async with product.worker():
        assert (await tenant.answer(accepted))["meta"]["outcome"] == "over_budget"
    assert len(provider.requests) == 1


async def test_a_turn_whose_scratch_is_lost_begins_again(shop, provider, host, sql):
    host.on("/get_order", held := Held({"status": "shipped"}))
    provider.respond = lambda request: say("Shipped.") if request.tool_results else call(ORDER)
    asking = asyncio.create_task(shop.chat(QUESTION))
    await held.reached.wait()

    await sql.execute("delete from scratch where tenant_id = $1", shop.id)
    held.release()

    assert (await asking)["text"] == "Shipped."
    assert len(provider.requests) == 3
    assert ok(await shop.get("/v1/usage"))["turns"] == 1


async def test_steps_that_wake_from_an_earlier_beginning_change_nothing(
    tether, shop, provider, host, sql
):
    first, second = Held({"status": "shipped"}), Held({"status": "shipped"})
    host.on("/get_order", first, second)
    provider.respond = lambda request: say("Shipped.") if request.tool_results else call(ORDER)
    accepted = await shop.send_async(QUESTION)
    await first.reached.wait()
    workflow = tether.temporal.get_workflow_handle(f"turn-{accepted['turn_id']}")
    model_call, tool_call = [
        json.loads(event.activity_task_scheduled_event_attributes.input.payloads[0].data)
        async for event in workflow.fetch_history_events()
        if event.HasField("activity_task_scheduled_event_attributes")
    ]
    services = tether.services
    turns = OpenTurns(services.db, services.profiles)
    loaded_before = await turns.load(ModelCall(**model_call))
    await sql.execute("delete from scratch where tenant_id = $1", shop.id)
    first.release()
    await second.reached.wait()

    step = AccountStep(services.db, turns, services.metered, Detached(), services.settings)
    with pytest.raises(Lost):
        await step.account(Ending(**model_call, outcome="answered"))
    for late in (ModelCall(**model_call), ToolCall(**tool_call)):
        with pytest.raises(Lost):
            await turns.load(late, keys=[])
    with pytest.raises(Lost):
        await turns.keep(loaded_before, reply_key(2), Reply(text="From the lost results."))
    second.release()

    assert (await shop.answer(accepted))["text"] == "Shipped."


@pytest.mark.parametrize("outcome", ["handoff", "over_budget"])
async def test_what_changes_during_a_tool_call_stops_the_next_model_call(
    tether, shop, provider, host, outcome
):
    host.on("/get_order", held := Held({"status": "shipped"}))
    provider.script(call(ORDER))
    asking = asyncio.create_task(shop.customer().chat(QUESTION, "s"))
    await held.reached.wait()

    if outcome == "handoff":
        ok(await shop.post("/v1/conversations/s/handoff"))
    else:
        lowered = {"limits": {"daily_spend_usd": 0.0001}}
        ok(await tether.admin.patch(f"/v1/admin/tenants/{shop.id}", json=lowered))
    held.release()

    assert (await asking)["meta"]["outcome"] == outcome
    assert len(provider.requests) == 1


async def test_the_reconciler_starts_a_turn_that_was_only_stored(tether, shop, sql):
    async with tether.services.db.tenant(shop.id) as tx:
        turn, session_id = await intake.accept(
            tx,
            Caller(await current(tx), uuid4(), "secret", None, "", frozenset()),
            intake.ChatRequest(prompt=QUESTION),
            tether.services.settings,
            delivery="wait",
            idempotency_key=None,
        )
    await sql.execute(
        "update turns set created_at = now() - '1 min'::interval where id = $1", turn.id
    )

    await tether.reconcile()

    answer = await shop.answer({"turn_id": turn.id, "session_id": session_id})
    assert answer["text"] == DEFAULT_ANSWER


async def test_the_scheduled_reconciler_closes_a_turn_whose_workflow_is_gone(start, provider, sql):
    product = await start(reconcile_seconds=1, burst_seconds=0)
    tenant = await product.tenant()
    await tenant.register(tenant.tool())
    provider.respond = held = Held(say("Never."))
    accepted = await tenant.send_async(QUESTION)
    await held.reached.wait()

    await product.temporal.get_workflow_handle(f"turn-{accepted['turn_id']}").terminate()

    assert (await tenant.answer(accepted))["meta"]["outcome"] == "no_answer"
    assert not await sql.fetch("select from scratch where tenant_id = $1", tenant.id)
    held.release()

    async def entries():
        return ok(await tenant.get("/v1/ledger"))["entries"]

    assert [entry["estimated"] for entry in await eventually(entries)] == [False]


async def test_a_turn_that_cannot_be_closed_holds_up_no_other(stack, provider):
    async with apart(stack, with_worker=False) as product:
        tenant = await product.tenant()
        spoilt, sound = [await tenant.send_async(QUESTION) for _ in range(2)]
        for accepted in (spoilt, sound):
            await product.temporal.get_workflow_handle(f"turn-{accepted['turn_id']}").terminate()
        async with product.services.db.system() as tx:
            await tx.execute("update turns set created_at = created_at - interval '1 min'")
            await tx.execute(
                f"alter table messages add check (turn_id <> '{spoilt['turn_id']}') not valid"
            )

        async def is_closed():
            failed = await product.failed_chores()
            answer = await tenant.get(f"/v1/turns/{sound['turn_id']}")
            return failed == ["turns"] and answer.status_code == 200

        async with product.worker():
            assert await eventually(is_closed)
        assert (await tenant.get(f"/v1/turns/{spoilt['turn_id']}")).status_code == 202


async def test_a_tool_result_is_never_stored(
    tether, shop, provider, host, sql, postgres, temporal, caplog, folder
):
    caplog.set_level(logging.INFO)
    result, said = f"result{uuid4().hex}", f"said{uuid4().hex}"
    host.on("/get_order", {"note": result})
    provider.script(
        call(ORDER),
        fail(500, message=f"Could not read {result}"),
        call(("get_order", {"order": result}), (result, {})),
        say(f"It has shipped, {said}."),
    )

    async with shop.stream("POST", "/v1/chat", json={"prompt": f"{QUESTION} {said}"}) as response:
        *_, (_, answer, _) = [event async for event in server_events(response)]

    assert result in provider.requests[-1].text
    await tether.history(f"turn-{answer['turn_id']}")
    for [table] in await sql.fetch("select tablename from pg_tables where schemaname = 'public'"):
        rows = str(await sql.fetch(f"select t::text from {table} t"))
        assert result not in rows and result.encode().hex() not in rows, table
    wal = b"".join(file.read_bytes() for file in (postgres.data / "pg_wal").glob("0*"))
    assert said.encode() in wal
    assert result.encode() not in wal
    engine = b"".join(file.read_bytes() for file in folder.glob("temporal.db*"))
    assert answer["turn_id"].encode() in engine
    for word in (result, said):
        assert word.encode() not in engine
        assert word not in caplog.text
