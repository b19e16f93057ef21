"""Asks a site for its pages, as its robots.txt allows."""

import asyncio
from urllib.parse import urljoin

from protego import Protego

from models.tables.preview import Visit
from tether.plumbing.http import Http, HttpError, Interrupted, Oversized, Response, Unreachable
from tether.plumbing.settings import KB, Settings
from tether.preview import urls
from tether.preview.findings import MAX_SITEMAPS, Finding, examine

AGENT = "Tether"
MAX_ROBOTS_BYTES = 512 * KB
LONGEST_PAUSE_SECONDS = 10
RETRY_PAUSES = (0.2, 0.8)


class NoRobots(Exception):
    """A site that cannot say what it allows is taken to allow nothing."""


class Fetcher:
    def __init__(self, http: Http, settings: Settings, site: str) -> None:
        self._http = http
        self._settings = settings
        self._site = site
        self._robots: dict[str, Protego] = {}
        self._asking = asyncio.Lock()

    async def sitemaps(self, url: str) -> list[str]:
        named = list((await self._rules(url)).sitemaps)[:MAX_SITEMAPS]
        return urls.within(self._site, named or ["/sitemap.xml"], url)

    async def delay(self, url: str) -> float:
        """The seconds that the site wants between requests."""
        return min((await self._rules(url)).crawl_delay(AGENT) or 0, LONGEST_PAUSE_SECONDS)

    async def visit(self, visit: Visit) -> tuple[Finding, int]:
        """What is there, and how many bytes it took."""
        cap = self._settings.max_crawl_page_bytes
        try:
            if not (await self._rules(visit.url)).can_fetch(visit.url, AGENT):
                return Finding("skipped", "robots.txt disallows it."), 0
            response = await self._get(visit.url, cap)
        except Oversized as error:
            return Finding("skipped", str(error)), cap
        except (HttpError, NoRobots) as error:
            return Finding("failed", str(error)), 0
        found = await asyncio.to_thread(examine, response, self._site, is_sitemap=visit.is_sitemap)
        return found, max(len(response.body), len(found.page.text) if found.page else 0)

    async def _rules(self, url: str) -> Protego:
        address = urljoin(url, "/robots.txt")
        async with self._asking:
            if address not in self._robots:
                text = await self._read_robots(address)
                self._robots[address] = await asyncio.to_thread(Protego.parse, text)
        return self._robots[address]

    async def _read_robots(self, address: str) -> str:
        try:
            response = await self._get(address, MAX_ROBOTS_BYTES, is_robots=True)
        except HttpError as error:
            raise NoRobots(f"robots.txt could not be read. {error}") from None
        if _is_passing(response):
            raise NoRobots(f"robots.txt could not be read. It answered HTTP {response.status}.")
        body = response.body if response.status < 300 else b""
        if len(body) == MAX_ROBOTS_BYTES:  # Cut short, `Disallow: /cart` could forbid everything.
            body = body[: max(0, body.rfind(b"\n"), body.rfind(b"\r"))]
        return body.decode("utf-8-sig", "replace")

    async def _get(self, url: str, cap: int, *, is_robots: bool = False) -> Response:
        async def attempt() -> Response:
            return await self._http.send(
                "GET",
                url,
                headers={"user-agent": AGENT},
                timeout=self._settings.tool_timeout_seconds,
                max_bytes=cap,
                follow_redirects=is_robots,
                cut=is_robots,
            )

        for pause in RETRY_PAUSES:
            try:
                response = await attempt()
            except (Unreachable, Interrupted):
                await asyncio.sleep(pause)
                continue
            if not _is_passing(response):
                return response
            asked = response.headers.get("retry-after", "")
            await asyncio.sleep(
                min(float(asked), LONGEST_PAUSE_SECONDS) if asked.isdecimal() else pause
            )
        return await attempt()


def _is_passing(response: Response) -> bool:
    """A failure that another attempt may not meet."""
    return response.status == 429 or response.status >= 500
