"""What a newcomer types beside `tether demo`, with no model and no setting."""

import json

import pytest

from tests.cli.shell import ROOT, eventually, run, started


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with started(folder, "demo", "--port", "0", announces="Tether is running"):
        yield folder


def test_chat_answers_from_the_shop(demo):
    done = run(demo, "chat", "where is my order 1042?")
    assert (done.returncode, "status: shipped" in done.stdout) == (0, True), done.stderr


def test_the_demos_eval_passes_and_stages_nothing(demo):
    eventually(lambda: "indexing" not in run(demo, "documents", "list").stdout)
    done = run(demo, "eval", ROOT / "demo/eval.yaml")
    assert done.returncode == 0, done.stdout + done.stderr
    assert run(demo, "actions", "list").stdout == "No action is pending.\n"


def test_doctor_finds_the_stack_and_misses_only_a_model(demo):
    done = run(demo, "doctor", "--json")
    unwell = {
        c["name"]: c["status"] for c in json.loads(done.stdout)["checks"] if c["status"] != "ok"
    }
    assert (done.returncode, unwell) == (0, {"model": "warning", "price": "skipped"})
