"""The widget's files. Every page view asks for them, so they are minified, gzipped and cached."""

import gzip
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import minify  # type: ignore[import-untyped]
from fastapi import APIRouter, Request, Response

from tether.plumbing.errors import NotFound

STATIC = Path(__file__).parent.parent / "static"
LOADER = "widget/loader.js"
STYLES = "widget/styles.css"  # Every sheet in one, which compresses better.
LIBRARIES = ("vendor/eventsource-parser/index.js", "vendor/htm/htm.mjs", "vendor/preact/preact.mjs")
INDENTATION = re.compile(r"^ +", re.MULTILINE)  # A minifier has to leave it inside templates.

BRIEFLY = "public, max-age=300"
FOR_EVER = "public, max-age=31536000, immutable"


@dataclass(frozen=True)
class File:
    media_type: str
    plain: bytes
    gzipped: bytes

    @classmethod
    def of(cls, name: str, content: bytes) -> Self:
        return cls(_media_type(name), content, gzip.compress(content))

    def response(self, request: Request, caching: str) -> Response:
        headers = {
            "Cache-Control": caching,
            "Cross-Origin-Resource-Policy": "cross-origin",
            "Vary": "Accept-Encoding",
            "X-Content-Type-Options": "nosniff",
        }
        if "gzip" in request.headers.get("accept-encoding", ""):
            headers["Content-Encoding"] = "gzip"
            return Response(self.gzipped, headers=headers, media_type=self.media_type)
        return Response(self.plain, headers=headers, media_type=self.media_type)


def _media_type(name: str) -> str:
    return "text/css" if name.endswith(".css") else "text/javascript"


def _lean(path: Path) -> bytes:
    source = INDENTATION.sub("", path.read_text(encoding="utf-8"))
    minified: str = minify.string(_media_type(path.name), source)
    return minified.encode()


def _read() -> tuple[str, dict[str, File]]:
    """The release, which is a digest of the files, and the files by their paths."""
    contents = {
        path.relative_to(STATIC).as_posix(): _lean(path)
        for path in sorted(STATIC.glob("widget/**/*.js"))
    }
    contents[STYLES] = b"".join(map(_lean, sorted(STATIC.glob("widget/**/*.css"))))
    contents |= {name: _lean(STATIC / name) for name in LIBRARIES}
    release = hashlib.sha256(b"".join(contents.values())).hexdigest()[:12]
    contents[LOADER] = contents[LOADER].replace(b"{release}", release.encode())
    return release, {name: File.of(name, content) for name, content in contents.items()}


RELEASE, FILES = _read()

router = APIRouter(include_in_schema=False)


@router.get("/widget.js")
async def loader(request: Request) -> Response:
    return FILES[LOADER].response(request, BRIEFLY)


@router.get("/widget/{release}/{name:path}")
async def part(release: str, name: str, request: Request) -> Response:
    """Around an upgrade, a loader may ask for another release. It gets this one, uncached."""
    if name not in FILES:
        raise NotFound("not_found", "The widget has no such file. A page loads /widget.js.")
    return FILES[name].response(request, FOR_EVER if release == RELEASE else "no-store")
