"""The Temporal development server and its UI, with history kept in a file."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cli.stack.process import HOST, Server, kept_port, listening
from cli.stack.programs import SERVERS, programs

FLAGS = (
    # With SQLite's defaults, the disk halves throughput.
    "--sqlite-pragma=journal_mode=WAL",
    "--sqlite-pragma=synchronous=NORMAL",
    # At the default of 20 a second, each step of a turn waits for the next poll. At many more, a
    # busy server reads its tasks one by one.
    "--dynamic-config-value=history.transferProcessorMaxPollRPS=40",
    "--dynamic-config-value=system.enableActivityEagerExecution=true",
    # Without it, one tenant's backlog delays every other tenant.
    "--dynamic-config-value=matching.enableFairness=true",
    # Fairness holds within a partition, and a queue has four by default.
    "--dynamic-config-value=matching.numTaskqueueReadPartitions=1",
    "--dynamic-config-value=matching.numTaskqueueWritePartitions=1",
    # The development server turns this cache off, at some twenty queries a turn.
    "--dynamic-config-value=system.forceSearchAttributesCacheRefreshOnRead=false",
)
# These save a third of its CPU, for 150 MB more memory. One worker cannot keep two cores busy.
GO_SETTINGS = {"GOGC": "400", "GOMAXPROCS": "1"}


@dataclass(frozen=True)
class Temporal:
    address: str
    ui_url: str
    metrics_url: str
    server: Server

    def restart(self) -> None:
        self.server.stop()
        self.server.start()


@contextmanager
def temporal(folder: Path, namespace: str = "default") -> Iterator[Temporal]:
    program = programs(*SERVERS) / "temporal"
    folder.mkdir(parents=True, exist_ok=True)
    port = kept_port(folder / "temporal.port")
    ui_port = kept_port(folder / "temporal-ui.port")
    metrics_port = kept_port(folder / "temporal-metrics.port")
    address = f"{HOST}:{port}"
    # The user's own TEMPORAL_* variables and profiles describe some other server.
    environment = {"PATH": os.defpath, "HOME": str(folder.absolute()), **GO_SETTINGS}

    def ready() -> bool:
        if not (listening(port) and listening(ui_port)):
            return False
        probe = [str(program), "workflow", "count", "--address", address, "-n", namespace]
        return subprocess.run(probe, capture_output=True, env=environment).returncode == 0

    with Server(
        "Temporal",
        [
            program,
            "server",
            "start-dev",
            f"--namespace={namespace}",
            f"--ip={HOST}",
            f"--port={port}",
            f"--ui-port={ui_port}",
            f"--metrics-port={metrics_port}",
            f"--db-filename={folder / 'temporal.db'}",
            *FLAGS,
        ],
        log=folder / "temporal.log",
        ready=ready,
        options={"env": environment},
    ) as server:
        ui_url, metrics_url = f"http://{HOST}:{ui_port}", f"http://{HOST}:{metrics_port}/metrics"
        yield Temporal(address, ui_url, metrics_url, server)
