import copy
import json
import random
from contextlib import suppress
from typing import Annotated

import pytest
from fastapi import FastAPI, Header
from pydantic import BaseModel

from tests.imports.documents import (
    CATEGORIES,
    SHOP,
    TEXT,
    body,
    document,
    fields,
    offer_of,
    parameter,
    ref,
)
from tether.plumbing.errors import Invalid
from tether.tools.rest import build
from tether.tools.schemas import problems

SWAGGER = {
    "swagger": "2.0",
    "host": "shop.example",
    "basePath": "/v2/",
    "securityDefinitions": {"key": {"type": "apiKey", "in": "header", "name": "X-Shop"}},
    "definitions": {"Note": fields("text", text=TEXT)},
    "paths": {
        "/notes": {
            "post": {"parameters": [parameter("note", "body", {"$ref": "#/definitions/Note"})]},
            "put": {
                "parameters": [
                    {"name": "ids", "in": "query", "type": "array", "items": {"type": "integer"}},
                    {"name": "text", "in": "formData", "type": "string", "required": True},
                    {"name": "X-Shop", "in": "header", "type": "string", "required": True},
                ]
            },
        }
    },
}


def only_tool(operation, **components):
    offer = offer_of(document({"/things": {"post": operation}}, **components))
    assert offer.skipped == []
    return offer.tools["POST /things"]


def request(tool, **arguments):
    assert problems(tool.parameters, arguments) == ""
    return build(tool, tool.rest, arguments)


def test_tags_are_domains_get_alone_reads_and_all_is_for_staff():
    tools = offer_of(SHOP).tools.values()
    assert [(tool.name, tool.domain, tool.kind, tool.audience) for tool in tools] == [
        ("listOrders", "orders", "read", ["staff"]),
        ("refundOrder", "orders", "write", ["staff"]),
        ("listProducts", "products", "read", ["staff"]),
    ]


def test_missing_clashing_and_unusable_ids_get_names_of_their_own():
    ids = [None, "list", "list", "orders/get one", "შეკვეთა", "x" * 99]
    paths = {f"/api/v1/p{n}/{{id}}": {"get": {"operationId": each}} for n, each in enumerate(ids)}
    assert [tool.name for tool in offer_of(document(paths)).tools.values()] == [
        *("get_p0_by_id", "list", "get_p2_by_id", "orders_get_one", "get_p4_by_id", "x" * 64)
    ]


def test_a_fastapi_app_gives_plain_names_and_flat_schemas():
    class Address(BaseModel):
        city: str

    class Change(BaseModel):
        note: str
        address: Address | None = None

    app = FastAPI()

    @app.get("/orders/{order_id}")
    def get_order(
        order_id: int, full: bool | None = None, x_api_key: Annotated[str, Header()] = ""
    ):
        """Get order details."""

    @app.patch("/orders/{order_id}")
    def change_order(order_id: int, change: Change): ...

    read, write = offer_of(app.openapi()).tools.values()
    assert (read.name, read.domain, read.description) == (
        "get_order",
        "orders",
        "Get order details.",
    )
    assert read.parameters == fields(
        "order_id", order_id={"type": "integer"}, full={"type": ["boolean", "null"]}
    )
    assert write.parameters == fields(
        "order_id",
        "note",
        order_id={"type": "integer"},
        note=TEXT,
        address=fields("city", city=TEXT) | {"type": ["object", "null"]},
    )


def test_swagger_bodies_forms_and_lists_are_sent_as_declared():
    post, put = offer_of(SWAGGER, base_url=None).tools.values()
    assert request(post, text="hi").body == b'{"text":"hi"}'
    sent = request(put, ids=[1, 2], text="a&b")
    assert (sent.url, sent.body) == ("https://shop.example/v2/notes?ids=1,2", b"text=a%26b")
    assert sent.headers["content-type"] == "application/x-www-form-urlencoded"


def test_a_choice_of_bodies_offers_every_field():
    card = fields("by", "number", by={"enum": ["card"]}, number=TEXT)
    cash = fields("by", by={"enum": ["cash"]}, change={"type": "number"})
    tool = only_tool(body({"oneOf": [card, cash]}))
    assert json.loads(request(tool, by="cash", change=5).body) == {"by": "cash", "change": 5}
    assert request(tool, by="card", number="4").body
    assert problems(tool.parameters, {"by": "cheque"})


def test_a_parent_that_lists_its_children_gives_each_its_fields():
    schemas = {
        "Pet": fields(name=TEXT) | {"oneOf": [ref("Cat"), ref("Dog")]},
        "Cat": {"allOf": [ref("Pet"), fields(lives=TEXT)]},
        "Dog": {"allOf": [ref("Pet"), fields(breed=TEXT)]},
    }
    paths = {f"/{name}": {"post": body(ref(name))} for name in schemas}
    pet, cat, dog = (
        t.parameters["properties"]
        for t in offer_of(document(paths, schemas=schemas)).tools.values()
    )
    assert pet.keys() == {"name", "lives", "breed"}
    assert (cat.keys(), dog.keys()) == ({"name", "lives"}, {"name", "breed"})


@pytest.mark.parametrize(
    ("content_type", "schema", "value", "sent"),
    [
        ("application/json", {"type": "array", "items": TEXT}, ["a"], b'["a"]'),
        ("application/merge-patch+json", {"type": "object"}, {"a": None}, b'{"a":null}'),
        ("application/x-www-form-urlencoded", {}, {"a": "b c"}, b"a=b%20c"),
        ("application/xml", fields(a=TEXT), "<a/>", b"<a/>"),
    ],
)
def test_a_body_without_fields_is_one_argument(content_type, schema, value, sent):
    built = request(only_tool(body(schema, content_type)), body=value)
    assert (built.headers["content-type"], built.body) == (content_type, sent)


def test_a_file_is_sent_as_text_and_the_import_says_so():
    form = body(fields(title=TEXT, scan=TEXT | {"format": "binary"}), "multipart/form-data")
    offer = offer_of(document({"/scans": {"post": form}}))
    sent = request(offer.tools["POST /scans"], title="Bill", scan="paid")
    assert b'name="title"\r\n\r\nBill' in sent.body
    assert b'filename="scan"' in sent.body
    assert "`scan`" in offer.notes["POST /scans"][0]


@pytest.mark.parametrize(
    ("sloppy", "written"),
    [
        ({"type": "String", "pattern": "(", "maxLength": "many", "format": "uid"}, TEXT),
        (
            {"type": "string", "enum": [1, True], "default": 1},
            TEXT | {"enum": ["1", "true"], "default": "1"},
        ),
        ({"type": "integer", "enum": ["1"], "default": "all"}, {"type": "integer"}),
        ({"enum": ["a"], "nullable": True}, {"enum": ["a", None]}),
        ({"minimum": 0, "exclusiveMinimum": True}, {"exclusiveMinimum": 0}),
        ({"minimum": "0.5", "maximum": "n/a", "maxLength": "9"}, {"minimum": 0.5, "maxLength": 9}),
        ({"type": "array"}, {"type": "array", "items": {}}),
        ({"type": "datetime", "description": "a\0b\ud800"}, {"description": "ab"}),
    ],
)
def test_sloppy_schemas_become_valid_ones(sloppy, written):
    assert only_tool(body(fields(value=sloppy))).parameters["properties"]["value"] == written


def test_a_web_of_schemas_gives_a_small_tool_that_still_passes_everything_on():
    schemas = {
        f"S{n}": fields(**{f"f{k}": ref(f"S{(n + k) % 50}") for k in range(20)}) for n in range(50)
    }
    tool = only_tool(body(ref("S0")), schemas=schemas)
    deep = {"f2": {"f3": {"f4": {"f5": {}}}}}
    assert len(json.dumps(tool.parameters)) < 12_000
    assert json.loads(request(tool, f1=deep).body) == {"f1": deep}


@pytest.mark.parametrize(
    ("servers", "url"),
    [
        ([{"url": "/v1"}, {"url": "https://shop.example/v1/"}], "https://shop.example/v1"),
        (
            [{"url": "https://{at}.example", "variables": {"at": {"default": "eu"}}}],
            "https://eu.example",
        ),
    ],
)
def test_the_documents_server_is_the_default(servers, url):
    assert offer_of(SHOP | {"servers": servers}, base_url=None).url == url


@pytest.mark.parametrize("servers", [[], [{"url": "/v1"}], [{"url": "http://localhost:8000"}]])
def test_without_a_usable_server_the_base_url_is_asked_for(servers):
    with pytest.raises(Invalid, match="`base_url`"):
        offer_of(SHOP | {"servers": servers}, base_url=None)


def test_a_base_url_that_drops_the_documents_prefix_draws_a_warning():
    assert "ending in /v2" in offer_of(SWAGGER).warnings[0]


NUMBER = {"type": "number"}


@pytest.mark.parametrize(
    ("schema", "fitting", "unfit"),
    [
        ({"prefixItems": [TEXT, NUMBER]}, ["a", 1, True], [1, "a"]),
        ({"prefixItems": [TEXT], "items": NUMBER}, ["a", 1, 2], ["a", "b"]),
        ({"prefixItems": [TEXT, NUMBER], "items": False}, ["a", 1], ["a", 1, 2]),
        ({"items": [TEXT, NUMBER]}, ["a", 1], ["a", "b"]),
        ({"items": [TEXT], "additionalItems": NUMBER}, ["a", 1], ["a", "b"]),
        ({"items": [TEXT], "additionalItems": False}, ["a"], ["a", "b"]),
    ],
)
def test_a_tuple_keeps_the_schema_of_each_place(schema, fitting, unfit):
    tool = only_tool(body(fields(pair=schema)) | {"parameters": [parameter("at", schema=schema)]})
    assert json.loads(request(tool, pair=fitting, at=fitting).body) == {"pair": fitting}
    assert problems(tool.parameters, {"pair": unfit})
    assert problems(tool.parameters, {"at": unfit})


def test_an_optional_body_is_sent_whole_or_not_at_all():
    refund = fields("amount", "currency", amount=NUMBER, currency=TEXT, note=TEXT)
    tool = only_tool({"requestBody": {"content": {"application/json": {"schema": refund}}}})
    bare = request(tool)
    assert (bare.body, bare.headers.get("content-type")) == (None, None)
    assert request(tool, amount=5, currency="GEL").body == b'{"amount":5,"currency":"GEL"}'
    for partial in ({"note": "a"}, {"amount": 5}, {"currency": "GEL"}, {"note": "a", "amount": 5}):
        assert "required" in problems(tool.parameters, partial)
    bound = tool.model_copy(update={"bind": {"currency": "owner.id"}})
    assert "currency" not in str(bound.open_parameters)


def test_a_required_body_is_sent_even_when_empty():
    assert request(only_tool(body(fields(note=TEXT)))).body == b"{}"


@pytest.mark.parametrize(
    ("style", "explode", "written"),
    [
        ("simple", False, ["a%3Db", "a,b", "x,1,y,2"]),
        ("simple", True, ["a%3Db", "a,b", "x=1,y=2"]),
        ("label", False, [".a%3Db", ".a,b", ".x,1,y,2"]),
        ("label", True, [".a%3Db", ".a.b", ".x=1.y=2"]),
        ("matrix", False, [";id=a%3Db", ";id=a,b", ";id=x,1,y,2"]),
        ("matrix", True, [";id=a%3Db", ";id=a;id=b", ";x=1;y=2"]),
    ],
)
def test_a_path_is_written_in_its_style(style, explode, written):
    values = {"string": "a=b", "array": ["a", "b"], "object": {"x": 1, "none": None, "y": 2}}
    for (kind, value), expected in zip(values.items(), written, strict=True):
        listed = [parameter("id", "path", {"type": kind}, style=style, explode=explode)]
        [tool] = offer_of(document({"/at/{id}": {"get": {"parameters": listed}}})).tools.values()
        assert request(tool, id=value).url == f"https://shop.example/at/{expected}"
        with pytest.raises(Invalid):
            request(tool, id={"string": "..", "array": ["a/b"], "object": {}}[kind])


def test_an_exploded_header_has_pairs():
    tool = only_tool({"parameters": [parameter("X-At", "header", fields(), explode=True)]})
    assert request(tool, **{"X-At": {"x": 1, "y": 2}}).headers["x-at"] == "x=1,y=2"


def test_the_documents_schemes_suggest_credentials_with_the_scopes_that_are_needed():
    flow = {"tokenUrl": "/token", "scopes": dict.fromkeys(["read", "refund", "admin"], "")}
    schemes = {
        "key": {"type": "apiKey", "in": "query", "name": "api_key"},
        "cookie": {"type": "apiKey", "in": "cookie", "name": "session"},
        "client": {"type": "oauth2", "flows": {"clientCredentials": flow}},
    }
    operations = {
        "get": {"parameters": [parameter("api_key", required=True)]},
        "post": {"security": [{"client": ["refund"]}, {"client": ["admin"]}]},
    }
    shop = document({"/orders": operations}, securitySchemes=schemes)
    offer = offer_of(shop | {"security": [{"client": ["read"]}]}, "https://shop.example/v1")
    assert [each.model_dump(exclude_none=True) for each in offer.credentials] == [
        {"type": "oauth", "token_url": "https://shop.example/token", "scope": "read refund"},
        {"type": "query", "name": "api_key"},
    ]
    assert offer.tools["GET /orders"].parameters["properties"] == {}


def test_swaggers_schemes_suggest_credentials_too():
    client = {"type": "oauth2", "flow": "application", "tokenUrl": "https://id.example/token"}
    schemes = SWAGGER["securityDefinitions"] | {"client": client, "user": {"type": "basic"}}
    offer = offer_of(SWAGGER | {"securityDefinitions": schemes})
    assert [each.type for each in offer.credentials] == ["header", "oauth", "basic"]


def containers(node):
    if isinstance(node, dict | list) and node:
        yield node
        for inner in node.values() if isinstance(node, dict) else node:
            yield from containers(inner)


def test_no_damage_to_a_document_crashes_the_import_or_loses_an_operation():
    junk = [
        None,
        True,
        -1,
        1.5,
        10**30,
        "",
        "x",
        "\0",
        "\ud800",
        "{",
        "#",
        "#/paths",
        "body",
        [],
        {},
    ]
    junk += [[None], [[]], [{}], {"a": []}, {"\ud800": {}}, ref("Category"), {"$ref": "#"}]
    keys = "type enum items allOf oneOf required properties content in name style default format "
    keys += "servers tags consumes $ref nullable const pattern encoding schema /\ud800 /[{a} "
    keys += "security prefixItems additionalItems explode"
    chance, imported = random.Random(1), 0
    for _ in range(1_500):
        damaged = json.loads(json.dumps(chance.choice([SWAGGER, CATEGORIES, SHOP])))
        for node in chance.sample(list(containers(damaged)), 4):
            places = (
                range(len(node))
                if isinstance(node, list)
                else [*node, *chance.sample(keys.split(), 3)]
            )
            node[chance.choice(places)] = copy.deepcopy(chance.choice(junk))
        with suppress(Invalid):
            offer = offer_of(damaged, base_url=chance.choice(["https://shop.example"] * 5 + [None]))
            skipped = {each.operation for each in offer.skipped if each.model_dump_json()}
            assert offer.operations <= offer.tools.keys() | skipped
            imported += sum(bool(tool.model_dump_json()) for tool in offer.tools.values())
    assert imported > 1_000
