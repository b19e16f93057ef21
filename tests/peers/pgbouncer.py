"""A real PgBouncer, which also offers TLS."""

import os
import shutil
import signal
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest
import trustme

from cli.stack.process import HOST, Server, kept_port, listening

CONFIGURATION = """
[databases]
tether = host={host} port={postgres_port} pool_mode=session
by_transaction = host={host} port={postgres_port} dbname=tether pool_mode=transaction

[pgbouncer]
listen_addr = {host}
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {folder}/users
client_tls_sslmode = allow
client_tls_cert_file = {folder}/server.pem
client_tls_key_file = {folder}/server.pem
"""


@dataclass(frozen=True)
class PgBouncer:
    url: str
    transaction_url: str
    authority: Path


@contextmanager
def pgbouncer(postgres):
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        give_up = pytest.fail if os.environ.get("REQUIRE_PGBOUNCER") else pytest.skip
        give_up("PgBouncer is not installed. Install pgbouncer to run the tests of pooling.")
    with tempfile.TemporaryDirectory(prefix="pgbouncer-") as name:
        folder, authority, url = Path(name), trustme.CA(), httpx2.URL(postgres.url)
        folder.chmod(0o755)
        port = kept_port(folder / "port")
        authority.cert_pem.write_to_path(folder / "authority.pem")
        certificate = authority.issue_cert(HOST).private_key_and_cert_chain_pem
        certificate.write_to_path(folder / "server.pem")
        (folder / "users").write_text(f'"{url.username}" "{url.password}"\n')
        (folder / "conf").write_text(
            CONFIGURATION.format(folder=folder, host=HOST, port=port, postgres_port=url.port)
        )
        with Server(
            "PgBouncer",
            [program, *([] if os.getuid() else ["--user=nobody"]), folder / "conf"],
            log=folder / "log",
            ready=lambda: listening(port),
            stop_signal=signal.SIGKILL,  # Later releases wait for their clients on any other.
        ):
            pooled = url.copy_with(port=port)
            by_transaction = pooled.copy_with(path="/by_transaction")
            yield PgBouncer(str(pooled), str(by_transaction), folder / "authority.pem")
