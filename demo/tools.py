"""The endpoints that Tether calls. This is all that a host has to write.

1. Verify the signature, over the raw body.
2. Take the person's identity from `owner`, never from `arguments`, which a model wrote.
3. Answer a repeated Idempotency-Key with the first result.
"""

from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, HTTPException, Request
from pydantic import BaseModel
from standardwebhooks import Webhook, WebhookVerificationError

from demo.store import CUSTOMERS, NoSuchOrder, Order, Store, search

Result = dict[str, Any]


class Owner(BaseModel):
    kind: Literal["visitor", "customer", "staff"]
    id: str | None = None


class Call(BaseModel):
    arguments: dict[str, Any]
    owner: Owner


def tool_routes(store: Store, signing_secret: str) -> APIRouter:
    webhook = Webhook(signing_secret)
    # A real shop keeps these in its database, written in the same transaction as the change.
    results: dict[str, Result] = {}

    async def verify(request: Request) -> None:
        try:
            webhook.verify(await request.body(), dict(request.headers), json_parse=False)
        except WebhookVerificationError:
            raise HTTPException(401, "The signature is missing, wrong or too old.") from None

    def once(key: str, write: Callable[[], Result]) -> Result:
        if key not in results:
            results[key] = write()
        return results[key]

    def owned_order(call: Call) -> Order:
        order = store.orders.get(str(call.arguments.get("order_id")))
        if order and (
            call.owner.kind == "staff" or call.owner == Owner(kind="customer", id=order.customer_id)
        ):
            return order
        # Someone else's order looks like one that does not exist.
        raise NoSuchOrder("There is no such order on this account.")

    router = APIRouter(prefix="/tether", dependencies=[Depends(verify)])

    @router.post("/get_order_status")
    async def get_order_status(call: Call) -> Result:
        order = owned_order(call)
        items = [product.name for product in order.products]
        result = _summary(order) | {"customer_id": order.customer_id, "items": items}
        if order.status in ("processing", "shipped"):
            result["eta"] = order.delivery
        elif order.status == "delivered":
            result["delivered_on"] = order.delivery
        return result

    @router.post("/list_my_orders")
    async def list_my_orders(call: Call) -> Result:
        _require(call, "customer")
        return {"orders": [_summary(order) for order in store.orders_of(call.owner.id or "")]}

    @router.post("/search_products")
    async def search_products(call: Call) -> Result:
        found = search(str(call.arguments.get("query", "")))
        return {
            "products": [
                {"name": p.name, "price": _money(p.price), "stock": p.stock} for p in found
            ]
        }

    @router.post("/cancel_order")
    async def cancel_order(call: Call, idempotency_key: Annotated[str, Header()]) -> Result:
        order = owned_order(call)

        def cancel() -> Result:
            store.cancel(order)
            return _summary(order)

        return once(idempotency_key, cancel)

    @router.post("/refund_order")
    async def refund_order(call: Call, idempotency_key: Annotated[str, Header()]) -> Result:
        order = owned_order(call)

        def refund() -> Result:
            store.refund(order)
            return _summary(order) | {"refunded": _money(order.total)}

        return once(idempotency_key, refund)

    @router.post("/get_sales_report")
    async def get_sales_report(call: Call) -> Result:
        _require(call, "staff")
        spent = dict.fromkeys(CUSTOMERS, Decimal(0))
        for order in store.orders.values():
            if order.status not in ("cancelled", "refunded"):
                spent[order.customer_id] += order.total
        return {
            "revenue": _money(sum(spent.values(), Decimal(0))),
            "customers": [{"name": CUSTOMERS[c], "spent": _money(s)} for c, s in spent.items()],
        }

    return router


def _require(call: Call, kind: str) -> None:
    if call.owner.kind != kind:
        raise HTTPException(403, f"Only a {kind} account may do this.")


def _summary(order: Order) -> Result:
    return {"order_id": order.id, "status": order.status, "total": _money(order.total)}


def _money(amount: Decimal) -> str:
    return f"{amount:.2f} GEL"
