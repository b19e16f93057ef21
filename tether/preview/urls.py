"""Which addresses belong to a site, and one spelling for each."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit

import httpx2

from tether.plumbing.addresses import parse_url

MAX_URL_LENGTH = 2_000
TRACKING = re.compile(r"(utm_\w+|[fy]b?clid|gclid|msclkid|_ga|phpsessid|jsessionid)=", re.I)
NOT_A_PAGE = re.compile(
    r"\.(avif|bmp|css|dmg|exe|gif|ico|jpe?g|js|mov|mp[34]|png|rar|svg|tiff?|ttf|web[mp]|woff2?|zip)$",
    re.IGNORECASE,
)


def site_of(url: str) -> str:
    """The same over http and https, with `www.` and without."""
    return httpx2.URL(url).netloc.decode().removeprefix("www.")


def normal(url: str) -> str:
    """Without its fragment and tracking parameters. Raises ValueError."""
    parsed = parse_url(str(parse_url(url)))  # After `HTTP:`, one pass keeps the default port.
    path, _, query = parsed.raw_path.decode().partition("?")
    query = "&".join(pair for pair in query.split("&") if pair and not TRACKING.match(pair))
    target = re.sub("%[0-9a-f]{2}", lambda code: code[0].upper(), path, flags=re.IGNORECASE)
    return f"{parsed.scheme}://{parsed.netloc.decode()}{target}{'?' if query else ''}{query}"


def without_last_slash(path: str) -> str:
    """`/help` for `/help/`, with its query. The root stays `/`."""
    return re.sub(r"^(/[^?]*[^/?])/+(\?|$)", r"\1\2", path)


def other_spelling(url: str) -> str:
    """With a slash at its path's end if it has none, and the reverse. The root has no other."""
    address, mark, query = url.partition("?")
    other = address.rstrip("/") if address.endswith("/") else f"{address}/"
    return normal(f"{other}{mark}{query}")


def resolve(link: str, base: str) -> str | None:
    """None for what is malformed, too long, or not on the web, as `mailto:` is."""
    try:
        url = normal(urljoin(base, link.strip()))
    except ValueError:
        return None
    return url if len(url) <= MAX_URL_LENGTH else None


def within(site: str, links: Iterable[str], base: str) -> list[str]:
    """The site's pages among the links, each once."""
    urls = dict.fromkeys(resolve(link, base) for link in dict.fromkeys(links))
    return [u for u in urls if u and site_of(u) == site and not NOT_A_PAGE.search(urlsplit(u).path)]
