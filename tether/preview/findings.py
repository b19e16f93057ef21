"""What an answer from the site amounts to: a page, more addresses, or a reason to pass it by."""

import io
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, TextIO
from urllib.parse import urlsplit

from tether.knowledge.readers import Read, Unreadable, media_type
from tether.knowledge.readers.html import MAX_LINKS, read_page
from tether.knowledge.readers.plain import read_plain
from tether.knowledge.readers.text import decode
from tether.plumbing.http import Response
from tether.preview import sitemaps, urls

# A `failed` fetch may work next time, so it never removes a page that an earlier crawl kept.
Outcome = Literal["read", "withheld", "duplicate", "moved", "gone", "skipped", "failed"]

MAX_SITEMAPS = 20
HTML = ("text/html", "application/xhtml+xml")
PLAIN = ("text/plain", "text/markdown")


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    reason: str | None = None
    page: Read | None = None
    canonical: str | None = None
    links: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


def examine(response: Response, site: str, *, is_sitemap: bool) -> Finding:
    """It takes CPU, so call it in a thread."""
    status = response.status
    if 300 <= status < 400 and "location" in response.headers:
        return _redirect(response, site, is_sitemap)
    if not 200 <= status < 300:
        return Finding("gone" if status in (404, 410) else "failed", f"It answered HTTP {status}.")
    if is_sitemap:
        return _sitemap(response, site)
    try:
        return _page(response, site)
    except Unreadable as error:
        return Finding("skipped", error.reason)
    except UnicodeError:
        return Finding("skipped", "It is not in the charset that it declares.")


def _redirect(response: Response, site: str, is_sitemap: bool) -> Finding:
    """The target joins the queue, so that robots.txt and the site's bounds apply to it too."""
    target = urls.resolve(response.headers["location"], response.url)
    if target is None or urls.site_of(target) != site:
        return Finding("skipped", f"It redirects off the site, to {target or 'a malformed URL'}.")
    links, maps = ([], [target]) if is_sitemap else ([target], [])
    return Finding("moved", f"It redirects to {target}.", links=links, sitemaps=maps)


def _page(response: Response, site: str) -> Finding:
    media, charset = media_type(response.headers.get("content-type", "text/html"))
    robots = {word.strip() for word in response.headers.get("x-robots-tag", "").lower().split(",")}
    links, canonical = [], None
    if media in HTML:
        page, pointers = read_page(_text(response, charset), response.url)
        robots |= pointers.robots
        base = urls.resolve(pointers.base, response.url) or response.url
        canonical = (
            _canonical(urls.resolve(pointers.canonical, base), response.url)
            if pointers.canonical
            else None
        )
        if not robots & {"nofollow", "none"}:
            links = urls.within(site, pointers.links, base)
    elif media in PLAIN:
        page = read_plain(_text(response, charset))
    else:
        return Finding("skipped", "It is not a web page. If it is a document, upload it.")
    if robots & {"noindex", "none"}:
        return Finding("skipped", "It asks not to be indexed.", links=links)
    if not page.text:
        return Finding("skipped", "It has no text without JavaScript.", links=links)
    return Finding("read", page=page, canonical=canonical, links=links)


def _text(response: Response, charset: str | None) -> TextIO:
    """As in a browser, a stray byte costs one character of a page whose charset is declared."""
    if charset:
        with suppress(LookupError):
            return io.TextIOWrapper(io.BytesIO(response.body), charset, errors="replace")
    return decode(response.body, encodings=None)


def _canonical(named: str | None, url: str) -> str | None:
    """Some templates name the home page as the original of every page."""
    return None if named and urlsplit(named).path == "/" != urlsplit(url).path else named


def _sitemap(response: Response, site: str) -> Finding:
    listed = sitemaps.read(response.body)
    return Finding(
        "read",
        links=urls.within(site, listed.pages[:MAX_LINKS], response.url),
        sitemaps=urls.within(site, listed.sitemaps[:MAX_SITEMAPS], response.url),
    )
