"""Each provider that the docs name, as it is played."""

import json
from dataclasses import replace

import pytest

from tests.peers import vendors
from tests.peers.provider import call, fail, say
from tether.llm.exchange import Call, Function, Reply, Request, Round, Said, Usage
from tether.llm.provider import ProviderError

TAGS = Function("tag", "Tag an order.", {"anyOf": [{"properties": {"tags": {"type": "array"}}}]})
ASK = Request("m", "Be brief.", [Said("user", "Hi")], 2_000, functions=[TAGS])


def name(vendor):
    return type(vendor).__name__


@pytest.fixture
def dial(played, connect):
    def dial(vendor):
        played.vendor = vendor
        return connect(vendor.api, model_base_url=played.url.removesuffix("/v1") + vendor.path)

    return dial


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("vendor", vendors.VENDORS, ids=name)
async def test_a_tool_loop_shows_only_the_answer_and_books_every_token(
    played, dial, vendor, streams
):
    provider, heard = dial(vendor), []
    played.script(call(("tag", {"tags": [1]}), ("tag", {})), say("All done.", usage=(20, 996)))
    options = {"timeout": 10, "on_text": heard.append if streams else None}

    first = await provider.complete(ASK, **options)
    last = await provider.complete(replace(ASK, rounds=[Round(first, ["a", "b"])]), **options)

    assert [json.loads(each.arguments) for each in first.calls] == [{"tags": [1]}, {}]
    assert (first.text, last.text) == ("", "All done.")
    assert "".join(heard) == ("All done." if streams else "")
    assert last.usage == Usage(input_tokens=20, output_tokens=996)
    if vendor.api == "responses":
        assert played.requests[-1].entries[1]["encrypted_content"]


@pytest.mark.parametrize(
    ("vendor", "answer", "kind"),
    [
        pytest.param(vendor, answer, kind, id=f"{name(vendor)}-{kind}")
        for vendor in vendors.VENDORS
        for kind, answer in {
            "billing": vendor.no_credit,
            "denied": vendor.bad_key,
            "against_policy": vendor.against_policy,
        }.items()
        if answer
    ],
)
async def test_a_failure_is_understood_in_each_ones_words(played, dial, vendor, answer, kind):
    provider = dial(vendor)
    played.script(answer)
    with pytest.raises(ProviderError, match=kind):
        await provider.complete(ASK, timeout=10)


async def test_a_customer_whom_an_error_quotes_cannot_end_the_credit(played, connect):
    played.script(fail(400, message="Invalid input: 'Your credit balance is too low'"))
    with pytest.raises(ProviderError, match="rejected"):
        await connect().complete(ASK, timeout=10)


async def test_gemini_goes_on_from_another_models_call(dial):
    theirs = Round(Reply(calls=[Call(id="c", name="tag", arguments="{}")]), ["ok"])
    request = replace(ASK, model="gemini-3-flash", rounds=[theirs])
    assert (await dial(vendors.Gemini()).complete(request, timeout=10)).text


async def test_reasoning_that_cannot_be_replayed_is_left_out_with_its_ids(played, dial):
    provider = dial(vendors.Azure())
    no_reasoning = vendors.error(400, "Encrypted content is not supported.", param="include")
    played.script(no_reasoning, call(("tag", {})))

    first = await provider.complete(ASK, timeout=10)
    await provider.complete(replace(ASK, rounds=[Round(first, ["ok"])]), timeout=10)

    assert ["include" in request for request in played.requests] == [True, False, False]
    assert not any("id" in entry for entry in played.requests[-1].entries)


async def test_a_ceiling_past_what_the_model_can_write_is_lowered_once(played, connect):
    provider, request = connect(), replace(ASK, max_output_tokens=25_000)
    played.script(fail(400, message="Too large. This model supports at most 16384 tokens."))
    for _ in range(2):
        await provider.complete(request, timeout=10)
    assert [sent.max_output_tokens for sent in played.requests] == [25_000, 12_500, 12_500]
