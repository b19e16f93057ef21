"""The dashboard's files. All that it knows, it learns from the API."""

import base64
import hashlib
import re
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.staticfiles import StaticFiles

STATIC = Path(__file__).parent.parent / "static"
PAGE = (STATIC / "dashboard/index.html").read_text(encoding="utf-8")

# An import map has to be inline, so the policy admits this one by its hash.
[IMPORT_MAP] = re.findall(r'<script type="importmap">(.*?)</script>', PAGE, re.DOTALL)
IMPORT_MAP_HASH = base64.b64encode(hashlib.sha256(IMPORT_MAP.encode()).digest()).decode()

HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self' 'sha256-{IMPORT_MAP_HASH}'; style-src 'self';"
        " img-src 'self'; media-src 'self'; connect-src 'self'; base-uri 'none';"
        " form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script';"
        " trusted-types 'none'"
    ),
    "Cache-Control": "no-cache",  # Revalidated, so that an upgrade never mixes two releases.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

own_files = StaticFiles(directory=STATIC / "dashboard")
vendor_files = StaticFiles(directory=STATIC / "vendor")

router = APIRouter(prefix="/dashboard", include_in_schema=False)


@router.get("")
async def page() -> Response:
    return HTMLResponse(PAGE, headers=HEADERS)


@router.get("/")
async def page_with_a_slash() -> Response:
    """The page's links are relative, so that it also works under a proxy's prefix."""
    return RedirectResponse("../dashboard")


@router.get("/vendor/{path:path}")
async def vendor_file(path: str, request: Request) -> Response:
    return await _served(vendor_files, path, request)


@router.get("/{path:path}")
async def own_file(path: str, request: Request) -> Response:
    return await _served(own_files, path, request)


async def _served(files: StaticFiles, path: str, request: Request) -> Response:
    response = await files.get_response(path, request.scope)
    response.headers.update(HEADERS)
    return response
