"""The README's five-minute guide, run as it is written. Only the ports differ."""

import asyncio
import os
import re
import shlex
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.cli.shell import CLEAN, ROOT, TETHER, started, up
from tests.peers.provider import call, say
from tests.product import ADMIN_KEY

GUIDE = (ROOT / "README.md").read_text().partition("## Your own API in five minutes")[2]
INSTALL, UP, APP, *STEPS = re.findall(r"```sh\n(.*?)```", GUIDE.partition("\n## ")[0], re.DOTALL)


@contextmanager
def hotel(folder):
    shutil.copytree(ROOT / "examples", folder / "examples")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    name, *arguments = shlex.split(APP.replace("8000", port))
    with started(folder, *arguments, program=TETHER.with_name(name), announces="running on"):
        yield port


def follow(folder, port, **env):
    done = subprocess.run(
        ["sh", "-ec", "".join(STEPS).replace("8000", port)],
        cwd=folder,
        env=CLEAN | env | {"PATH": f"{TETHER.parent}{os.pathsep}{os.defpath}"},
        input="y\n",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.findall("Warning: (.*)", done.stderr) == ["The call of get_booking ended as refused."]
    assert "Attic" not in done.stdout
    assert "Succeeded: Cancel booking (booking id: 501, guest id: guest-1)" in done.stdout
    return done.stdout


def test_the_guide_ends_in_an_approved_write_with_no_model(tmp_path):
    assert UP == "tether up\n"
    assert "tether" not in (ROOT / "examples/hotel.py").read_text().lower()
    with hotel(tmp_path) as port, up(tmp_path):
        printed = follow(tmp_path, port)
    assert "from 8:00 to 11:00" in printed
    assert printed.endswith("status: cancelled\n")


async def test_the_same_commands_work_with_a_model(tmp_path, tether, provider):
    provider.script(
        say("From eight."),
        call(("get_booking", {"booking_id": 502})),
        say("There is none."),
        call(("cancel_booking", {"booking_id": 501})),
        say("It awaits approval."),
        call(("get_booking", {"booking_id": 501})),
        say("It is cancelled."),
    )
    with hotel(tmp_path) as port:
        await asyncio.to_thread(
            follow, tmp_path, port, TETHER_URL=tether.url, TETHER_ADMIN_KEY=ADMIN_KEY
        )
    assert "from 8:00 to 11:00" in provider.requests[0].instructions
    assert "Attic" not in str(provider.requests)
    assert '"status":"cancelled"' in provider.requests[-1].tool_results[0]
