"""The page with an approval's button, which a link in a mail opens."""

import base64
import hashlib
import re
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from fastapi import APIRouter, BackgroundTasks, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from api.context import Shared, Temporal
from tether.channels.email import approval
from workflows.chat import wake

REFRESH_SECONDS = 2
PAGE = Template((Path(__file__).parent.parent / "static/decide.html").read_text(encoding="utf-8"))
[STYLE] = re.findall(r"<style>(.*?)</style>", PAGE.template, re.DOTALL)
STYLE_HASH = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()

HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; style-src 'sha256-{STYLE_HASH}'; img-src data:; base-uri 'none';"
        " form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

router = APIRouter(prefix="/decide", include_in_schema=False)


@router.get("/{data}")
async def show(data: str, request: Request, services: Shared) -> Response:
    if (page := await approval.page(services.db, data)) is None:
        language = request.headers.get("accept-language", "")[:2]
        page = approval.no_page(language if language in ("ka", "ru") else "en")
        return HTMLResponse(_html(page), 404, HEADERS)
    refresh = {"Refresh": str(REFRESH_SECONDS)} if page.is_changing else {}
    return HTMLResponse(_html(page), headers=HEADERS | refresh)


@router.post("/{data}")
async def press(
    data: str, services: Shared, temporal: Temporal, later: BackgroundTasks
) -> Response:
    for chat in await approval.press(services.db, data):
        later.add_task(wake, temporal, services.settings, chat)
    return RedirectResponse(f"./{quote(data, safe='')}", 303)


def _html(page: approval.Page) -> str:
    details = "".join(f"<dt>{escape(d.label)}</dt><dd>{escape(d.value)}</dd>" for d in page.details)
    tone = "declining" if page.is_declining else "confirming"
    button = f'<button class="{tone}">{escape(page.button or "")}</button>'
    return PAGE.substitute(
        language=page.language if page.language in ("ka", "ka-Latn", "ru") else "en",
        business=escape(page.business),
        heading=escape(page.heading),
        details=details and f"<dl>{details}</dl>",
        text=escape(page.text),
        button=f'<form method="post">{button}</form>' if page.button else "",
    )
