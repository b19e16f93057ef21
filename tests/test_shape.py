import pytest
from pydantic import ValidationError

from api.routes.tools import Replacement
from tether.turns.intake import ChatRequest


def test_only_the_first_wrong_item_of_a_list_or_a_mapping_is_an_error():
    tool = {"name": "a", "url": "", "kind": "read", "audience": [1, 2], "bind": {"b": 1, "c": 2}}
    with pytest.raises(ValidationError) as refused:
        Replacement(tools=[tool, tool])
    places = [error["loc"] for error in refused.value.errors()]
    assert places == [("tools", 0, "audience", 0), ("tools", 0, "bind", "b")]


def test_a_flood_of_unknown_fields_is_one_error():
    with pytest.raises(ValidationError, match="it has 500 fields") as refused:
        Replacement.model_validate(dict.fromkeys(map(str, range(500))))
    assert refused.value.error_count() == 1


def test_null_leaves_an_optional_field_at_its_default():
    given = {"prompt": "hi", "sessionId": None, "capability_mode": None, "includeContext": None}
    assert ChatRequest.model_validate(given) == ChatRequest(prompt="hi")


@pytest.mark.parametrize("given", [{"prompt": None}, {"prompt": "hi", "unknown": None}])
def test_null_excuses_neither_a_required_nor_an_unknown_field(given):
    with pytest.raises(ValidationError):
        ChatRequest.model_validate(given)
