"""Mailpit: a mail server that delivers nothing and shows what it was sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cli.stack.process import HOST, Server, kept_port, listening
from cli.stack.programs import programs


@dataclass(frozen=True)
class Mailpit:
    smtp_url: str
    ui_url: str
    server: Server


@contextmanager
def mailpit(folder: Path) -> Iterator[Mailpit]:
    program = programs("mailpit") / "mailpit"
    folder.mkdir(parents=True, exist_ok=True)
    port = kept_port(folder / "mailpit.port")
    ui_port = kept_port(folder / "mailpit-ui.port")
    with Server(
        "Mailpit",
        [
            program,
            f"--smtp={HOST}:{port}",
            f"--listen={HOST}:{ui_port}",
            f"--database={folder / 'mailpit.db'}",
            "--disable-version-check",
            "--smtp-disable-rdns",
        ],
        log=folder / "mailpit.log",
        ready=lambda: listening(port) and listening(ui_port),
        options={"env": {}},
    ) as server:
        yield Mailpit(f"smtp://{HOST}:{port}", f"http://{HOST}:{ui_port}", server)
