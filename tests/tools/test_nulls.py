from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.imports.documents import TEXT, fields
from tether.tools.nulls import left_out
from tether.tools.schemas import problems

NULL = {"type": "null"}
ADDRESS = fields("city", city=TEXT, flat=TEXT)
GIVEN, KEPT = {"city": "Gori", "flat": None}, {"city": "Gori"}
NAMES = st.text("07+-/~aა", max_size=3)
CLOSED = {"additionalProperties": False}


@pytest.mark.parametrize(
    ("schema", "given", "kept"),
    [
        (ADDRESS, GIVEN, KEPT),
        ({"$ref": "#/$defs/address"}, GIVEN, KEPT),
        ({"allOf": [ADDRESS]}, GIVEN, KEPT),
        ({"anyOf": [NULL, ADDRESS]}, GIVEN, KEPT),
        ({"items": {"oneOf": [TEXT, ADDRESS]}}, [GIVEN, "a"], [KEPT, "a"]),
        (fields(city=TEXT) | CLOSED, GIVEN, KEPT),
        (fields(flat={"enum": ["a"]}), GIVEN, KEPT),
        ({"additionalProperties": TEXT}, {"7": None, "007": None, "a/b": None, "": None}, {}),
        ({"oneOf": [fields("flat", flat=TEXT) | CLOSED, ADDRESS | CLOSED]}, GIVEN, KEPT),
        ({"anyOf": [ADDRESS, fields(flat=NULL)]}, GIVEN, GIVEN),
        (fields(flat={"type": ["string", "null"]}), GIVEN, GIVEN),
        (fields(flat={"anyOf": [TEXT, NULL]}), GIVEN, GIVEN),
        ({}, GIVEN, GIVEN),
    ],
)
def test_a_null_stays_only_where_the_schema_allows_it(schema, given, kept):
    whole = fields(value=schema, note=TEXT) | {"$defs": {"address": ADDRESS}}
    arguments = left_out(whole, {"value": given, "note": None})
    assert (arguments, problems(whole, arguments)) == ({"value": kept}, "")


@pytest.mark.parametrize("given", [{"city": None}, {"city": "Gori", "tags": ["a", None]}])
def test_a_null_that_is_required_or_in_a_list_is_still_refused(given):
    schema = fields("city", city=TEXT, tags={"items": TEXT})
    assert problems(schema, left_out(schema, given))


@settings(max_examples=50)
@given(st.recursive(st.none() | st.just("a"), partial(st.dictionaries, NAMES), max_leaves=8))
def test_every_null_field_goes_and_nothing_else(value):
    tree = {"anyOf": [TEXT, {"$ref": "#"}]}

    def cleared(node):
        is_object = isinstance(node, dict)
        return {k: cleared(v) for k, v in node.items() if v is not None} if is_object else node

    schema = {"type": "object", "additionalProperties": tree}
    assert left_out(schema, {"top": value}) == cleared({"top": value})
