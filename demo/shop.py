"""The shop's web application: its page, its customer's token, and the tools."""

import time
from html import escape

import jwt
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from demo.account import SHOP_NAME, Account
from demo.store import CUSTOMERS, DEMO_CUSTOMER, Declined, NoSuchOrder, Store
from demo.tools import tool_routes

TOKEN_SECONDS = 3600


def create_app(account: Account) -> FastAPI:
    store = Store()
    app = FastAPI(title=SHOP_NAME, openapi_url=None)
    app.include_router(tool_routes(store, account.signing_secret))

    @app.exception_handler(Declined)
    async def decline(request: Request, error: Declined) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 404 if isinstance(error, NoSuchOrder) else 409)

    @app.get("/token")
    async def token(response: Response) -> dict[str, str]:
        """Tells Tether who is signed in. A real shop reads the customer from its own session."""
        response.headers["cache-control"] = "no-store"
        claims = {"sub": DEMO_CUSTOMER, "exp": int(time.time()) + TOKEN_SECONDS}
        return {"token": jwt.encode(claims, account.signing_secret, algorithm="HS256")}

    @app.get("/", response_class=HTMLResponse)
    async def page() -> str:
        orders = "".join(
            f"<li>Order {escape(order.id)}: {order.status}</li>"
            for order in store.orders_of(DEMO_CUSTOMER)
        )
        return (
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{SHOP_NAME}</title>'
            f"<main><h1>{SHOP_NAME}</h1><p>Signed in as {CUSTOMERS[DEMO_CUSTOMER]}.</p>"
            f"<ul>{orders}</ul></main></html>"
        )

    return app
