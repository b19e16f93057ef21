"""The checks alone: nothing here opens a connection."""

from ipaddress import ip_address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tether.plumbing.addresses import check_url, is_public
from tether.plumbing.errors import Invalid

PRIVATE = """
    0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 168.63.129.16 169.254.169.254 172.16.0.1 192.0.0.192
    192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:127.0.0.1
    ::ffff:100.64.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2001::1 2002:7f00:1:: fc00::1 fe80::1 fec0::1
    ff0e::1
"""
PUBLIC = "93.184.216.34 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822"


@pytest.mark.parametrize("address", [*PRIVATE.split(), *PUBLIC.split()])
def test_only_public_addresses_pass(address):
    assert is_public(ip_address(address)) == (address in PUBLIC.split())


@pytest.mark.parametrize(
    "host",
    ["localhost", "LOCALHOST.", "app.localhost", "127.1", "2130706433", "0x7f.1", "[::1]:80", "0"],
)
def test_a_plainly_private_host_needs_the_setting(host):
    check_url(f"http://{host}/", allow_private=True)
    with pytest.raises(Invalid, match="TETHER_ALLOW_PRIVATE_HOSTS"):
        check_url(f"http://{host}/", allow_private=False)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("file:///etc/hosts", "http://"),
        ("shop.example/path", "http://"),
        ("https:///path", "host name"),
        ("https://shop .example", "host name|malformed"),
        ("https://user:secret@shop.example", "password"),
        ("https://shop.example:99999", "port|malformed"),
        ("https://shop..example", "malformed"),
        ("https://shop.example/\r\nHost: x", "malformed"),
        ("https://shop.example/\ud800", "malformed"),
    ],
)
def test_an_unusable_url_is_refused_with_its_cause(url, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        check_url(url, allow_private=True)
    assert refusal.value.code == "invalid_url"
    assert "secret" not in refusal.value.message


@pytest.mark.parametrize("url", ["HTTPS://Shop.Example:8443/a?b=c", "https://მაღაზია.example/ჩაი"])
def test_a_public_url_passes(url):
    assert check_url(url, allow_private=False) is None


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(st.sampled_from("a1x-.:[]%@/ \0\\") | st.characters(), max_size=20))
def test_any_text_passes_or_is_invalid(rest):
    try:
        check_url(f"http://{rest}", allow_private=False)
    except Invalid as refusal:
        assert refusal.code == "invalid_url"
