"""The manual's own commands for backup and restore, run as written."""

import asyncio
import os
import re
from dataclasses import replace
from pathlib import Path

from cli.stack.programs import SERVERS, programs
from models.migrate import migrate
from tests.databases import apart
from tests.peers.provider import DEFAULT_ANSWER, call, say
from tests.product import Held, eventually, ok, refusal

MANUAL = (Path(__file__).parents[2] / "docs/operations.md").read_text()
BACK_UP, RESTORE = re.findall(r"```sh\n(.*?)```", MANUAL.partition("## Backup")[2], re.DOTALL)
ORDER = {"order_id": "1042"}


async def test_a_restored_tether_answers_and_doubles_no_write(stack, provider, host, tmp_path):
    async def run(script):
        shell = await asyncio.create_subprocess_exec(
            *("sh", "-ec", script),
            cwd=tmp_path,
            stdout=asyncio.subprocess.PIPE,
            env={
                "PATH": f"{programs(*SERVERS)}:{os.defpath}",
                "SUPERUSER_URL": stack.postgres.superuser_url.rpartition("/")[0],
            },
        )
        output, _ = await shell.communicate()
        assert shell.returncode == 0
        return output.decode()

    async with apart(stack) as before:
        server, _, name = before.services.settings.database_url.get_secret_value().rpartition("/")
        shop, other = await before.tenant(), await before.tenant()
        await shop.register(shop.tool(), shop.write_tool())
        host.on("/get_order", {"note": "zebrafinch"})
        host.on("/refund_order", {})
        provider.script(call(("refund_order", ORDER)), say("Confirm it."))
        staged = await shop.customer().chat("Refund my order 1042")
        [action] = staged["actions"]
        provider.script(call(("get_order", ORDER)), in_model := Held(say("Shipped.")))
        interrupted = await shop.send_async("Where is my order 1042?")
        await in_model.reached.wait()

        await run(BACK_UP.replace("URL/tether", f"URL/{name}"))

        in_model.release()
        await shop.answer(interrupted)
        ok(await shop.customer().post(f"/v1/actions/{action['id']}/confirm"))
        await shop.settled(action)

    dumped = await run("pg_restore --file=- tether.dump")
    assert "Refund my order" in dumped
    assert b"zebrafinch".hex() not in dumped
    await run(RESTORE)
    await asyncio.to_thread(migrate, f"{server}/restored")

    async with stack.run(database_url=f"{server}/restored") as after:
        shop, other = replace(shop, http=after.http), replace(other, http=after.http)
        answer = await shop.customer().chat("Where is my order 1042?", staged["session_id"])
        assert answer["text"] == DEFAULT_ANSWER
        assert answer["meta"]["explain"]["memory"]["prior_messages"] == 2
        assert refusal(await other.get(f"/v1/turns/{answer['turn_id']}"))[0] == 404

        await shop.customer().post(f"/v1/actions/{action['id']}/confirm")
        await after.reconcile()
        assert (await shop.settled(action))["status"] == "unknown"
        ok(await shop.post(f"/v1/actions/{action['id']}/resolve", json={"status": "succeeded"}))
        assert len(host.requests_to("/refund_order")) == 1

        async def is_closed():
            await after.reconcile()
            return (await shop.get(f"/v1/turns/{interrupted['turn_id']}")).status_code == 200

        await eventually(is_closed)
        assert (await shop.answer(interrupted))["meta"]["outcome"] == "no_answer"
