import copy

import pytest

from tests.peers.vendors import is_taken
from tether.llm.exchange import Function
from tether.llm.schemas import declared
from tether.tools.schemas import check_schema, problems

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
DRAFT_4 = {"$schema": "http://json-schema.org/draft-04/schema#"}


def sent(schema):
    return declared(Function("f", "", schema))["parameters"]


def of(**properties):
    return {"type": "object", "properties": properties}


def needing(**properties):
    return of(**properties) | {"required": list(properties)}


@pytest.mark.parametrize(
    ("schema", "mended", "arguments"),
    [
        ({}, of(), {}),
        (of(a={"type": ["array", "null"]}), of(a={"type": ["array", "null"], "items": {}}), {}),
        (
            of(a={"type": "array", "prefixItems": [TEXT], "items": False}),
            of(a={"type": "array", "prefixItems": [TEXT], "items": {}}),
            {"a": ["x"]},
        ),
        (
            DRAFT_4 | of(a={"type": "array", "items": [TEXT, NUMBER]}),
            of(a={"type": "array", "items": {"anyOf": [TEXT, NUMBER]}}),
            {"a": ["x", 1]},
        ),
        (
            {"oneOf": [needing(id=TEXT), needing(id=NUMBER, shop=TEXT)]},
            of(id={"anyOf": [TEXT, NUMBER]}, shop=TEXT),
            {"id": 1, "shop": "x"},
        ),
        (
            {"allOf": [needing(a=TEXT), {"$ref": "#/$defs/b"}], "$defs": {"b": needing(b=TEXT)}},
            needing(a=TEXT, b=TEXT) | {"$defs": {"b": needing(b=TEXT)}},
            {"a": "x", "b": "y"},
        ),
        (of(a=TEXT | {"pattern": r"^\p{L}+$"}, b=True), of(a=TEXT, b={}), {"a": "ნინო"}),
        ({"required": ["a"]}, needing(a={}), {"a": 1}),
    ],
)
def test_a_schema_that_providers_refuse_is_mended_to_allow_no_less(schema, mended, arguments):
    check_schema(schema)
    stored = copy.deepcopy(schema)
    assert sent(schema) == mended
    assert is_taken(mended)
    assert not problems(schema, arguments) and not problems(mended, arguments)
    assert schema == stored


def test_a_sound_schema_is_sent_as_it_is_whatever_its_properties_are_called():
    schema = needing(items=TEXT | {"default": {"type": "array"}}, pattern=TEXT, required=NUMBER)
    assert sent(schema | {"additionalProperties": False}) == schema | {
        "additionalProperties": False
    }
