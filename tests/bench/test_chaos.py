"""The short chaos run, and that its verdict can be trusted."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal

import pytest

from bench.chaos import script, verdict
from bench.chaos.run import run
from bench.chaos.script import (
    IDEMPOTENT_WRITE,
    PLAIN_WRITE,
    RULED_WRITE,
    Chatter,
    Errand,
    Message,
    Record,
    Shop,
)


@pytest.mark.timeout(600)
async def test_no_promise_is_broken_by_faults(tmp_path):
    record = await run(tmp_path, seed=1, turns=100, most_between_blows=35)

    assert {name: cases for name, cases in verdict.broken(record).items() if cases} == {}
    assert verdict.missing(record) == []


def answer(outcome="answered", ceiling=None):
    return {"meta": {"outcome": outcome, "explain": {"ceiling": ceiling}}}


def saying(said, **changes):
    return {"messages": [replace(Message("Hi", "wait", 1, {"turn"}, said, said), **changes)]}


SHOP = Shop("shop", "starter", budget=Decimal(2), quota=1, allowance=Decimal(49))
DONE = Errand(
    order=1,
    shop=SHOP,
    tool=PLAIN_WRITE,
    decision="confirm",
    delivery="wait",
    resends=False,
    action_id="action",
    is_approved=True,
    status="succeeded",
    billed=Decimal(1),
    turns_seen={"turn"},
    write_keys=["key"],
    was_written=True,
    **saying(answer()),
)


def charges(*errands, **fields):
    record = Record([SHOP], dict(enumerate(errands)), **fields)
    return [name for name, cases in verdict.broken(record).items() if cases]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        (saying(None), ["accepted turns lost"]),
        (saying(answer(), reread=None), ["accepted turns lost"]),
        (saying(answer("no_answer")), ["accepted turns lost"]),
        (saying(answer("no_answer", "time")), []),
        ({"turns_seen": {"turn", "another"}}, ["turns doubled"]),
        ({"write_keys": ["key", "key"]}, ["writes doubled"]),
        ({"write_keys": ["key", "key"], "tool": IDEMPOTENT_WRITE}, []),
        ({"write_keys": ["key", "another"], "tool": IDEMPOTENT_WRITE}, ["writes doubled"]),
        ({"was_unapproved": True}, ["writes unapproved"]),
        ({"was_written": False}, ["actions misreported"]),
        ({"status": "failed"}, ["actions misreported"]),
        ({"status": "pending"}, ["actions misreported"]),
        ({"status": "unknown"}, []),
        ({"is_approved": False, "decision": "no", "status": "pending"}, ["actions misreported"]),
        ({"billed": Decimal("2.000001")}, ["caps passed"]),
        ({"booked": Decimal("1.000001")}, ["spend overbooked"]),
        ({"booked": Decimal("1.5"), "dearest_call": Decimal("0.5"), "kills": 1}, []),
        ({"booked": Decimal(2), "dearest_call": Decimal("0.5"), "kills": 1}, ["spend overbooked"]),
        ({"replies": Counter({True: 2})}, ["calls bought twice"]),
        ({"replies": Counter({True: 2}), "kills": 1}, []),
        ({"saw_anothers": True}, ["others' data in a prompt"]),
        ({"tool": RULED_WRITE, "credit": Decimal(50)}, ["allowances passed"]),
        ({"tool": RULED_WRITE, "credit": Decimal(51)}, ["rules passed", "allowances passed"]),
        ({"surprises": ["500"]}, ["unexpected responses"]),
    ],
)
def test_each_broken_promise_is_named(changes, expected):
    assert charges(replace(DONE, **changes)) == expected


CHAT = Chatter("poll", [], ["a", "b"], ["c1q0", "c1q1"], taken=["a", "b"], said=["c1q0", "c1q1"])
LOST, TWICE = "chat messages lost or out of order", "chat messages answered twice"


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"taken": ["b", "a"]}, [LOST]),
        ({"unanswered": 1}, [LOST]),
        ({"heard": ["c1q0"]}, [LOST]),
        ({"heard": ["c1q1", "c1q0"]}, [LOST]),
        ({"heard": ["c1q0", "c1q0", "c1q1"]}, [TWICE]),
        ({"heard": ["c1q0", "c1q0", "c1q1"], "doubts": 1}, []),
        ({"heard": ["c1q0", "c1q1", "c1q0"], "doubts": 1}, [LOST]),
        ({"heard": ["c1q0", "c1q0 c1q1"], "said": ["c1q0", "c1q0 c1q1"]}, [TWICE]),
        ({"has_pressed": True}, ["chat writes lost or doubled"]),
        ({"write_keys": ["key"]}, ["chat writes lost or doubled"]),
    ],
)
def test_a_chats_broken_promises_are_named(changes, expected):
    assert charges(chatters=[replace(CHAT, **changes)]) == expected


def test_totals_are_judged_too():
    assert charges(DONE, DONE) == ["caps passed"]
    assert charges(DONE, booked={SHOP: Decimal("0.99")}) == ["spend unbooked"]
    assert charges(DONE, leftovers={"reservations": 1}) == ["rows left"]


def test_a_run_in_which_nothing_happened_proves_nothing():
    record = script.write(seed=1, turns=100)

    assert not any(verdict.broken(record).values())
    assert {"Postgres crashed", "enough answers from the model"} <= {*verdict.missing(record)}


def test_the_seed_decides_the_script():
    assert script.write(1, 50) == script.write(1, 50) != script.write(2, 50)
