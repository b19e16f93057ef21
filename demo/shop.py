"""The shop's web application: its page, its customer's token, and the tools."""

import time
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import jwt
from fastapi import Cookie, FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from demo import storefront
from demo.account import SHOP_NAME, Account
from demo.store import DEMO_CUSTOMER, Declined, NoSuchOrder, Store
from demo.tools import tool_routes
from demo.words import Language

STATIC = Path(__file__).parent / "static"
TOKEN_SECONDS = 600  # The widget asks for another when this one expires.

# There are no passwords here: whoever has not signed out is the demo customer.
SIGNED_OUT = "demo_signed_out"
SignedOut = Annotated[bool, Cookie(alias=SIGNED_OUT)]


def create_app(account: Account, tether_url: str) -> FastAPI:
    store = Store()
    app = FastAPI(title=SHOP_NAME, openapi_url=None)
    app.include_router(tool_routes(store, account.signing_secret))
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.exception_handler(Declined)
    async def decline(request: Request, error: Declined) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 404 if isinstance(error, NoSuchOrder) else 409)

    @app.get("/token")
    async def token(response: Response, is_signed_out: SignedOut = False) -> dict[str, str | None]:
        """Tells Tether who is signed in. A real shop reads the customer from its own session."""
        response.headers["cache-control"] = "no-store"
        if is_signed_out:
            return {"token": None}
        claims = {"sub": DEMO_CUSTOMER, "exp": int(time.time()) + TOKEN_SECONDS}
        return {"token": jwt.encode(claims, account.signing_secret, algorithm="HS256")}

    @app.post("/sign-in")
    async def sign_in(language: Language = "en") -> Response:
        response = RedirectResponse(f"/?language={language}", 303)
        response.delete_cookie(SIGNED_OUT)
        return response

    @app.post("/sign-out")
    async def sign_out(language: Language = "en") -> Response:
        response = RedirectResponse(f"/?language={language}", 303)
        response.set_cookie(SIGNED_OUT, "1", httponly=True)
        return response

    @app.get("/")
    async def page(language: Language = "en", is_signed_out: SignedOut = False) -> Response:
        orders = None if is_signed_out else store.orders_of(DEMO_CUSTOMER)
        html = storefront.page(language, orders, tether_url, account.publishable_key)
        headers = {"content-security-policy": _policy(tether_url), "cache-control": "no-store"}
        return HTMLResponse(html, headers=headers)

    return app


def _policy(tether_url: str) -> str:
    """All that the widget needs of a page's policy is Tether as a script and a connection."""
    tether = "{0.scheme}://{0.netloc}".format(urlsplit(tether_url))
    return f"default-src 'self'; script-src 'self' {tether}; connect-src 'self' {tether}"
