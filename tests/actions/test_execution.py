"""A confirmed write runs once, or is known to be in doubt."""

import pytest
from starlette.responses import Response

from tests.peers.host import reset
from tests.product import Held, ok, refusal

DONE = {"refunded": True}


def status(code):
    return Response(status_code=code)


async def confirmed(tenant, stage, **fields):
    await tenant.register(tenant.write_tool(**fields))
    [action] = await stage(tenant.customer())
    ok(await tenant.customer().post(f"/v1/actions/{action['id']}/confirm"))
    return action


@pytest.mark.parametrize(
    ("idempotent", "answers", "outcome", "records"),
    [
        (False, [DONE], "succeeded", ["ok"]),
        (False, [status(422)], "failed", ["refused"]),
        (False, [status(429), DONE], "failed", ["refused"]),
        (False, [status(500), DONE], "unknown", ["failed"]),
        (False, [reset(), DONE], "unknown", ["failed"]),
        (True, [reset(), status(409), DONE], "succeeded", ["failed", "refused", "ok"]),
        (True, [status(500), status(422)], "failed", ["failed", "refused"]),
        (True, [status(500), status(401)], "unknown", ["failed", "refused"]),
        (True, [status(503)], "unknown", ["failed"] * 5),
    ],
)
async def test_what_the_host_answers_decides(
    tenant, stage, host, idempotent, answers, outcome, records
):
    host.on("/refund_order", *answers)

    action = await tenant.settled(await confirmed(tenant, stage, idempotent=idempotent))

    assert action["status"] == outcome
    assert [execution["status"] for execution in action["executions"]] == records
    assert [r.headers["idempotency-key"] for r in host.requests] == [action["id"]] * len(records)
    said = ok(await tenant.get("/v1/conversations/s"))["messages"][-1]
    assert said["role"] == "event"
    assert action["summary"] in said["text"]


@pytest.mark.parametrize(
    ("idempotent", "outcome", "requests"), [(True, "succeeded", 2), (False, "unknown", 1)]
)
async def test_a_worker_dies_after_the_host_commits(
    start, stage, host, idempotent, outcome, requests
):
    product = await start(with_worker=False)
    tenant = await product.tenant()
    host.on("/refund_order", committed := Held(DONE), DONE)
    async with product.worker_process() as doomed:
        action = await confirmed(tenant, stage, idempotent=idempotent)
        await committed.reached.wait()
        doomed.kill()

    async with product.worker():
        assert (await tenant.settled(action))["status"] == outcome

    assert [r.headers["idempotency-key"] for r in host.requests] == [action["id"]] * requests


async def test_staff_resolve_an_unknown(tenant, stage, host):
    host.on("/refund_order", reset())
    action = await tenant.settled(await confirmed(tenant, stage))
    path = f"/v1/actions/{action['id']}/resolve"

    assert (await tenant.customer().post(path, json={"status": "succeeded"})).status_code == 403
    assert (
        ok(await tenant.staff().post(path, json={"status": "succeeded"}))["status"] == "succeeded"
    )

    assert refusal(await tenant.post(path, json={"status": "failed"})) == (409, "action_conflict")
    assert len(host.requests) == 1
    trail = [entry["event"] for entry in ok(await tenant.get("/v1/audit"))["entries"][:4]]
    assert trail == ["action.succeeded", "action.unknown", "action.confirmed", "action.staged"]


async def test_the_reconciler_runs_a_confirmation_whose_workflow_never_started(
    tether, shop, stage, host, sql
):
    [action] = await stage(shop.customer())
    await sql.execute(
        "update actions set status = 'executing', decided_at = now() - interval '1 minute'"
        " where tenant_id = $1",
        shop.id,
    )

    await tether.reconcile()

    assert ((await shop.settled(action))["status"], len(host.requests)) == ("succeeded", 1)


async def test_the_hosts_raw_answer_is_not_a_guests_to_see(tenant, stage, host):
    host.on("/refund_order", {"margin": "secret"})
    action = await confirmed(tenant, stage)

    assert "secret" in str(await tenant.settled(action))
    assert "secret" not in str(await tenant.customer(key="publishable").settled(action))
