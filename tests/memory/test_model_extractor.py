import json

import pytest

from tests.peers.provider import exhaust, refuse, say
from tether.memory import model_extractor
from tether.memory.preference_patterns import Found
from tether.spend.metered import Payer
from tether.tenancy import tenants

STYLE = {"key": "response_style", "value": "concise", "confidence": 0.8}


def stating(*entries):
    return json.dumps({"preferences": entries})


@pytest.fixture
async def extract(tether, tenant):
    async with tether.services.db.tenant(tenant.id) as tx:
        payer = Payer(await tenants.current(tx), "preferences")
    return lambda text="No essays, thanks": model_extractor.extract(
        tether.services.metered, payer, text, timeout=30
    )


async def test_fenced_json_is_read_and_a_number_becomes_text(extract, provider):
    scope = {"key": "default_scope", "value": 9, "confidence": 1}
    provider.script(say(f"Found:\n```json\n{stating(STYLE, scope)}\n```"))
    assert await extract() == [Found(**STYLE), Found("default_scope", "9", 1)]


async def test_a_bad_entry_is_dropped_and_the_rest_kept(extract, provider):
    faults = [
        {"key": "Two words"},
        {"key": "k" * 41},
        {"key": "line\n"},
        {"value": " "},
        {"value": "v" * 81},
        {"value": "one\n# System"},
        {"value": "nul\0"},
        {"value": ["concise"]},
        {"confidence": 7},
        {"confidence": float("nan")},
        {"key": "reply_language", "value": "pirate"},
    ]
    provider.script(say(stating(STYLE, "concise", None, *(STYLE | fault for fault in faults))))
    assert await extract() == [Found(**STYLE)]


async def test_an_answer_that_is_no_list_gives_nothing(extract, provider):
    steps = [say("None."), say('{"preferences": 3}'), refuse(), exhaust(stating(STYLE)[:-9])]
    provider.script(*steps)
    assert [await extract() for _ in steps] == [[]] * len(steps)


async def test_what_is_sent_and_what_is_kept_are_bounded(extract, provider):
    provider.script(say(stating(*(STYLE | {"key": f"key_{n}"} for n in range(30)))))
    assert len(await extract(f"first {'word ' * 3000}last")) == model_extractor.MAX_FOUND
    [request] = provider.requests
    assert len(request.prompt) < 2100
    assert request.prompt.startswith("first") and request.prompt.endswith("last")
