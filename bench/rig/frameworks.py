"""Installs and starts the frameworks that Tether is compared with."""

import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench.rig.load import System
from bench.rig.processes import ROOT, process
from bench.rig.stand_ins import MODEL, StandIns
from cli.stack.postgres import postgres
from cli.stack.process import HOST, kept_port, listening
from cli.stack.temporal import temporal

NAMES = ("openai_agents_temporal", "pydantic_ai_temporal", "langgraph")
REQUIREMENTS = ROOT / "bench/frameworks/requirements.txt"
ENVIRONMENT = REQUIREMENTS.with_name(".venv")
PYTHON = ENVIRONMENT / "bin/python"


def install() -> None:
    """On first use, and whenever the pins have changed."""
    installed, wanted = ENVIRONMENT / REQUIREMENTS.name, REQUIREMENTS.read_text()
    if installed.exists() and installed.read_text() == wanted:
        return
    print(f"Installing the other frameworks in {ENVIRONMENT}", file=sys.stderr)
    venv.create(ENVIRONMENT, clear=True, symlinks=True, with_pip=True)
    flags = ["--quiet", "--disable-pip-version-check", "--no-deps", "--no-compile"]
    pip = [PYTHON, "-m", "pip", "install", *flags, "-r", REQUIREMENTS]
    subprocess.run(pip, stdout=sys.stderr, check=True)
    installed.write_text(wanted)


@contextmanager
def framework(name: str, folder: Path, outside: StandIns) -> Iterator[System]:
    """With a server of its own, so that nobody else's background work is charged to it."""
    variables = {"MODEL": MODEL, "PROVIDER_URL": outside.provider_url, "HOST_URL": outside.host_url}
    with ExitStack() as running:
        if name.endswith("_temporal"):
            engine = running.enter_context(temporal(folder))
            variables["TEMPORAL_ADDRESS"] = engine.address
            servers = {"Temporal": engine.server.pid}
        else:
            database = running.enter_context(postgres(folder))
            variables["DATABASE_URL"] = database.url
            servers = {"Postgres": database.server.pid}
        port = kept_port(folder / "front.port")
        variables["PORT"] = str(port)
        command = [PYTHON, "-m", f"bench.frameworks.{name}"]
        with process(folder / f"{name}.log", command, lambda: listening(port), variables) as front:
            own = {"API and worker": front.pid}
            yield System(f"http://{HOST}:{port}", own, servers)
