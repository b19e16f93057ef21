import asyncio
import json
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.responses import JSONResponse, Response

from cli.output import printable
from tests.cli.shell import CLEAN, TETHER
from tests.peers.provider import break_stream, call, say
from tests.product import ok

QUESTION = "where is order 7?"


@pytest.fixture(autouse=True)
async def catalog(tenant):
    await tenant.register(
        tenant.tool(),
        tenant.tool("cancel_order", kind="write"),
        tenant.tool("refund_order", kind="write", approval="staff"),
    )


async def stage(command, provider, tool, *flags):
    """The words of the command that chat offers for running the action."""
    provider.script(call((tool, {"order_id": "7"})), say("It awaits approval."))
    done = await command("chat", "cancel order 7", *flags)
    assert "Pending: " in done.stdout
    return shlex.split(re.search("To run it: tether (.*)", done.stderr)[1])


@pytest.mark.parametrize(
    ("flags", "env", "owner"),
    [
        ([], {}, ("staff", "cli")),
        ([], {"TETHER_CUSTOMER_ID": "9"}, ("customer", "9")),
        (["--as", "Customer:telegram:42"], {}, ("customer", "telegram:42")),
        (["--as", "staff:agent-1"], {"TETHER_CUSTOMER_ID": "9"}, ("staff", "agent-1")),
    ],
)
async def test_the_host_is_told_who_speaks(command, provider, host, flags, env, owner):
    host.on("/get_order", {"status": "shipped"})
    provider.script(call(("get_order", {"order_id": "7"})), say("It has shipped."))
    done = await command("chat", QUESTION, *flags, **env)
    assert (done.exit_code, done.stdout) == (0, "It has shipped.\n")
    assert tuple(host.requests[0].json["owner"].values()) == owner


async def test_words_are_printed_before_the_answer_is_finished(tether, tenant, provider, tmp_path):
    provider.script(say("First " + "and more " * 500, pace=1))
    keys = {"TETHER_URL": tether.url, "TETHER_API_KEY": tenant.keys["secret_key"]}
    chat = await asyncio.create_subprocess_exec(
        TETHER, "chat", QUESTION, cwd=tmp_path, env=CLEAN | keys, stdout=asyncio.subprocess.PIPE
    )
    try:
        assert await chat.stdout.readexactly(1) == b"F"
        assert ok(await tenant.get("/v1/usage"))["spend_usd"] == 0
    finally:
        chat.terminate()
        await chat.wait()


async def test_a_draft_that_is_taken_back_is_marked(command, provider):
    provider.script(break_stream("It is lost at sea", pace=0.1), say("It has shipped."))
    done = await command("chat", QUESTION)
    assert done.stdout.endswith("[That was a draft. Starting again.]\nIt has shipped.\n")


async def test_a_stream_that_ends_early_is_resumed_where_it_stopped(invoke, host):
    def stream(*events):
        return Response("".join(f"{event}\n\n" for event in events), media_type="text/event-stream")

    turn = 'event: turn\ndata: {"turn_id": "t", "session_id": "s"}'
    meta = {"outcome": "answered", "model": "m", "knowledge": [], "explain": {}}
    answer = json.dumps({"session_id": "s", "actions": [], "meta": meta})
    host.on("/v1/chat", stream(turn, 'event: delta\nid: 4\ndata: {"text": "It has"}'))
    rest = 'event: delta\ndata: {"text": " shipped."}'
    host.on("/v1/turns/t", stream(turn, rest, f"event: done\ndata: {answer}"))
    done = await invoke("chat", QUESTION, "--as", "visitor", "--url", host.url(), "--key", "k")
    assert (done.exit_code, done.stdout) == (0, "It has shipped.\n")
    assert host.requests[-1].headers["Last-Event-ID"] == "4"


async def test_lines_make_one_conversation_in_which_yes_runs_the_write(command, provider, host):
    host.on("/cancel_order", {"status": "cancelled"})
    provider.script(call(("cancel_order", {"order_id": "7"})), say("Shall I?"))
    done = await command("chat", "--json", "--as", "visitor", input="cancel order 7\n\nyes\n")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["actions"][0]["status"] for answer in answers] == ["pending", "succeeded"]
    assert (done.exit_code, len(host.requests)) == (0, 1)


async def test_what_a_server_says_cannot_drive_the_terminal(command, provider):
    provider.script(say("a\x1b]0;title\x07 \x9b2J [red]b[/red]\rc"))
    done = await command("chat", QUESTION)
    assert done.stdout == "a\\u001b]0;title\\u0007 \\u009b2J [red]b[/red]\\u000dc\n"


@given(st.text())
def test_printed_json_keeps_its_meaning(text):
    assert json.loads(printable(json.dumps(text, ensure_ascii=False))) == text


async def test_exit_codes_tell_failures_apart(command, tether, host):
    spent = await tether.tenant(limits={"monthly_turns": 0})
    await spent.register(spent.tool())
    assert (await command("chat", QUESTION, "--key", spent.keys["secret_key"])).exit_code == 1
    refused = await command("chat", QUESTION, "--key", "revoked")
    assert (refused.exit_code, "Check --key or TETHER_API_KEY" in refused.stderr) == (1, True)
    assert (await command("chat", QUESTION, "--as", "customer")).exit_code == 2
    assert (await command("chat", "order \udcff")).exit_code == 2
    host.on("/v1/chat", Response("<h1>Welcome</h1>", media_type="text/html"))
    assert (await command("chat", QUESTION, "--url", host.url())).exit_code == 3


@pytest.mark.parametrize(
    ("tool", "who"),
    [("cancel_order", "customer:7"), ("cancel_order", "visitor"), ("refund_order", "customer:7")],
)
async def test_the_command_that_chat_offers_runs_the_action(command, provider, host, tool, who):
    host.on(f"/{tool}", {"done": True})
    done = await command(*await stage(command, provider, tool, "--as", who), "--json")
    assert (done.exit_code, json.loads(done.stdout)["status"]) == (0, "succeeded")
    assert len(host.requests) == 1


async def test_an_action_that_the_host_declines_is_a_failure(command, provider, host):
    host.on("/refund_order", JSONResponse({"detail": "Too late."}, 409))
    done = await command(*await stage(command, provider, "refund_order"))
    assert (done.exit_code, done.stdout) == (1, "Failed: Refund order (order id: 7)\n")
    assert "Too late." in done.stderr


async def test_with_no_id_each_of_ones_own_actions_is_asked_about(command, provider, host):
    await stage(command, provider, "cancel_order", "--as", "customer:7")
    confirming = await stage(command, provider, "refund_order", "--as", "customer:7")
    declined = await command("actions", "confirm", input="n\n")
    assert ("Refund order" in declined.stdout, "Cancel order" in declined.stdout) == (True, False)
    assert (await command("actions", "confirm", input="")).exit_code == 1

    assert "Rejected: Refund order" in (await command("actions", "reject", input="y\n")).stdout
    assert (await command(*confirming)).exit_code == 1
    assert "No action waits for staff" in (await command("actions", "confirm")).stderr
    assert "customer:7  owner     Cancel order" in (await command("actions", "list")).stdout
    assert host.requests == []
