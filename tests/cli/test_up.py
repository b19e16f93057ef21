"""`tether up` and the production commands, run as a user runs them."""

import signal
import socket
from contextlib import suppress

import httpx2
import psutil
import pytest

from tests.cli.shell import eventually, local_env, run, started, up


def admin(env, method, path="/v1/admin/tenants", **options):
    headers = {"X-Api-Key": env["TETHER_ADMIN_KEY"]}
    response = httpx2.request(method, env["TETHER_URL"] + path, headers=headers, **options)
    assert response.is_success, response.text
    return response


def children(process):
    return psutil.Process(process.pid).children(recursive=True)


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def assert_refused(done, *phrases):
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert all(phrase in line for phrase in phrases), line


def test_a_restart_keeps_data_and_keys_and_no_ending_leaves_a_process(tmp_path):
    with up(tmp_path) as process:
        first = local_env(tmp_path)
        assert (tmp_path / ".tether/local.env").stat().st_mode & 0o777 == 0o600
        assert first["TETHER_ALLOW_PRIVATE_HOSTS"] == "true"
        assert httpx2.get(first["TETHER_TEMPORAL_UI_URL"]).is_success
        tenant = admin(first, "POST", json={"name": "Shop", "plan": "starter"}).json()["id"]
        assert_refused(run(tmp_path, "up", "--port", "0"), "already running", "--data-dir")
        servers = children(process)
        process.kill()
        eventually(lambda: not alive(servers))

    # As from a shell that loaded the old local.env, with one of its ports now taken.
    taken = int(first["TETHER_TEMPORAL_ADDRESS"].rpartition(":")[2])
    with socket.create_server(("127.0.0.1", taken)), up(tmp_path, **first) as process:
        second = local_env(tmp_path)
        changed = {name for name in first if first[name] != second[name]}
        assert changed - {"TETHER_URL"} == {"TETHER_TEMPORAL_ADDRESS"}
        assert tenant in admin(second, "GET").text
        servers = children(process)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
        assert not alive(servers)


@pytest.fixture
def hang_ups_heard():
    """Under `nohup`, a command would inherit the tests' own deafness to SIGHUP."""
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, inherited)


def test_other_commands_join_a_stack_through_local_env(tmp_path, hang_ups_heard):
    (tmp_path / ".env").write_text(
        "TETHER_ADMIN_KEY=chosen-by-the-operator-0123456789\nTETHER_ALLOW_PRIVATE_HOSTS=false\n"
        'OPENAI_API_KEY=sk-private\nTETHER_MODEL=m\nTETHER_MODEL_PRICES={"m": {"input": 1}}\n'
    )
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    with up(tmp_path, "--no-worker", "--data-dir", "my data") as stack:
        env = local_env(tmp_path, "my data")
        assert env["TETHER_ADMIN_KEY"] == "chosen-by-the-operator-0123456789"
        assert (env["TETHER_ALLOW_PRIVATE_HOSTS"], env["TETHER_MODEL"]) == ("false", "m")
        assert "sk-private" not in str(env)
        assert run(elsewhere, "migrate", **env).returncode == 0

        with started(elsewhere, "worker", announces="Worker is running", **env) as worker:
            worker.terminate()
            assert worker.wait() == 0
        with up(elsewhere, "--no-worker", **env) as guest:
            assert children(guest) == []  # It was given both servers' addresses.
            admin(local_env(elsewhere), "GET", "/readyz")
        stack.send_signal(signal.SIGHUP)
        assert stack.wait() == 0


def test_a_busy_port_names_the_flag(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        assert_refused(run(tmp_path, "up", "--port", port), f"Port {port} is in use", "--port")
    assert not (tmp_path / ".tether/postgres").exists()


@pytest.mark.parametrize(
    ("command", "env", "named"),
    [
        ("up", {"TETHER_MODEL_API_KEY": "k", "TETHER_MODEL": "unheard-of"}, "TETHER_MODEL_PRICES"),
        ("migrate", {"TETHER_MODEL_PRICES": "{oops"}, "TETHER_MODEL_PRICES is not valid JSON"),
        ("migrate", {"TETHER_TOOL_TIMEOUT_SECONDS": "soon"}, "TETHER_TOOL_TIMEOUT_SECONDS"),
        ("migrate", {"TETHER_DATABASE_URL": "mysql://shop"}, "TETHER_DATABASE_URL"),
    ],
)
def test_a_wrong_setting_is_named_before_anything_starts(tmp_path, command, env, named):
    assert_refused(run(tmp_path, command, **env), named)
    assert list(tmp_path.iterdir()) == []
