"""Commands as processes, run as a user runs them."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from dotenv import dotenv_values

ROOT = Path(__file__).parents[2]
TETHER = Path(sys.executable).with_name("tether")
CLEAN = {k: v for k, v in os.environ.items() if not k.startswith(("TETHER_", "OPENAI_"))}


def run(folder, *arguments, **env):
    return subprocess.run(
        [TETHER, *arguments], cwd=folder, env=CLEAN | env, capture_output=True, text=True
    )


def eventually(check):
    deadline = time.monotonic() + 120
    while not (result := check()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


@contextmanager
def started(folder, *arguments, announces, program=TETHER, **env):
    log = folder / f"{time.monotonic_ns()}.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [program, *arguments], cwd=folder, env=CLEAN | env, stdout=output, stderr=output
        )
    try:
        eventually(lambda: announces in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.terminate()
        process.wait()
    assert "Traceback" not in log.read_text()


def up(folder, *flags, **env):
    return started(folder, "up", "--port", "0", *flags, announces="Tether is running", **env)


def local_env(folder, data=".tether"):
    return dotenv_values(folder / data / "local.env")
