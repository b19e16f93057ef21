import json
import socket

import pytest

from tests.peers import vendors
from tests.peers.meta import played_meta
from tests.peers.pgbouncer import pgbouncer
from tests.peers.provider import call, fail, say
from tests.product import PRICES, ok


@pytest.fixture
async def doctor(invoke, tether, stack, provider, sql):
    """The exit code, and the message of each check that is not `ok`, after its status."""
    await sql.execute("delete from channels")  # Other tests' platforms have gone.
    well = {
        "TETHER_URL": tether.url,
        "TETHER_ADMIN_KEY": "set",
        "TETHER_ENCRYPTION_KEY": "test-encryption-key",
        "TETHER_DATABASE_URL": stack.postgres.url,
        "TETHER_TEMPORAL_ADDRESS": stack.temporal.address,
        "TETHER_TEMPORAL_TASK_QUEUE": tether.services.settings.temporal_task_queue,
        "TETHER_MODEL_BASE_URL": provider.url,
        "TETHER_MODEL": "test-model",
        "TETHER_MODEL_PRICES": json.dumps(PRICES),
    }

    async def examine(*flags, **changes):
        done = await invoke("doctor", "--json", *flags, **well | changes)
        unwell = [check for check in json.loads(done.stdout)["checks"] if check["status"] != "ok"]
        return done.exit_code, {c["name"]: f"{c['status']}: {c['message']}" for c in unwell}

    return examine


async def test_a_sound_instance_has_each_of_its_models_tried(doctor, provider):
    models = {"TETHER_DEEP_MODEL": "test-deep", "TETHER_EMBEDDING_MODEL": "test-embedding"}
    assert await doctor(**models) == (0, {})
    assert [request["model"] for request in provider.requests] == ["test-model", "test-deep"]


@pytest.mark.parametrize(
    ("changes", "check", "mend"),
    [
        ({"TETHER_MODEL_API": "both"}, "settings", "TETHER_MODEL_API"),
        ({"TETHER_DATABASE_URL": "mysql://shop"}, "database", "TETHER_DATABASE_URL"),
        ({"TETHER_TEMPORAL_NAMESPACE": "nowhere"}, "temporal", "TETHER_TEMPORAL_NAMESPACE"),
        ({"TETHER_MODEL": "unheard-of"}, "price", "TETHER_MODEL_PRICES"),
    ],
)
async def test_a_wrong_setting_fails_its_own_check_alone(doctor, changes, check, mend):
    code, unwell = await doctor(**changes)
    assert (code, [name for name in unwell if unwell[name].startswith("failed")]) == (1, [check])
    assert mend in unwell[check]


async def test_servers_that_are_down_are_named_and_their_password_is_not(doctor):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        code, unwell = await doctor(
            TETHER_DATABASE_URL=f"postgresql://tether:swordfish@{address}/tether",
            TETHER_TEMPORAL_ADDRESS=address,
            TETHER_URL=f"http://{address}",
            TETHER_MODEL_BASE_URL=f"http://{address}",
        )
    assert (code, set(unwell)) == (
        1,
        {"database", "migrations", "temporal", "worker", "api", "model"},
    )
    assert "swordfish" not in str(unwell)


async def test_an_empty_database_needs_pgvector_and_migrating(doctor, postgres):
    _, unwell = await doctor(TETHER_DATABASE_URL=postgres.url.rpartition("/")[0] + "/postgres")
    assert "CREATE EXTENSION vector" in unwell["database"]
    assert "tether migrate" in unwell["migrations"]


async def test_a_pooler_is_reached_as_the_services_reach_it(doctor, postgres):
    with pgbouncer(postgres) as pooler:
        _, unbound = await doctor(TETHER_DATABASE_URL=f"{pooler.url}?channel_binding=require")
        _, shared = await doctor(TETHER_DATABASE_URL=pooler.transaction_url)
    assert list(unbound) == ["database"]
    assert unbound["database"].startswith("warning: TETHER_DATABASE_URL requires channel binding")
    assert shared["database"].startswith("failed") and "transaction mode" in shared["database"]


async def test_a_read_only_database_fails(doctor, postgres):
    code, unwell = await doctor(
        TETHER_DATABASE_URL=f"{postgres.url}?default_transaction_read_only=on"
    )
    assert (code, "read-only" in unwell["database"]) == (1, True)


async def test_a_worker_that_has_just_stopped_is_missed(doctor, stack):
    async with stack.run() as stopped:
        queue = stopped.services.settings.temporal_task_queue
    code, unwell = await doctor("--timeout", "1", TETHER_TEMPORAL_TASK_QUEUE=queue)
    assert (code, "tether worker" in unwell["worker"]) == (1, True)


@pytest.mark.parametrize(
    ("answer", "mend"),
    [
        (fail(401), "TETHER_MODEL_API_KEY"),
        (fail(404), "TETHER_MODEL_API=chat"),
        (fail(429, type="insufficient_quota"), "Add credit"),
    ],
)
async def test_a_providers_refusal_has_its_own_mend(doctor, provider, answer, mend):
    provider.script(answer)
    code, unwell = await doctor()
    assert (code, mend in unwell["model"]) == (1, True)


async def test_a_window_that_a_turn_would_overrun_is_found(doctor, provider):
    provider.vendor = vendors.Vllm()
    code, unwell = await doctor(TETHER_MODEL_API="chat")
    assert (code, "TETHER_MODEL_CONTEXT_TOKENS" in unwell["model"]) == (1, True)

    provider.script(call(("get_order", {"order_id": "1042"})))
    assert await doctor(TETHER_MODEL_API="chat", TETHER_MODEL_CONTEXT_TOKENS="8192") == (0, {})
    last = provider.requests[-1]
    assert (last["stream"], last.max_output_tokens, len(last.tool_results)) == (True, 2_048, 1)
    assert "tether_hand_off" in last.own_tool_names


async def test_each_fallback_is_tried(doctor, provider):
    provider.script(say("Hello."), fail(401))
    spare = {"base_url": provider.url, "model": "spare", "prices": {"input": 0}}
    code, unwell = await doctor(TETHER_FALLBACK_MODELS=json.dumps([spare]))
    assert (code, list(unwell), "its api_key" in unwell["fallback"]) == (1, ["fallback"], True)


async def test_a_misspelled_setting_is_a_warning(doctor):
    code, unwell = await doctor(TETHER_TOOL_TIMEOUT_SECOND="5", TETHER_API_KEY="a client's")
    warning = "TETHER_TOOL_TIMEOUT_SECOND is not a setting; write TETHER_TOOL_TIMEOUT_SECONDS."
    assert (code, unwell) == (0, {"settings": f"warning: {warning}"})


async def test_each_channel_is_asked_and_one_with_a_dead_token_is_named(doctor, tenant):
    async with played_meta("whatsapp") as whatsapp, played_meta("instagram") as instagram:
        for meta in (instagram, whatsapp):
            ok(await tenant.post("/v1/channels", json={"kind": meta.kind, **meta.account}))
        instagram.token = "renewed"
        code, unwell = await doctor(TETHER_ALLOW_PRIVATE_HOSTS="true")
    assert (code, unwell["channel"]) == (
        1,
        f"failed: instagram @demoshop of tenant {tenant.id}: "
        "The access token is wrong or has expired. Paste a new one.",
    )
    assert whatsapp.sent == []
