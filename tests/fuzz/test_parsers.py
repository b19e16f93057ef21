"""Each parser gives a damaged input either a result that can be stored, or its own refusal."""

import gzip
import json
from contextlib import suppress
from types import SimpleNamespace

import httpx2
import jwt
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from cli.eval import reader as eval_reader
from cli.failure import Failure
from tests.fuzz.damage import damaged_bytes, damaged_data, seeded
from tests.imports.documents import CATEGORIES, SHOP, TEXT, body, fields, offer_of, parameter
from tests.readers.files import WORD, archive, docx, pdf, writing
from tether import blocks
from tether.knowledge import chunking
from tether.knowledge.readers import Unreadable, confined, read
from tether.plumbing import paging
from tether.plumbing.errors import Invalid, Refusal, Unauthenticated
from tether.plumbing.http import Response
from tether.preview import urls
from tether.preview.fetcher import Fetcher
from tether.preview.findings import examine
from tether.tenancy import tokens
from tether.tools.tool import Tool

SITE = "https://shop.example"  # Only ever parsed: nothing in this file connects.
MARKDOWN = (
    "---\ntitle: Delivery\n---\n# მიწოდება\n\nWe **ship** [daily](https://shop.example/a).\n\n"
    "| City | Price |\n|---|--:|\n| Batumi | 7 |\n\n1. One\n   - `two`\n\n```py\nx\n```\n> <b>Ы</b>"
).encode()
HTML = (
    b'<!doctype html><html><head><meta charset="utf-8"><title>Shop</title><base href="/a/">'
    b'<link rel="canonical" href="/b"><meta name="robots" content="all"></head><body><h1>Hi</h1>'
    b'<a href="/c?utm_x=1&d=%e1#e">&#4304;</a><ol start="2"><li>One</li></ol><pre>x</pre><table>'
    b'<tr><th colspan="2">City</th></tr><tr><td rowspan="2">Batumi</td><td>7</td></tr></table>'
)
WORD_XML = (
    f'<document xmlns="{WORD}"><body><p><pPr><pStyle val="1"/><numPr/></pPr><r><t>Hi</t><tab/></r>'
    '</p><tbl><tr><tblHeader/><tc><gridSpan val="2"/><vMerge/><p><t>City</t></p></tc></tr>'
    "<tr><tc><del><t>Old</t></del><tbl><tr><tc/></tr></tbl></tc></tr></tbl></body></document>"
).encode()
FILES = {
    "a.md": MARKDOWN,
    "a.txt": MARKDOWN.decode().encode("utf-16"),
    "a.csv": 'sep=;\nCity;Price;Note\nბათუმი;7,5;"a ""b""\nc"\nPoti;8;\n'.encode(),
    "a.html": HTML,
    "a.pdf": pdf(writing("Delivery", "მიწოდება")),
    "a.docx": docx("<p><t>Delivery</t></p>"),
    "a.eml": b"Subject: =?utf-8?q?Hi?=\nContent-Type: text/html; charset=utf-8\n\n" + HTML,
}


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(confined, "read", confined.read_here)


def is_storable(*texts):
    return b"\0" not in "".join(text or "" for text in texts).encode()


def check_file(name, content):
    with suppress(Unreadable):
        found = read(content, filename=name, content_type=None)
        assert found.text
        assert is_storable(found.title, found.text)
        list(chunking.pieces(found.title or name, found.text))


@pytest.mark.parametrize("name", FILES)
@seeded(40)
@given(st.data())
def test_a_document(name, data):
    check_file(name, data.draw(damaged_bytes(FILES[name])))


WORD_TAGS = st.sampled_from(["tbl", "tr", "tc", "p", "t", "del", "vMerge", "gridSpan", "tblHeader"])
MISNESTED = st.recursive(
    st.just("word"),
    lambda inner: st.builds("<{0}>{1}</{0}>".format, WORD_TAGS, st.lists(inner).map("".join)),
    max_leaves=12,
)


@seeded(60)
@given(
    damaged_bytes(WORD_XML).map(lambda xml: archive({"word/document.xml": xml}))
    | MISNESTED.map(docx)
)
def test_the_xml_inside_a_word_file(content):
    check_file("a.docx", content)


@seeded(40)
@given(damaged_bytes(MARKDOWN))
def test_a_models_markdown(content):
    assert is_storable(blocks.render(blocks.parse(content.decode(errors="replace"))))


NUMBER = {"type": "number", "minimum": 0, "exclusiveMinimum": True, "multipleOf": 2, "default": 2}
CHOICE = {"oneOf": [TEXT | {"enum": ["a"], "nullable": True}, TEXT | {"pattern": "^a$"}]}
FORMS = SHOP | {
    "servers": [{"url": "https://{host}/v1", "variables": {"host": {"default": "shop.example"}}}],
    "security": [{"key": []}],
    "components": {"securitySchemes": {"key": {"type": "apiKey", "in": "query", "name": "key"}}},
    "paths": {
        "/a/{id}": {
            "post": {
                "parameters": [parameter("f", schema=fields(a=NUMBER), style="deepObject")],
                **body(fields("a", a=CHOICE, b=TEXT | {"format": "binary"}), "multipart/form-data"),
            }
        }
    },
}
SWAGGER = {
    "swagger": "2.0",
    "host": "shop.example",
    "basePath": "/v1",
    "schemes": ["https"],
    "consumes": ["application/json"],
    "paths": {
        "/a": {
            "put": {
                "parameters": [
                    {"name": "a", "in": "body", "schema": {"$ref": "#/definitions/A"}},
                    {"name": "b", "in": "query", "type": "array", "collectionFormat": "csv"},
                ]
            }
        }
    },
    "definitions": {"A": fields(a=NUMBER)},
}


@pytest.mark.parametrize("sound", [CATEGORIES, FORMS, SWAGGER], ids=["refs", "forms", "swagger"])
@seeded(60)
@given(st.data())
def test_an_openapi_document(sound, data):
    content = data.draw(damaged_data(sound) | damaged_bytes(yaml.dump(sound).encode()))
    try:
        offer = offer_of(content, base_url=SITE if sound is CATEGORIES else None)
    except Refusal as refusal:
        assert refusal.message.encode()
        return
    for tool in offer.tools.values():
        assert Tool.model_validate_json(tool.model_dump_json()) == tool
    assert is_storable(offer.title, offer.url, *offer.operations, *offer.warnings)
    assert is_storable(*(each.model_dump_json() for each in offer.skipped))


EXPECTED = {"tools": [{"get_order": {"id": "7"}}], "matches": "a+", "outcome": "answered"}
SUITE = {
    "as": "customer:7",
    "cases": [
        {"name": "One", "mode": "deep", "turns": [{"say": "Hi", "expect": EXPECTED}]},
        {"route": "Hi", "expect": {"intent": "greeting", "domains": ["orders"]}},
    ],
}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@seeded(80)
@given(
    damaged_data(SUITE).map(json.dumps).map(str.encode) | damaged_bytes(yaml.dump(SUITE).encode())
)
def test_an_eval_file(scratch, content):
    (path := scratch / "eval.yaml").write_bytes(content)
    try:
        assert eval_reader.read(path).suite.cases
    except Failure as failure:
        assert str(failure).startswith(f"{path}:")


SITEMAP = (
    b'<?xml version="1.0" encoding="utf-8"?><urlset xmlns="http://www.sitemaps.org/0.9"><url><loc>'
    b"https://shop.example/a</loc></url><sitemap><loc>/more.xml</loc></sitemap></urlset>"
)
CHARSETS = ["utf-8", "utf-16", "utf-7", "hex", "idna", "unicode_escape", "rot13", "none", '"', "é"]


def check_finding(found):
    assert is_storable(found.reason, found.canonical, *found.links, *found.sitemaps)
    assert not found.page or is_storable(found.page.title, found.page.text)
    assert {urls.site_of(link) for link in found.links + found.sitemaps} <= {"shop.example"}


@seeded(60)
@given(damaged_bytes(HTML), st.sampled_from(["html", "plain"]), st.sampled_from(CHARSETS))
def test_a_crawled_page(content, kind, charset):
    headers = httpx2.Headers([(b"content-type", f"text/{kind}; charset={charset}".encode())])
    check_finding(examine(Response(200, headers, content, SITE), "shop.example", is_sitemap=False))


@seeded(60)
@given(damaged_bytes(SITEMAP) | damaged_bytes(gzip.compress(SITEMAP, mtime=0)))
def test_a_sitemap(content):
    response = Response(200, httpx2.Headers(), content, SITE)
    check_finding(examine(response, "shop.example", is_sitemap=True))


@seeded(60)
@given(damaged_bytes(b"https://www.shop.example:443/a/../%e1?utm_a=1&b#c"))
def test_a_redirect(location):
    response = Response(302, httpx2.Headers([(b"location", location)]), b"", SITE)
    check_finding(examine(response, "shop.example", is_sitemap=False))


@seeded(60)
@given(damaged_bytes(b"User-agent: *\nCrawl-delay: 1\nDisallow: /a*$\nSitemap: /map.xml\n"))
async def test_robots_txt(content):
    async def send(method, url, **_):
        return Response(200, httpx2.Headers(), content, url)

    settings = SimpleNamespace(tool_timeout_seconds=1)
    site = Fetcher(SimpleNamespace(send=send), settings, "shop.example")
    assert 0 <= await site.delay(SITE) <= 10
    assert {urls.site_of(url) for url in await site.sitemaps(SITE)} <= {"shop.example"}


@seeded(60)
@given(damaged_bytes(b"1700000000000000-" + b"ab" * 16))
def test_a_cursor(cursor):
    with suppress(Invalid):
        assert paging._position(cursor.decode(errors="replace"))[0] >= paging.EPOCH


@seeded(60)
@given(damaged_data({"sub": "7", "exp": 2**32, "nbf": 1, "iat": 1, "jti": "a"}))
def test_a_signed_customer_token(claims):
    tenant = SimpleNamespace(signing_secret="s" * 32)
    token = jwt.PyJWS().encode(json.dumps(claims).encode(), tenant.signing_secret)
    with suppress(Unauthenticated):
        assert tokens.verify(tenant, token).id == claims["sub"]
