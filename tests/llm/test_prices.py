from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tether.llm.exchange import Usage
from tether.llm.prices import Prices
from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings

OWN = {"own": {"input": 2, "output": 8, "cached_input": "0.5", "cache_write": "2.5"}}


def prices(**given):
    return Prices(Settings(_env_file=None, **{"model_api_key": "k"} | given))


def test_each_kind_of_token_is_paid_for_once():
    usage = Usage(input_tokens=1000, output_tokens=100, cached_tokens=600, cache_write_tokens=100)
    assert prices(model_prices=OWN).cost("own", usage) == Decimal("0.00195")


def test_an_override_beats_the_list_and_zero_is_a_price():
    free = prices(model="gpt-4o", model_prices={"gpt-4o": {"input": 0}})
    assert free.worst_case("gpt-4o", 1000, 1000) == 0


@pytest.mark.parametrize("model", ["gpt-6.1-terra", "gpt-6.1-terra-2026-10-01", "gpt-4o"])
@pytest.mark.parametrize("input_tokens", [5_000, 272_000, 272_001])
def test_listed_prices_agree_with_the_lists_own_arithmetic(model, input_tokens):
    import genai_prices

    theirs = genai_prices.Usage(input_tokens=input_tokens, output_tokens=70, cache_read_tokens=900)
    ours = Usage(input_tokens=input_tokens, output_tokens=70, cached_tokens=900)
    assert prices().cost(model, ours) == genai_prices.calc_price(theirs, model).total_price


@pytest.mark.parametrize("setting", ["model", "deep_model", "embedding_model"])
@pytest.mark.parametrize("name", ["my-model", "gpt-6.1-terra-mine", "claude-3-haiku-distilled"])
def test_a_model_with_no_known_price_stops_start_up(setting, name):
    with pytest.raises(Misconfigured, match=f"{name}.*TETHER_MODEL_PRICES"):
        prices(**{setting: name})


def test_prices_are_not_needed_until_there_is_a_provider():
    without_provider = prices(model="my-model", model_api_key=None)
    with pytest.raises(Misconfigured):
        without_provider.cost("my-model", Usage())


def test_a_gateway_is_priced_as_the_models_maker():
    gateway = prices(model_base_url="http://gateway.example/v1")
    assert gateway.cost("text-embedding-3-small", Usage(input_tokens=10**6)) == Decimal("0.02")


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["own", "gpt-6.1-terra", "gpt-5.6-sol", "gpt-4o", "deepseek-chat"]),
    st.builds(Usage, **dict.fromkeys(Usage.model_fields, st.integers(0, 400_000))),
    st.integers(0, 300_000),
)
def test_no_call_costs_more_than_its_worst_case(model, usage, spare):
    known = prices(model_prices=OWN)
    worst = known.worst_case(model, usage.input_tokens + spare, usage.output_tokens)
    assert 0 <= known.cost(model, usage) <= worst
