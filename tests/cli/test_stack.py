import socket
import subprocess
import sys

import asyncpg
import psutil
import pytest
from dotenv import dotenv_values

from cli.stack.files import write_env
from cli.stack.postgres import postgres
from cli.stack.process import Server, end_leftovers, kept_port
from cli.stack.programs import programs
from tether.plumbing.errors import Misconfigured


async def value(url, query):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


async def test_postgres_runs_under_a_private_folder_and_recovers_from_a_crash(tmp_path):
    tmp_path.chmod(0o700)
    with postgres(tmp_path / "data") as database:
        url = database.url
        assert await value(url, "select current_setting('is_superuser')") == "off"
        assert await value(url, "select lower('ᲨᲔᲙᲕᲔᲗᲐ')") == "შეკვეთა"
        await value(url, "create table kept as select vector_dims('[1,2]'::vector)")
        await value(url, "create unlogged table scratch as select 1")
        database.restart(crash=True)
        assert await value(url, "select * from kept") == 2
        assert await value(url, "select count(*) from scratch") == 0
        with pytest.raises(asyncpg.InvalidPasswordError):
            await value(url.replace("//tether:", "//postgres:"), "select 1")
    assert tmp_path.stat().st_mode & 0o777 == 0o700


def test_a_server_that_cannot_start_shows_its_last_words(tmp_path):
    command = [sys.executable, "-c", "exit('disk is full')"]
    server = Server("Store", command, log=tmp_path / "store.log", ready=lambda: False)
    with pytest.raises(Misconfigured, match=r"Store stopped \(disk is full\).*store\.log"):
        server.start()


def test_a_leftover_is_ended_but_a_stranger_with_its_id_is_not(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        started = psutil.Process(process.pid).create_time()
        (tmp_path / "server.pid").write_text(f"{process.pid} {started - 60}")
        end_leftovers(tmp_path)
        assert process.poll() is None
        (tmp_path / "server.pid").write_text(f"{process.pid} {started}")
        end_leftovers(tmp_path)
        assert process.poll() is not None


def test_a_port_is_kept_while_it_is_free(tmp_path):
    port = kept_port(tmp_path / "port")
    assert kept_port(tmp_path / "port") == port
    with socket.create_server(("127.0.0.1", port)):
        assert kept_port(tmp_path / "port") != port


def test_a_failed_fetch_names_the_mend_and_is_not_taken_for_finished():
    for _ in range(2):
        with pytest.raises(Misconfigured, match=r"Could not fetch postgresql .* try again"):
            programs("postgresql [malformed")


def test_a_shell_and_a_dotenv_reader_agree_on_local_env(tmp_path):
    texts = ['{"m": {"input": 1}}', "Tether <a@b.c>", "a&b=c #d", "Nino's", "a\\b", "$HOME `id`"]
    values = {f"V{number}": text for number, text in enumerate(texts)}
    write_env(tmp_path / "local.env", values)
    assert dotenv_values(tmp_path / "local.env") == values
    script = f"set -a; . ./local.env; for name in {' '.join(values)}; do printenv $name; done"
    assert (
        subprocess.check_output(script, shell=True, cwd=tmp_path, text=True).splitlines() == texts
    )


def test_a_server_that_lost_a_port_of_its_own_choosing_is_started_again(tmp_path):
    script = (
        "if mkdir tried; then echo 'bind: address already in use'; else touch up; exec sleep 60; fi"
    )
    ready, options = (tmp_path / "up").exists, {"cwd": tmp_path}
    with Server("It", ["sh", "-c", script], log=tmp_path / "log", ready=ready, options=options):
        assert ready()
