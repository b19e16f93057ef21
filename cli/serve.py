"""The commands that run Tether."""

from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[Path, typer.Option(help="Where the stack keeps its data and local.env.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The API's port; 0 takes a free one.")]
Host = Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for all.")]
NoWorker = Annotated[
    bool, typer.Option("--no-worker", help="Leave the turns to `tether worker` processes.")
]

DATA_DIR = Path(".tether")
PORT = 8080


def up(data_dir: DataDir = DATA_DIR, port: Port = PORT, no_worker: NoWorker = False) -> None:
    """Run Postgres, Temporal, the API and a worker on loopback, until Ctrl-C."""
    from cli.up import run_stack

    run_stack(data_dir, port, with_worker=not no_worker, with_demo=False)


def demo(data_dir: DataDir = DATA_DIR, port: Port = PORT, no_worker: NoWorker = False) -> None:
    """Run the local stack with a demo shop plugged in."""
    from cli.up import run_stack

    run_stack(data_dir, port, with_worker=not no_worker, with_demo=True)


def api(host: Host = "127.0.0.1", port: Port = PORT) -> None:
    """Serve the HTTP API."""
    from cli.processes import run_api

    run_api(host, port)


def worker() -> None:
    """Run turns and other workflows. Start as many as the load needs."""
    from cli.processes import run_worker

    run_worker()


def migrate() -> None:
    """Bring the database's schema up to date."""
    from cli.processes import run_migrations
    from cli.settings import load_settings

    run_migrations(load_settings())
    typer.echo("The database is up to date.")
