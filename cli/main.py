"""The `tether` command. Each command imports what it needs when it runs, so `--help` is quick."""

import typer

from cli import serve
from cli.analyze.command import analyze
from cli.failure import Commands

app = typer.Typer(
    cls=Commands,
    help="Tether: a self-hosted assistant that a business plugs into its own product.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

for local in (serve.up, serve.demo):
    app.command(rich_help_panel="On your machine")(local)

for process in (serve.api, serve.worker, serve.migrate):
    app.command(rich_help_panel="In production")(process)

for client in (analyze,):
    app.command(rich_help_panel="Clients and checks")(client)
