"""The tools that an OpenAPI 3 or Swagger 2 document offers."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from tether.imports import names
from tether.imports.arguments import Arguments
from tether.imports.document import Document, Json, Unsupported, is_true, mapping, sequence, text
from tether.imports.flatten import Flattener
from tether.imports.offer import UNUSABLE, Offer, no_match
from tether.imports.reader import broken
from tether.imports.security import Security
from tether.plumbing.addresses import check_url
from tether.plumbing.errors import Invalid, TooLarge
from tether.plumbing.settings import Settings
from tether.tools.rest import PLACEHOLDER
from tether.tools.tool import Tool

METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
MAX_DESCRIPTION = 1_000
MAX_OPERATIONS = 50_000
MAX_CPU_SECONDS = 20


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    item: Json  # What the path's operations share.
    body: Json

    @property
    def key(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def id(self) -> str:
        return text(self.body.get("operationId"), 500)

    @property
    def name(self) -> str:
        by_id = names.from_id(self.id, self.method, self.path)
        return by_id or names.from_path(self.method, self.path)

    @property
    def tags(self) -> list[str]:
        tags = [text(tag, 100) for tag in sequence(self.body.get("tags"))[:100]]
        return [*filter(None, tags)] or [names.domain_of(self.path)]

    @property
    def description(self) -> str:
        summary, detail = (
            text(self.body.get(key) or self.item.get(key), MAX_DESCRIPTION)
            for key in ("summary", "description")
        )
        lead = "" if not summary or detail.lower().startswith(summary.lower()) else summary
        parts = ["Deprecated." * is_true(self.body.get("deprecated")), lead, detail]
        if lead and detail and lead[-1] not in ".!?":
            parts[1] += "."
        return " ".join(filter(None, parts))[:MAX_DESCRIPTION] or self.key


def read_openapi(
    content: bytes,
    settings: Settings,
    *,
    base_url: str | None = None,
    tags: Sequence[str] = (),
    operations: Sequence[str] = (),
) -> Offer:
    """Takes seconds of CPU on a large document, so call it in a thread."""
    document = Document(content)
    title = text(mapping(document.root.get("info")).get("title"), 200)
    offer = Offer(title, _base_url(document, base_url, settings), operations=set())
    found = _operations(document, offer)
    offer.operations |= {operation.key for operation in found}
    offer.named = _matching("operation", operations, {o.key: [o.name, o.id, o.key] for o in found})
    tagged = _matching("tag", tags, {operation.key: operation.tags for operation in found})
    chosen = [
        o for o in found if o.key in offer.named or o.key in tagged or not (tags or operations)
    ]
    if len(chosen) > settings.max_tools:
        raise TooLarge(
            "too_many_tools",
            f"The document has {len(chosen):,} operations and a catalog holds at most "
            f"{settings.max_tools:,} tools. Choose some with `tag` or `operation`.",
        )
    security = Security(document)
    secrets = security.key_places
    offer.needs_credential = bool(security.schemes)
    offer.credentials = security.suggestions((operation.body for operation in chosen), offer.url)
    flattener = Flattener(document)
    taken: set[str] = set()
    deadline = time.thread_time() + MAX_CPU_SECONDS
    for operation in chosen:
        if time.thread_time() > deadline:
            raise TooLarge("too_large", "The document is too involved. Import fewer operations.")
        name = operation.name
        if name in taken:
            name = names.unique(names.from_path(operation.method, operation.path), taken)
        taken.add(name)
        own_server = not base_url and (_server(operation.body) or _server(operation.item))
        server = own_server if own_server and "://" in own_server else offer.url
        try:
            arguments = Arguments(document, flattener, _requested(operation.path))
            arguments.read(operation.item, operation.body, secrets)
            offer.add(operation.key, _tool(operation, name, server, arguments), settings)
            offer.notes[operation.key] = arguments.notes
        except UNUSABLE as error:
            offer.skip(operation.key, operation.id or None, error)
    if base_url and not urlsplit(offer.url).path and (prefix := _own_prefix(document)):
        offer.warnings.append(
            f"The document serves its paths under {prefix}, and `base_url` has no path. "
            f"If calls answer 404, import again with `base_url` ending in {prefix}."
        )
    return offer


def _tool(operation: Operation, name: str, server: str, arguments: Arguments) -> Tool:
    return Tool.model_validate(
        {
            "name": name,
            "domain": operation.tags[0],
            "description": operation.description,
            "parameters": arguments.parameters(),
            "url": server + arguments.path,
            "kind": "read" if operation.method == "GET" else "write",
            "rest": {
                "method": operation.method,
                "content_type": arguments.content_type,
                "places": arguments.places(),
                "optional_body": arguments.has_optional_body,
            },
        }
    )


def _operations(document: Document, offer: Offer) -> list[Operation]:
    found: list[Operation] = []
    for written, listed in mapping(document.root.get("paths")).items():
        path = text(written, 1_500)
        try:
            item = {} if path.startswith("x-") else document.resolved(listed)
        except Unsupported as error:
            offer.skip(path, None, error)
            continue
        found += (Operation(method, path, item, body) for method, body in _methods(item))
        if len(found) > MAX_OPERATIONS:
            raise broken(f"has over {MAX_OPERATIONS:,} operations. Split it")
    if not found:
        raise broken("has no operations under `paths`. Check that it is the whole file")
    if document.root.get("webhooks"):
        offer.warnings.append("The document's `webhooks` are calls that the API makes, not tools.")
    return found


def _methods(item: Json) -> Iterator[tuple[str, Json]]:
    return ((key.upper(), mapping(item[key])) for key in item if key.lower() in METHODS)


def _matching(kind: str, asked: Sequence[str], labels: dict[str, list[str]]) -> set[str]:
    """The operations with a label that was asked for, in any letter case."""
    by_label: dict[str, set[str]] = {}
    for key, listed in labels.items():
        for label in listed:
            by_label.setdefault(label.lower(), set()).add(key)
    for label in asked:
        if label.lower() not in by_label:
            raise no_match(kind, label, [listed[0] for listed in labels.values()])
    return {key for label in asked for key in by_label[label.lower()]}


def _requested(path: str) -> str:
    """Documents tell operations on one path apart with a #fragment or a ?query={template}."""
    path, _, query = re.sub(r"#.*|\{[?&].*", "", path).partition("?")
    fixed = "&".join(pair for pair in query.split("&") if "{" not in pair and "}" not in pair)
    return "/" + path.removeprefix("/") + (f"?{fixed}" if fixed else "")


def _base_url(document: Document, given: str | None, settings: Settings) -> str:
    url = (given or "").strip().rstrip("/") or _declared_server(document)
    if not given and ("://" not in url or "{" in url):
        raise Invalid(
            "base_url_required",
            "The document does not say where the API is. "
            f"Pass `base_url`, as in https://api.shop.example{_own_prefix(document)}.",
            field="base_url",
            base_path=_own_prefix(document),
        )
    try:
        check_url(url, allow_private=settings.allow_private_hosts)
    except Invalid as refusal:
        what = "`base_url`" if given else "The document's server will not do, so pass `base_url`"
        raise refusal.at("base_url", what) from None
    if re.search(r"[?#{}]", url):
        message = "`base_url` ends with its path: it holds no ?, # or braces."
        raise Invalid("invalid_url", message, field="base_url", kind="malformed")
    return url


def _declared_server(document: Document) -> str:
    if not document.is_swagger:
        return _server(document.root)
    schemes = sequence(document.root.get("schemes"))
    scheme = "http" if "http" in schemes and "https" not in schemes else "https"
    host, path = (text(document.root.get(key)).strip("/") for key in ("host", "basePath"))
    origin = host if not host or "://" in host else f"{scheme}://{host}"
    return f"{origin}/{path}".rstrip("/")


def _server(holder: Json) -> str:
    """The first that is a whole URL, or else the first."""
    urls = [_filled(mapping(server)) for server in sequence(holder.get("servers"))[:20]]
    return min(urls, key=lambda url: "://" not in url or "{" in url, default="")


def _filled(server: Json) -> str:
    variables = mapping(server.get("variables"))
    url = PLACEHOLDER.sub(
        lambda name: text(mapping(variables.get(name[1])).get("default", name[0])),
        text(server.get("url")),
    )
    return re.sub("^//", "https://", url).rstrip("/")


def _own_prefix(document: Document) -> str:
    return re.sub(r"^([^/]*//)?[^/]*", "", _declared_server(document))
