from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.responses import RedirectResponse, Response

from tests.peers.host import reset
from tether.plumbing.errors import Invalid
from tether.tools.rest import build
from tether.tools.tool import Tool

ORDER = Tool(
    name="order",
    kind="read",
    url="https://shop.example/orders/{id}/lines",
    parameters={"properties": {"id": {}, "q": {}, "note": {}, "customer": {}}},
    rest={"method": "GET", "places": {"note": {"location": "header", "name": "X-Note"}}},
)
TRICKY = st.lists(st.sampled_from([*"/\\.?#&=%;{} \r\n\0aა", "..", "%2f", "{id}"])).map("".join)


def request(tool=ORDER, **arguments):
    return build(tool, tool.rest, {"id": "1"} | arguments)


def placed(name, **place):
    rest = {"method": "GET", "places": {name: place}}
    return Tool(**ORDER.model_dump() | {"rest": rest})


@given(TRICKY | st.text())
def test_an_argument_stays_in_its_step_of_the_path(value):
    try:
        url = urlsplit(request(id=value).url)
    except Invalid:
        assert {"/", "\\"} & {*value} or value.partition(";")[0] in ("", ".", "..")
    else:
        assert unquote(url.path).split("/") == ["", "orders", value, "lines"]
        assert (url.netloc, url.query, url.fragment) == ("shop.example", "", "")


@given(TRICKY | st.text())
def test_an_argument_stays_in_its_part_of_the_query(value):
    query = urlsplit(request(q=value, customer=7).url).query
    assert parse_qsl(query, keep_blank_values=True) == [("q", value), ("customer", "7")]


@pytest.mark.parametrize(
    "arguments",
    [{"id": ".."}, {"id": ""}, {"id": "1/refund"}, {"note": "a\r\nb: c"}, {"q": {"Customer": 8}}],
)
def test_an_argument_that_would_leave_its_place_is_refused(arguments):
    with pytest.raises(Invalid, match="Nothing was sent"):
        request(**arguments)


def test_a_tool_may_allow_slashes_but_never_climbing():
    tool = placed("id", location="path", allow_slashes=True)
    assert request(tool, id="2024/15").url == "https://shop.example/orders/2024%2F15/lines"
    with pytest.raises(Invalid):
        request(tool, id="a/../b")


@pytest.mark.parametrize(
    ("style", "value", "query"),
    [
        ("repeat", ["a", "b"], "q=a&q=b"),
        ("repeat", {"min": 1.0, "open": True}, "min=1&open=true"),
        ("repeat", None, ""),
        ("comma", ["a,b", "c"], "q=a%2Cb,c"),
        ("pipe", [1, 2], "q=1|2"),
        ("brackets", {"a": {"b": ["c"]}}, "q%5Ba%5D%5Bb%5D%5B0%5D=c"),
        ("json", {"a": 1}, "q=%7B%22a%22%3A1%7D"),
    ],
)
def test_lists_and_objects_are_written_in_their_style(style, value, query):
    assert urlsplit(request(placed("q", location="query", style=style), q=value).url).query == query


def test_an_undeclared_argument_is_not_sent():
    assert request(admin=True).url == "https://shop.example/orders/1/lines"


@pytest.mark.parametrize(
    ("answer", "status", "retries", "in_doubt"),
    [
        (Response(status_code=204), "ok", False, False),
        (RedirectResponse("/elsewhere", 303), "ok", False, False),
        (RedirectResponse("/elsewhere", 307), "refused", False, False),
        (Response(status_code=422), "refused", False, False),
        (Response(status_code=429), "refused", True, False),
        (Response(status_code=503), "failed", True, True),
        (reset(), "failed", True, True),
        (Response(b"x" * 300_000), "too_large", False, True),
    ],
)
async def test_a_write_is_sent_once_and_its_end_is_told(
    tenant, host, invoke, answer, status, retries, in_doubt
):
    rest = {"method": "POST", "content_type": "application/json"}
    await tenant.register(tenant.tool("refund", kind="write", rest=rest))
    host.on("/refund", answer)
    attempt = await invoke("refund", {"order_id": "1042"})
    assert (attempt.status, attempt.is_worth_retrying, attempt.is_in_doubt) == (
        status,
        retries,
        in_doubt,
    )
    [sent] = host.requests
    assert (sent.json, sent.headers["idempotency-key"]) == ({"order_id": "1042"}, "key-1")


async def test_a_misfit_goes_back_to_the_model_and_nothing_is_sent(tenant, host, invoke):
    await tenant.register(tenant.tool(url=host.url("/orders/{order_id}"), rest={"method": "GET"}))
    attempt = await invoke("get_order", {"order_id": "../admin"})
    assert "`order_id`" in attempt.text
    assert not (attempt.is_worth_retrying or attempt.is_in_doubt or host.requests)
