"""The `tether` command. Each command imports what it needs when it runs, so `--help` is quick."""

from functools import partial

import typer

from cli import actions, documents, instructions, model, serve, tenants, tools
from cli.analyze.command import analyze
from cli.chat import chat
from cli.doctor.command import doctor
from cli.eval.command import evaluate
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

client = partial(app.command, rich_help_panel="Clients and checks")
client()(chat)
client()(analyze)
client("eval")(evaluate)
client()(doctor)

for name, group in {
    "tenants": tenants.app,
    "tools": tools.app,
    "documents": documents.app,
    "instructions": instructions.app,
    "model": model.app,
    "actions": actions.app,
}.items():
    app.add_typer(group, name=name, no_args_is_help=True, rich_help_panel="Managing a tenant")
