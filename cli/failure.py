"""How a command fails: one line with the cause and the mend, and an honest exit code."""

from typing import Any

import typer
from typer.core import TyperGroup

from cli.output import printable
from tether.plumbing.errors import Misconfigured

FAILED = 1
MISUSED = 2
UNREACHABLE = 3


class Failure(Exception):
    def __init__(self, message: str, exit_code: int = FAILED) -> None:
        super().__init__(message)
        self.exit_code = exit_code


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (Failure, Misconfigured) as error:
            typer.echo(printable(f"Error: {error}"), err=True)
            raise typer.Exit(error.exit_code if isinstance(error, Failure) else FAILED) from None
