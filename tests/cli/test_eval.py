import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cli.eval.checks import fits
from cli.eval.reader import read
from cli.failure import Failure
from tests.actions.test_conversing import withdraw_what_is_pending
from tests.peers.provider import call, say
from tests.product import ok

FILE = "eval.yaml"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
PASSING = """\
as: customer:7
cases:
  - route: hello
    expect: {intent: Greeting, language: en}
  - name: tracks and cancels
    turns:
      - say: where are orders 0042 and 7?
        expect:
          tools: [get_order, get_order: {order_id: 0042}]
          contains: HAS  shipped
      - say: cancel order 7
        expect:
          tools: []
          actions:
            - cancel_order: {order_id: 7}
      - say: yes
"""
FAILING = """\
cases:
  - name: all wrong <&>
    say: cancel order 7
    expect:
      intent: greeting
      reply_language: ka
      outcome: direct
      domains: refunds
      sources: Returns
      tools:
        - get_order: {order_id: 8}
      actions: []
      not_tools: cancel_order
      contains: sorry
      not_contains: done
      matches: ^\\d+$
      approved: cancel_order
      withdrawn: cancel_order
      pending: []
      handoff: yes
  - route: hello
    expect: {intent: greeting}
"""
DECIDING = """\
as: customer:7
cases:
  - turns:
      - say: cancel order 7
      - say: why?
        expect: {actions: [], pending: cancel_order, not_tools: cancel_order}
      - say: No, I meant order 8
        expect:
          withdrawn: [cancel_order: {order_id: 7}]
          actions: [cancel_order: {order_id: 8}]
      - say: The parcel has just turned up after all
        expect: {withdrawn: cancel_order, actions: [], tools: [], handoff: no}
  - turns:
      - say: cancel orders 11 and 22
      - say: 1
        expect:
          approved: [cancel_order: {order_id: 11}]
          pending: [cancel_order: {order_id: 22}]
          actions: []
      - say: no
        expect: {approved: [], withdrawn: [cancel_order: {order_id: 22}]}
  - say: I was charged twice for my order
    expect: {handoff: yes, tools: tether_hand_off}
"""


def cancel(*orders):
    return call(*(("cancel_order", {"order_id": order}) for order in orders))


def save(text):
    Path(FILE).write_text(text)


@pytest.fixture
async def shop(tenant, host):
    host.on("/get_order", {"status": "shipped"})
    await tenant.register(tenant.tool(), tenant.tool("cancel_order", kind="write"))


async def test_an_evaluation_costs_what_it_says_and_never_writes(
    command, shop, tenant, provider, host
):
    save(PASSING)
    provider.script(
        call(("get_order", {"order_id": "0042"}), ("get_order", {"order_id": "7"})),
        say("Each has shipped."),
        call(("cancel_order", {"order_id": "7"})),
        say("Shall I?"),
    )
    done = await command("eval", FILE, "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["passed"]) == (0, 2), done.stdout
    assert report["cost_usd"] == pytest.approx(ok(await tenant.get("/v1/usage"))["spend_usd"])
    assert report["input_tokens"] == 100 * len(provider.requests)
    assert host.requests_to("/cancel_order") == []
    assert ok(await tenant.get("/v1/actions"))["actions"] == []


async def test_each_check_can_fail_and_names_its_line(command, shop, provider):
    save(FAILING)
    provider.script(
        call(("get_order", {"order_id": "7"}), ("cancel_order", {"order_id": "7"})),
        say("Done\x1b[2J."),
    )
    done = await command("eval", FILE, "--junit", "reports/eval.xml")
    assert (done.exit_code, "1 of 2 passed" in done.stdout) == (1, True)
    for number, line in enumerate(FAILING.splitlines()[4:20], 5):
        if not (check := line.split()[0]).startswith("-"):
            assert f"eval.yaml:{number}: {check}" in done.stdout

    suite = ElementTree.parse("reports/eval.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    failed, passed = suite.findall("testcase")
    assert (failed.get("name"), passed.find("failure")) == ("all wrong <&>", None)
    assert 'got get_order {"order_id": "7"}' in failed.findtext("failure")


async def test_approvals_withdrawals_and_handoffs_can_be_expected(command, shop, provider, host):
    save(DECIDING)
    asks = say("Shall I?")
    provider.script(
        *(cancel("7"), asks, say("It cannot be undone."), cancel("8"), asks),
        *(withdraw_what_is_pending, say("Good."), cancel("11", "22"), asks),
        call(("tether_hand_off", {"reason": "Charged twice."})),
    )
    done = await command("eval", FILE)
    assert (done.exit_code, host.requests) == (0, []), done.stdout


async def test_the_draft_is_followed_if_there_is_one(command, shop, tenant, provider):
    save("cases: [{say: my order 7, expect: {outcome: answered}}]")
    done = await command("eval", FILE, "--draft-instructions")
    assert (done.exit_code, "There is no draft" in done.stderr) == (1, True)

    ok(await tenant.put("/v1/instructions/draft", json={"text": "Speak like a poet."}))
    for flags in (["--draft-instructions"], []):
        assert (await command("eval", FILE, *flags)).exit_code == 0
    assert ["like a poet" in each.instructions for each in provider.requests] == [True, False]


async def test_a_message_that_was_not_tried_does_not_pass(command, tether):
    spent = await tether.tenant("starter", limits={"monthly_turns": 0})
    await spent.register(spent.tool())
    case = "{say: my order 7, expect: {not_contains: secret}"
    save(f"cases: [{case}}}, {case}, mode: deep}}]")
    done = await command("eval", FILE, "--json", "--key", spent.keys["secret_key"])
    checks = [case["misses"][0]["check"] for case in json.loads(done.stdout)["cases"]]
    assert checks == ["outcome", "request"]


async def test_check_needs_no_server_and_a_filter_must_match(invoke):
    save(PASSING)
    done = await invoke("eval", FILE, "--check", "--only", "TRACKS", "--json")
    assert json.loads(done.stdout) == {"cases": ["tracks and cancels"]}
    assert (await invoke("eval", FILE, "--only", "nothing")).exit_code == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "plain").write_text(PASSING)
    (tmp_path / "other").write_text(PASSING, encoding, newline="\r\n")
    assert read(tmp_path / "other").suite == read(tmp_path / "plain").suite


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ("", "1: in `cases`, it is missing"),
        ("- say: hi", "1: in the file, write `key: value` pairs"),
        ("cases:\n- say: hi\n  expect:\n    contain: a", "4: `contain` .* write `contains`"),
        ("cases:\n- say: hi\n  contains: a", "3: `contains` does not belong here"),
        ("cases:\n- say: hi\n  expect:\n    intent: chat", "4: in `intent`, .*'greeting'"),
        ("cases:\n- say: hi\n  expect:\n    outcome: fine", "4: in `outcome`"),
        ("cases:\n- say: hi\n  expect:\n    matches: (", "4: .* not a regular expression"),
        ("cases:\n- expect:\n    matches: a{99999999999}", "3: .* not a regular expression"),
        ("cases:\n- say: hi\n  expect:\n    tools:\n    - a\n    - b: c", "6: .* tool's name"),
        ("cases:\n- say: hi\n  expect:\n    handoff: staff", "4: .* write yes or no"),
        ("cases:\n- say: hi\n  as: admin", "3: .* customer:ID"),
        ("cases:\n- say: hi\n  say: bye", "3: `say` is given twice"),
        ("cases:\n\n- say: hi\n  expect: {contains: []}", "3: .* expects nothing"),
        ("cases:\n- route: hi\n  expect: {tools: a}", "2: .* no answer to check `tools`"),
        ("cases:\n- say: note: this", "2: .* colon in quotes"),
        ("as:\xa0staff\ncases: []", "2: .* no-break spaces"),
        ("```yaml\ncases: []\n```", "1: .* Markdown fence"),
        ("cases:\n\t- say: hi", "2: YAML takes no tabs"),
        ('cases:\n- say: "hi\n- say: bye', "3: .* begins on line 2"),
        ("cases:\n- say: caf\udce9 au lait", "2: this is not UTF-8"),
        ("cases: &all [*all]", "1: .* an alias holds itself"),
        ("cases:\n- say: ჰეი\n- say: \x1b", "3: there is a control character"),
        (ALIASES, r"\d+: .* split it"),
    ],
    ids=lambda value: value[:30].encode(errors="replace").decode(),
)
def test_a_mistake_is_told_by_its_line(tmp_path, text, mistake):
    (tmp_path / FILE).write_text(text, errors="surrogateescape")
    with pytest.raises(Failure, match=f"eval.yaml:{mistake}") as failure:
        read(tmp_path / FILE)
    assert failure.value.exit_code == 2


@pytest.mark.parametrize(
    ("wanted", "found", "fitting"),
    [
        ("7", 7, True),
        ("7.50", 7.5, True),
        ("007", "7", False),
        ("True", True, True),
        ("1", True, False),
        ("null", None, True),
        ({"a": ["1"]}, {"a": [1], "b": 2}, True),
        ({"a": ["1"]}, {"a": [1, 2]}, False),
        ({"a": "null"}, {}, False),
    ],
)
def test_an_argument_is_compared_as_the_type_it_has(wanted, found, fitting):
    assert fits(wanted, found) is fitting
