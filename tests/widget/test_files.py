import re

from api.routes.widget import FILES, RELEASE


async def test_the_whole_widget_is_under_40_kb_as_it_is_sent(tether):
    sent = [await tether.http.get(f"/widget/{RELEASE}/{name}") for name in FILES]
    assert {response.headers["content-encoding"] for response in sent} == {"gzip"}
    assert sum(response.num_bytes_downloaded for response in sent) < 40_000


async def test_only_the_loaders_own_release_is_cached_for_ever(tether):
    loader = await tether.http.get("/widget.js", headers={"Accept-Encoding": "identity"})
    assert "content-encoding" not in loader.headers
    assert "immutable" not in loader.headers["cache-control"]
    [main] = re.findall(r"widget/\w+/widget/main\.js", loader.text)
    assert "immutable" in (await tether.http.get(main)).headers["cache-control"]
    assert (await tether.http.get("/widget/0/widget/main.js")).headers[
        "cache-control"
    ] == "no-store"


async def test_no_other_file_is_served(tether):
    for name in ("dashboard/index.html", "..%2Froutes%2Fwidget.py"):
        assert (await tether.http.get(f"/widget/{RELEASE}/{name}")).status_code == 404
