import asyncio

import pytest
from typer.testing import CliRunner

from cli.main import app


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    """Runs a command in an empty folder, off the loop that serves the Tether it talks to."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, input=None, **env):
        words = list(map(str, arguments))
        return asyncio.to_thread(CliRunner().invoke, app, words, input, env, False)

    return invoke


@pytest.fixture
def command(invoke, tether, tenant):
    """`invoke`, with the tenant's key."""
    own = {"TETHER_URL": tether.url, "TETHER_API_KEY": tenant.keys["secret_key"]}
    return lambda *arguments, **options: invoke(*arguments, **own | options)
