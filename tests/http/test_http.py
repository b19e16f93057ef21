import asyncio
import gzip
import socket

import httpx2
import pytest
from standardwebhooks import Webhook
from starlette.responses import RedirectResponse, Response, StreamingResponse

from tests.peers.host import played_host, reset
from tether.plumbing.http import Blocked, Http, Interrupted, Oversized, Unreachable
from tether.plumbing.signing import signed_headers

LIMITS = {"timeout": 10, "max_bytes": 1000}
BOMB = Response(gzip.compress(bytes(20_000_000)), headers={"content-encoding": "gzip"})


@pytest.fixture
async def host():
    async with played_host() as host:
        host.on("/ok", {"ok": True})
        yield host


@pytest.fixture
async def http():
    http = Http(allow_private=True)
    yield http
    await http.aclose()


def endless(chunk, pause):
    async def chunks():
        while True:
            yield chunk
            await asyncio.sleep(pause)

    return lambda request: StreamingResponse(chunks())


async def test_a_signed_request_verifies_and_any_status_comes_back_once(http, host):
    secret = "whsec_c2VjcmV0c2VjcmV0c2VjcmV0"
    host.on("/tool", Response("გამარჯობა", 503))
    headers = signed_headers(secret, "call-1", b"[1]")
    response = await http.send("POST", host.url("/tool"), headers=headers, content=b"[1]", **LIMITS)
    (request,) = host.requests
    assert (response.status, response.text) == (503, "გამარჯობა")
    assert Webhook(secret).verify(request.body, dict(request.headers)) == [1]
    assert request.headers["idempotency-key"] == "call-1"


async def test_a_compressed_body_is_decoded_by_its_charset(http, host):
    headers = {"content-encoding": "gzip", "content-type": "text/plain; charset=windows-1251"}
    host.on("/page", Response(gzip.compress("привет".encode("cp1251")), headers=headers))
    assert (await http.send("GET", host.url("/page"), **LIMITS)).text == "привет"


@pytest.mark.parametrize(
    ("charset", "encoding"), [("utf-16", "utf-16-le"), ("hex", "utf-8"), ("idna", "utf-8")]
)
async def test_no_charset_makes_a_body_unreadable(http, host, charset, encoding):
    headers = {"content-type": f"text/plain; charset={charset}"}
    host.on("/page", Response("привет".encode(encoding), headers=headers))
    assert (await http.send("GET", host.url("/page"), **LIMITS)).text == "привет"


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "127.1", "[::ffff:127.0.0.1]"])
async def test_loopback_is_blocked_however_it_is_spelled(host, name):
    guarded = Http(allow_private=False)
    url = host.url("/ok").replace("127.0.0.1", name)
    with pytest.raises(Blocked):
        await guarded.send("GET", url, **LIMITS)
    async with guarded.client(**LIMITS) as client:
        with pytest.raises(Blocked):
            await client.get(url)
    assert not host.requests


async def test_a_refused_connection_is_unreachable(http):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        with pytest.raises(Unreachable):
            await http.send("POST", f"http://127.0.0.1:{bound.getsockname()[1]}", **LIMITS)


async def test_a_silent_handshake_is_unreachable_not_interrupted(http):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"https://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(Unreachable):
            await http.send("POST", url, timeout=1, max_bytes=1)


async def test_a_line_break_in_a_header_sends_nothing(http, host):
    with pytest.raises(Unreachable, match="header"):
        await http.send("GET", host.url("/ok"), headers={"x-note": "a\r\nb: c"}, **LIMITS)
    assert not host.requests


async def test_a_reset_is_interrupted_and_not_retried(http, host):
    host.on("/tool", reset())
    with pytest.raises(Interrupted) as error:
        await http.send("POST", host.url("/tool"), **LIMITS)
    assert (error.value.timed_out, len(host.requests)) == (False, 1)


async def test_a_slow_drip_times_out(http, host):
    host.on("/drip", endless(b"x", 0.02))
    with pytest.raises(Interrupted) as error:
        await http.send("GET", host.url("/drip"), timeout=0.5, max_bytes=1000)
    assert error.value.timed_out
    assert (await http.send("GET", host.url("/ok"), **LIMITS)).status == 200


@pytest.mark.parametrize("answer", [Response(bytes(1001)), BOMB, endless(bytes(400), 0.001)])
async def test_reading_stops_at_the_cap(http, host, answer):
    host.on("/big", answer)
    with pytest.raises(Oversized):
        await http.send("GET", host.url("/big"), **LIMITS)
    async with http.client(**LIMITS) as client:
        with pytest.raises(Oversized):
            await client.get(host.url("/big"))


async def test_a_body_at_the_cap_is_read(http, host):
    host.on("/full", Response(bytes(1000)))
    assert len((await http.send("GET", host.url("/full"), **LIMITS)).body) == 1000


@pytest.mark.parametrize("encoding", ["gzip", "gzip, gzip"])
async def test_a_body_that_cannot_be_decoded_is_interrupted(http, host, encoding):
    host.on("/odd", Response(b"plain", headers={"content-encoding": encoding}))
    with pytest.raises(Interrupted):
        await http.send("GET", host.url("/odd"), **LIMITS)


async def test_redirects_are_followed_on_request_and_credentials_stay_at_their_origin(http, host):
    headers = {"Authorization": "Bearer k", "X-Api-Key": "k", "User-Agent": "Crawler"}
    async with played_host() as other:
        host.on("/a", RedirectResponse("/b", 307))
        host.on("/b", RedirectResponse(other.url("/c"), 302))
        other.on("/c", {})
        assert (await http.send("GET", host.url("/a"), **LIMITS)).status == 307
        response = await http.send(
            "POST", host.url("/a"), headers=headers, content=b"1", follow_redirects=True, **LIMITS
        )
    near, far = host.requests[-1], other.requests[0]
    assert response.url == other.url("/c")
    assert (near.method, near.body, near.headers["x-api-key"]) == ("POST", b"1", "k")
    assert (far.method, far.body, far.headers["user-agent"]) == ("GET", b"", "Crawler")
    assert not {"authorization", "x-api-key"} & set(far.headers)


@pytest.mark.parametrize("location", ["/hop", "file:///etc/hosts", "http://[", "//u:p@127.0.0.1"])
async def test_a_redirect_loop_or_an_unusable_target_is_blocked(http, host, location):
    host.on("/hop", Response(status_code=302, headers={"location": location}))
    with pytest.raises(Blocked):
        await http.send("GET", host.url("/hop"), follow_redirects=True, **LIMITS)


async def test_cookies_and_proxy_variables_are_ignored(host, monkeypatch):
    async with played_host() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url())
        http = Http(allow_private=True)
        host.on("/login", Response(headers={"set-cookie": "session=1"}))
        async with http.client(**LIMITS) as client:
            for path in ("/login", "/ok"):
                await http.send("GET", host.url(path), **LIMITS)
                await client.get(host.url(path))
        await http.aclose()
    assert not proxy.requests
    assert [request.headers.get("cookie") for request in host.requests] == [None] * 4


async def test_the_sdk_client_sends_its_headers_and_raises_httpx_errors(http, host):
    host.on("/mcp", reset())
    async with http.client(headers={"Authorization": "Bearer k"}, **LIMITS) as client:
        with pytest.raises(httpx2.ReadError):
            await client.post(host.url("/mcp"), json={})
    assert host.requests[0].headers["authorization"] == "Bearer k"


async def test_connections_are_reused_unless_a_fresh_one_is_asked_for(http, host):
    for fresh in (False, False, True):
        await http.send("GET", host.url("/ok"), fresh=fresh, **LIMITS)
    first, second, third = (request.client for request in host.requests)
    assert first == second != third


async def test_a_connection_that_the_host_closed_while_idle_is_replaced(http):
    closed = asyncio.Event()

    async def answer_and_hang_up(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n")
        writer.close()
        await writer.wait_closed()
        closed.set()

    async with await asyncio.start_server(answer_and_hang_up, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        await http.send("GET", url, **LIMITS)
        await closed.wait()
        assert (await http.send("GET", url, **LIMITS)).status == 200


async def test_two_hundred_requests_run_at_once_and_each_gets_its_own_answer(http, host):
    everyone = asyncio.Barrier(200)

    async def echo(request):
        await everyone.wait()
        return request.json

    host.on("/echo", echo)
    bodies = [str(number).encode() for number in range(200)]
    for _ in range(2):
        sends = (http.send("POST", host.url("/echo"), content=body, **LIMITS) for body in bodies)
        assert [response.body for response in await asyncio.gather(*sends)] == bodies
