import asyncio
import gzip

import pytest
from starlette.responses import HTMLResponse, RedirectResponse, Response

from tests.peers.host import played_host, reset
from tests.product import ok, refusal
from tether.preview import sitemaps, urls
from tether.preview.fetcher import MAX_ROBOTS_BYTES


def sitemap(kind, *locations):
    entries = "".join(f"<{kind}><loc> {url} </loc></{kind}>" for url in locations)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'\n<?xml version="1.0"?><set xmlns="{namespace}">{entries}</set>'.encode()


async def test_a_site_becomes_searchable_with_its_contact_details(site, host):
    footer = '<footer><a href="tel:+995322000000">Telephone</a></footer>'
    site.page("/", f"Welcome {footer}", "help/", "/მიწოდება", "/prices.txt", "/logo.png", "/lost")
    site.page("/help/", "Help", "returns#top", head="<title>Help desk</title>")
    site.page("/help/returns", "Returns take thirty days", "../")
    site.page("/მიწოდება", "მიწოდება უფასოა")
    host.on("/prices.txt", Response("Saffron is dear", media_type="text/plain"))

    crawl = await site.crawl()

    assert (crawl["status"], crawl["stopped_by"]) == ("ready", None)
    assert crawl["pages"] == {
        "read": 5,
        "queued": 0,
        "duplicate": 0,
        "skipped": 1,
        "failed": 0,
        "removed": 0,
    }
    assert crawl["left_out"] == [{"url": host.url("/lost"), "reason": "It answered HTTP 404."}]
    assert (await site.documents())["/help/"]["title"] == "Help desk"
    for query, word in {
        "telephone": "+995322000000",
        "returns": "thirty",
        "მიწოდება": "უფასოა",
        "saffron": "dear",
    }.items():
        assert word in (await site.search(query))[0]
    assert not host.requests_to("/logo.png")
    assert [c["id"] for c in ok(await site.tenant.get("/v1/preview"))["crawls"]] == [crawl["id"]]


async def test_robots_are_obeyed_on_links_redirects_and_sitemaps(site, host):
    site.robots(
        "\ufeffUser-agent: *\r\nDisallow: /\r\n\r\nUser-agent: tether\r\nCrawl-delay: 0.01\r\n"
        "Disallow: /private\r\nAllow: /private/open\r\nDisallow: /*?sort=\r\n"
    )
    site.page("/", "Home", "/private/a", "/private/open", "/?sort=up", "/door", "/quiet", "/end")
    site.page("/private/open", "Open")
    site.page("/quiet", "Quiet", "/beyond", head='<meta name="ROBOTS" content="NoIndex, follow">')
    site.page("/end", "End", "/private/open/more", head='<meta name="robots" content="nofollow">')
    host.on("/beyond", HTMLResponse("Beyond", headers={"X-Robots-Tag": "noindex"}))
    host.on("/door", RedirectResponse("/private/b"))
    host.on("/sitemap.xml", Response(sitemap("url", host.url("/private/c"))))

    await site.crawl()

    assert await site.paths() == {"/", "/private/open", "/end"}
    assert [r.path for r in host.requests if "private" in r.path or r.query] == ["/private/open"]
    assert host.requests_to("/beyond")


async def test_sitemaps_lead_to_pages_that_nothing_links_to(site, host):
    site.robots(f"Sitemap: {host.url('/index.xml')}")
    children = [host.url(path) for path in ("/a.xml.gz", "/broken.xml", "/index.xml")]
    host.on("/index.xml", Response(sitemap("sitemap", *children)))
    host.on("/a.xml.gz", Response(gzip.compress(sitemap("url", host.url("/one")))))
    host.on("/broken.xml", Response(sitemap("url", host.url("/two"))[:-3]))
    for path in ("/", "/one", "/two"):
        site.page(path, f"Page {path}")

    assert (await site.crawl())["pages"]["read"] == 3
    assert await site.paths() == {"/", "/one", "/two"}


A, B = "https://shop.example/a", "https://shop.example/ბ"


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{A}\r\n\r\n# A note\r  {B}",
        f"<rss><channel><link>/</link><image><url>/i</url></image><item><link>{A}</link></item>"
        f"<item><guid>{B}</guid></item><item><guid isPermaLink='false'>7</guid></item>",
        f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry><link href="{A}"/>'
        f'</entry><entry><link rel="edit" href="/e"/><link rel="alternate" href="{B}"/></entry>',
    ],
    ids=["text", "rss", "atom"],
)
def test_a_sitemap_may_be_a_list_or_a_feed(text):
    for content in (
        text.encode(),
        gzip.compress(text.encode()),
        text.lstrip("\ufeff").encode("utf-16"),
    ):
        assert sitemaps.read(content) == ([A, B], [])


async def test_a_large_robots_txt_is_cut_at_a_whole_line(site, host):
    rules = f"Sitemap: {host.url('/pages.txt')}\nUser-agent: *\nDisallow: /private\n#"
    cut = "\nDisallow: /"
    site.robots(rules.ljust(MAX_ROBOTS_BYTES - len(cut), "#") + f"{cut}cart\n" * 9_000)
    host.on("/pages.txt", Response(f"{host.url('/tea')}\n{host.url('/private')}\n"))
    for path in ("/", "/tea", "/private"):
        site.page(path, f"Page {path}")

    await site.crawl()

    assert await site.paths() == {"/", "/tea"}


async def test_pages_are_read_in_their_own_encodings(site, host):
    host.on("/", HTMLResponse("<a href=/old>მიწოდება</a> უფასოა ".encode() + b"\xe1"))
    declared = {"content-type": "text/html; charset=windows-1251"}
    host.on("/old", Response("Доставка бесплатна".encode("cp1251"), headers=declared))
    await site.crawl()
    assert "უფასოა" in (await site.search("მიწოდება"))[0]
    assert await site.search("доставка") == ["Доставка бесплатна"]


async def test_the_crawl_stays_on_its_site(site, host):
    async with played_host() as other:
        site.page("/", "Home", other.url("/linked"), "/away", "mailto:a@b.example", "http://[bad")
        host.on("/away", RedirectResponse(other.url("/redirected")))
        host.on("/sitemap.xml", Response(sitemap("url", other.url("/listed"))))
        assert (await site.crawl())["pages"]["read"] == 1
        assert other.requests == []


async def test_duplicates_are_dropped(site, host):
    site.page("/", "Home", "/tea", "/tea?utm_source=x#top", "/copy", "/tea/print", "/old", "/jam")
    site.page("/tea", "Tea")
    site.page("/copy", "<b>Tea</b>")
    site.page("/tea/print", "Tea, to print", head='<link rel="canonical" href="/tea">')
    site.page("/jam", "Jam", head='<link rel="canonical" href="/">')
    host.on("/old", RedirectResponse("/tea"))

    assert (await site.crawl())["pages"]["duplicate"] == 2
    assert await site.paths() == {"/", "/tea", "/jam"}
    assert len(host.requests_to("/tea")) == 1


async def test_the_page_cap_stops_an_endless_site(site, host):
    def day(request):
        number = int(request.query.get("day", 0))
        return site.html(f"Day {number}", *(f"?day={number * 9 + n}" for n in range(1, 10)))

    host.on("/", day)
    crawl = await site.crawl(maxPages=7)
    assert (crawl["status"], crawl["stopped_by"]) == ("ready", "pages")
    assert len(await site.paths()) == len(host.requests_to("/")) == 7


async def test_endless_redirects_end(site, host):
    host.on("/", lambda request: RedirectResponse(f"/?n={int(request.query.get('n', 0)) + 1}"))
    assert (await site.crawl(max_pages=1))["status"] == "failed"
    assert len(host.requests_to("/")) == 53


async def test_bytes_are_capped_by_page_and_in_all(site_on, host):
    _, site = await site_on(max_crawl_page_bytes=2_000, max_crawl_bytes=6_000)
    site.page("/", "Home", "/huge", *(f"/{n}" for n in range(20)))
    site.page("/huge", "word " * 1_000)
    for number in range(20):
        site.page(f"/{number}", f"word{number} " * 200)

    crawl = await site.crawl()

    assert crawl["stopped_by"] == "bytes"
    assert "larger than 2,000 bytes" in crawl["left_out"][0]["reason"]
    assert await site.paths() == {"/", "/0", "/1", "/2"}


async def test_a_page_that_fails_once_is_asked_for_again(site, host):
    busy = Response(status_code=429, headers={"Retry-After": "0"})
    host.on("/", reset(), busy, site.html("Home"))
    assert (await site.crawl())["status"] == "ready"


@pytest.mark.parametrize(
    ("path", "answer", "reason"),
    [
        ("/", Response(status_code=403), "HTTP 403"),
        ("/", HTMLResponse("<script>draw()</script>"), "without JavaScript"),
        ("/", Response("Home", media_type="text/html; charset=utf-16"), "charset"),
        ("/", {"json": True}, "not a web page"),
        ("/", RedirectResponse("ftp://127.0.0.1/"), "off the site"),
        ("/robots.txt", Response("User-agent: *\nDisallow: /"), "robots.txt disallows"),
    ],
)
async def test_a_crawl_that_reads_nothing_says_why(site, host, path, answer, reason):
    host.on(path, answer)
    crawl = await site.crawl()
    assert crawl["status"] == "failed"
    assert reason in crawl["reason"]


async def test_asking_twice_at_once_starts_one_crawl(site, host):
    release = asyncio.Event()

    async def home(_):
        await release.wait()
        return site.html("Home")

    host.on("/", home)
    crawls = await asyncio.gather(*(site.begin() for _ in range(4)))
    other = await site.tenant.post("/v1/preview", json={"url": host.url("/other")})
    release.set()

    assert len({crawl["id"] for crawl in crawls}) == 1
    assert refusal(other) == (409, "already_crawling")
    assert (await site.ended(crawls[0]))["status"] == "ready"


async def test_a_crawl_is_its_tenants_alone_and_can_be_deleted(site, tether, tenant):
    site.page("/", "Saffron")
    path = f"/v1/preview/{(await site.crawl())['id']}"
    stranger = await tether.tenant()

    assert refusal(await stranger.get(path)) == (404, "unknown_crawl")
    assert refusal(await stranger.delete(path)) == (404, "unknown_crawl")
    assert ok(await stranger.get("/v1/preview"))["crawls"] == []
    assert (await tenant.visitor().get(path)).status_code == 403

    ok(await tenant.delete(path))
    assert await site.search("saffron") == []
    assert refusal(await tenant.get(path)) == (404, "unknown_crawl")


async def test_bad_requests_are_refused(tenant, host, site_on):
    home = host.url("/")
    for body in (
        {},
        {"url": "shop"},
        {"url": "ftp://127.0.0.1/"},
        {"url": home + "ა" * 500},
        {"url": home, "max_pages": 0},
        {"url": home, "max_pages": 1_001},
    ):
        assert (await tenant.post("/v1/preview", json=body)).status_code == 400

    _, guarded = await site_on(allow_private_hosts=False, with_worker=False)
    assert refusal(await guarded.tenant.post("/v1/preview", json={"url": home})) == (
        400,
        "invalid_url",
    )
    assert host.requests == []


@pytest.mark.parametrize(
    ("link", "found"),
    [
        ("../b?x=1&utm_medium=y&fbclid=z#c", ["https://shop.example/b?x=1"]),
        ("HTTP://WWW.Shop.Example:80", ["http://www.shop.example/"]),
        (" /ა ", ["https://shop.example/%E1%83%90"]),
        ("/%e1%83%90", ["https://shop.example/%E1%83%90"]),
        ("//blog.shop.example/", []),
        ("https://shop.example:8443/", []),
        ("https://shop.example@other.example/", []),
        ("javascript:void(0)", []),
        ("/photo.JPG?w=3", []),
    ],
)
def test_a_sites_addresses_have_one_spelling(link, found):
    assert urls.within("shop.example", [link], "https://shop.example/a/page") == found
