"""A data folder, the servers it needs, and the settings with which other commands join them."""

import base64
import json
import secrets
import shlex
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import SecretStr

from cli.stack.files import kept_secret, write_env, write_private
from cli.stack.mailpit import mailpit
from cli.stack.postgres import postgres
from cli.stack.process import Server, end_leftovers
from cli.stack.programs import SERVERS, programs
from cli.stack.temporal import temporal
from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings

ADDRESSES = ("database_url", "temporal_address", "temporal_ui_url", "smtp_url")

# Credentials for other companies' services, and a port that one process alone can hold.
NOT_WRITTEN = {"model_api_key", "fallback_models", "temporal_api_key", "worker_metrics_address"}


@dataclass(frozen=True)
class LocalStack:
    folder: Path
    settings: Settings
    links: dict[str, str]
    servers: list[Server]

    def write_env(self, extra: Mapping[str, str] | None = None) -> None:
        values = _given(self.settings)
        lines = {f"TETHER_{name.upper()}": values[name] for name in values.keys() - NOT_WRITTEN}
        write_env(self.folder / "local.env", dict(sorted(lines.items())) | dict(extra or {}))

    def check(self) -> None:
        for server in self.servers:
            server.check()


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """The folder, for this process alone."""
    lock = FileLock(folder / "lock", blocking=False)
    try:
        if not folder.is_dir():
            folder.mkdir(mode=0o700, parents=True)
            (folder / ".gitignore").write_text("*\n")
        lock.acquire()
    except Timeout:
        raise Misconfigured(
            f"Tether is already running on {folder}. Stop it, or choose another --data-dir."
        ) from None
    except OSError as error:
        raise Misconfigured(
            f"Cannot keep data in {folder}: {error.strerror}. Choose another --data-dir."
        ) from None
    try:
        end_leftovers(folder)
        yield
    finally:
        lock.release()


def fetch_servers(folder: Path, settings: Settings, *, with_mail: bool) -> None:
    outside = _outside_addresses(folder, settings)
    if not {"database_url", "temporal_address"} <= outside.keys():
        programs(*SERVERS)
    if with_mail and "smtp_url" not in outside:
        programs("mailpit")


@contextmanager
def local_stack(
    folder: Path, settings: Settings, url: str, *, with_mail: bool
) -> Iterator[LocalStack]:
    """Starts each server that the settings give no address for."""
    outside = _outside_addresses(folder, settings)
    own: dict[str, str] = {}
    links = {"API": url, "Dashboard": f"{url}/dashboard"}
    servers = []
    with ExitStack() as started:
        if "database_url" in outside:
            links["Postgres"] = "yours, from TETHER_DATABASE_URL"
        else:
            database = started.enter_context(postgres(folder))
            own["database_url"] = database.url
            servers.append(database.server)
        if "temporal_address" in outside:
            links["Temporal"] = "yours, from TETHER_TEMPORAL_ADDRESS"
        else:
            engine = started.enter_context(temporal(folder, settings.temporal_namespace))
            own |= {"temporal_address": engine.address, "temporal_ui_url": engine.ui_url}
            links["Temporal UI"] = engine.ui_url
            servers.append(engine.server)
        if with_mail and "smtp_url" not in outside:
            mail = started.enter_context(mailpit(folder))
            own["smtp_url"] = mail.smtp_url
            links["Mail"] = mail.ui_url
            servers.append(mail.server)
        write_private(folder / "addresses", "\n".join(_past_addresses(folder) | {*own.values()}))
        links["Settings"] = f"set -a; . {shlex.quote(str(folder.absolute() / 'local.env'))}; set +a"
        yield LocalStack(folder, _joined(folder, settings, url, outside | own), links, servers)


def _joined(folder: Path, settings: Settings, url: str, addresses: dict[str, str]) -> Settings:
    defaults = {
        "admin_key": SecretStr(kept_secret(folder / "admin.key")),
        "encryption_key": SecretStr(kept_secret(folder / "encryption.key", _encryption_key)),
        "allow_private_hosts": True,
    }
    values = {
        **defaults,
        **settings.model_dump(exclude_unset=True),
        **dict.fromkeys(ADDRESSES),
        **addresses,
        "url": url,
    }
    return Settings(**values)


def _encryption_key() -> str:
    return base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()


def _outside_addresses(folder: Path, settings: Settings) -> dict[str, str]:
    """A shell that loaded an earlier local.env holds this stack's own addresses: skip those."""
    given, past = _given(settings), _past_addresses(folder)
    return {name: given[name] for name in ADDRESSES if name in given and given[name] not in past}


def _past_addresses(folder: Path) -> set[str]:
    file = folder / "addresses"
    return set(file.read_text().split()) if file.exists() else set()


def _given(settings: Settings) -> dict[str, str]:
    """The settings that are set, as their variables spell them."""
    given = {}
    for name, value in settings.model_dump(mode="json", exclude_unset=True).items():
        if isinstance(secret := getattr(settings, name), SecretStr):
            given[name] = secret.get_secret_value()
        elif value is not None:
            given[name] = value if isinstance(value, str) else json.dumps(value)
    return given
