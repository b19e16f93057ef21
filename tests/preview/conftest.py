import pytest
from starlette.responses import HTMLResponse, PlainTextResponse

from tests.product import eventually, ok


class Site:
    """The played host as a tenant's website."""

    def __init__(self, tenant, host):
        self.tenant = tenant
        self.host = host

    def html(self, text, *links, head=""):
        menu = "".join(f'<a href="{link}">Link</a>' for link in links)
        return HTMLResponse(f"<html><head>{head}</head><body><nav>{menu}</nav><p>{text}</p>")

    def page(self, path, text, *links, head=""):
        self.host.on(path, self.html(text, *links, head=head))

    def robots(self, text):
        self.host.on("/robots.txt", PlainTextResponse(text))

    async def begin(self, path="/", **fields):
        body = {"url": self.host.url(path), **fields}
        return ok(await self.tenant.post("/v1/preview", json=body))

    async def ended(self, crawl):
        async def probe():
            now = ok(await self.tenant.get(f"/v1/preview/{crawl['id']}"))
            return now["finished_at"] and now

        return await eventually(probe)

    async def crawl(self, path="/", **fields):
        return await self.ended(await self.begin(path, **fields))

    async def documents(self):
        """By path."""
        listed = ok(await self.tenant.get("/v1/knowledge", params={"limit": 200}))["documents"]
        return {(d["url"] or "").removeprefix(self.host.base_url): d for d in listed}

    async def paths(self):
        return set(await self.documents())

    async def search(self, query):
        found = ok(await self.tenant.post("/v1/knowledge/search", json={"query": query}))
        return [result["text"] for result in found["results"]]


@pytest.fixture
def site(tenant, host):
    return Site(tenant, host)


@pytest.fixture
def site_on(start, host):
    """`await site_on(max_crawl_bytes=1)`: the site of a tenant of a Tether with other settings."""

    async def build(**settings):
        product = await start(**settings)
        return product, Site(await product.tenant(), host)

    return build
