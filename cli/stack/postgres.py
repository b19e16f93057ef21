"""Postgres with pgvector, and a database owned by a plain role, so row-level security holds."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cli.stack.files import kept_secret
from cli.stack.process import HOST, Server, kept_port, listening
from cli.stack.programs import SERVERS, programs
from tether.plumbing.errors import Misconfigured

# In the plain C locale, Postgres neither lowers nor splits Georgian.
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"

SETTINGS = {
    "listen_addresses": HOST,
    "unix_socket_directories": "",
    "max_connections": "200",
    "log_error_verbosity": "terse",  # An error's detail can quote a row, and so a message.
}

# Run in template1, so that any database made later has the extension too.
SET_UP = """\
ALTER ROLE postgres PASSWORD '{superuser_password}'
CREATE ROLE tether LOGIN PASSWORD '{password}'
CREATE EXTENSION vector
CREATE DATABASE tether OWNER tether
"""


@dataclass(frozen=True)
class Postgres:
    url: str = field(repr=False)
    superuser_url: str = field(repr=False)
    data: Path
    server: Server

    def restart(self, crash: bool = False) -> None:
        """On the same port. After a crash, recovery runs and empties the unlogged tables."""
        self.server.stop(signal.SIGQUIT if crash else None)
        self.server.start()


@contextmanager
def postgres(folder: Path) -> Iterator[Postgres]:
    bin_folder = programs(*SERVERS)
    folder.mkdir(parents=True, exist_ok=True)
    data = folder.absolute() / "postgres"
    password = kept_secret(folder / "postgres.password")
    superuser_password = kept_secret(folder / "postgres-superuser.password")
    if not data.exists():
        set_up = SET_UP.format(password=password, superuser_password=superuser_password)
        _create(bin_folder, data, set_up)
    port = kept_port(folder / "postgres.port")

    def ready() -> bool:
        probe = [str(bin_folder / "pg_isready"), "-q", "-h", HOST, "-p", str(port), "-U", "tether"]
        return listening(port) and subprocess.run(probe).returncode == 0

    with Server(
        "Postgres",
        [bin_folder / "postgres", "-p", str(port), *(f"--{k}={v}" for k, v in SETTINGS.items())],
        log=folder / "postgres.log",
        ready=ready,
        stop_signal=signal.SIGINT,  # SIGTERM would wait for every client to leave.
        options=inside(data),
    ) as server:
        yield Postgres(
            url=f"postgresql://tether:{password}@{HOST}:{port}/tether",
            superuser_url=f"postgresql://postgres:{superuser_password}@{HOST}:{port}/tether",
            data=data,
            server=server,
        )


def _create(bin_folder: Path, data: Path, set_up: str) -> None:
    """Built aside and renamed, so an interrupted start leaves no half-made cluster."""
    partial = data.with_suffix(".new")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(mode=0o700)

    def run(program: str, *arguments: str, script: str = "") -> None:
        command = [str(bin_folder / program), *arguments]
        done = subprocess.run(
            command, input=script, capture_output=True, text=True, **inside(partial)
        )
        if done.returncode:
            raise Misconfigured(
                f"Could not create a database in {data} ({' '.join(done.stderr.split())}). "
                "Choose another folder with --data-dir, or set TETHER_DATABASE_URL."
            )

    run(
        "initdb",
        "--username=postgres",
        "--encoding=UTF8",
        f"--locale={LOCALE}",
        "--auth-local=reject",
        "--auth-host=scram-sha-256",
        "--no-sync",
    )
    run("postgres", "--single", "--exit_on_error=on", "template1", script=set_up)
    partial.rename(data)


def inside(data: Path) -> dict[str, Any]:
    """Process options for running a Postgres program on this data folder."""
    environment = {"PATH": os.defpath, "LC_ALL": LOCALE, "TZ": "UTC", "PGDATA": str(data)}
    if os.geteuid() != 0:
        return {"cwd": data, "env": environment}
    # Postgres refuses root, and `nobody` may not cross a private parent such as /root. So the
    # process enters the folder before it gives up root, and from there names it through /proc.
    nobody = pwd.getpwnam("nobody")
    os.chown(data, nobody.pw_uid, nobody.pw_gid)
    if sys.platform == "linux":
        environment["PGDATA"] = "/proc/self/cwd"
    return {
        "cwd": data,
        "env": environment,
        "user": nobody.pw_uid,
        "group": nobody.pw_gid,
        "extra_groups": [],
    }
