"""Temporal behind mutual TLS, as a hosted one is."""

import asyncio
import ssl
from contextlib import suppress

import pytest
import trustme

from tether.plumbing.errors import Misconfigured
from workflows.client import connect


async def pipe(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


@pytest.fixture
async def secured(temporal, tmp_path):
    """The settings for a front that lets in only a client with a certificate."""
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.verify_mode = ssl.CERT_REQUIRED
    context.set_alpn_protocols(["h2"])
    authority.configure_trust(context)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    client = authority.issue_cert("tether.example")
    pems = {
        "ca": authority.cert_pem,
        "cert": client.cert_chain_pems[0],
        "key": client.private_key_pem,
    }
    for name, pem in pems.items():
        pem.write_to_path(tmp_path / name)

    async def relay(reader, writer):
        upstream, downstream = await asyncio.open_connection(*temporal.address.split(":"))
        await asyncio.gather(pipe(reader, downstream), pipe(upstream, writer))

    front = await asyncio.start_server(relay, "127.0.0.1", 0, ssl=context)
    files = {f"temporal_tls_{name}_file": str(tmp_path / name) for name in pems}
    yield files | {"temporal_address": f"127.0.0.1:{front.sockets[0].getsockname()[1]}"}
    front.close()


async def test_a_turn_runs_over_mutual_tls_with_an_api_key(start, secured, provider):
    product = await start(**secured, temporal_api_key="temporal-key")

    answer = await (await product.tenant()).chat("Hello")

    assert answer["meta"]["outcome"] == "greeting"
    assert product.temporal.api_key == "temporal-key"


async def test_a_server_of_an_unknown_authority_is_refused(stack, secured):
    with pytest.raises(Misconfigured, match="the TLS settings"):
        await connect(stack.settings(**secured | {"temporal_tls_ca_file": None}))


@pytest.mark.parametrize("setting", [{"temporal_tls": True}, {"temporal_api_key": "temporal-key"}])
async def test_tls_never_falls_back_to_clear_text(stack, setting):
    with pytest.raises(Misconfigured, match="the TLS settings"):
        await connect(stack.settings(**setting))


async def test_an_unknown_namespace_stops_the_start(stack):
    with pytest.raises(Misconfigured, match=r"namespace elsewhere.*TETHER_TEMPORAL_NAMESPACE"):
        await connect(stack.settings(temporal_namespace="elsewhere"))
