"""What the shop tells Tether about itself: its tools, and the words its customers use."""

from typing import Any

from demo.labels import each, labels
from demo.store import RETURN_DAYS

ORDER_ID = {"type": "string", "pattern": "^[0-9]{4}$", "description": "The order number."}
ONE_ORDER = {"type": "object", "properties": {"order_id": ORDER_ID}, "required": ["order_id"]}
THE_ORDER = {"tool": "get_order_status", "arguments": {"order_id": "arguments.order_id"}}
OWN_WORD_GEL = 100  # A day. A customer's larger refunds wait for staff.

# `direct` names the fields to show when Tether answers without a model.
TOOLS: list[dict[str, Any]] = [
    {
        "name": "get_order_status",
        "domain": "orders",
        "description": "Track one order: where it is, its status and when it arrives.",
        "parameters": ONE_ORDER,
        "kind": "read",
        "audience": ["customer", "staff"],
        "direct": ["order_id", "status", "eta", "items", "total"],
        "guard": "result.customer_id == owner.id",
        "labels": labels("Track an order", "შეკვეთის სტატუსი", "Статус заказа"),
    },
    {
        "name": "list_my_orders",
        "domain": "history",
        "description": "List all of the customer's recent orders and purchases.",
        "kind": "read",
        "audience": ["customer"],
        "direct": ["orders"],
        "labels": labels("My orders", "ჩემი შეკვეთები", "Мои заказы"),
    },
    {
        "name": "search_products",
        "domain": "products",
        "description": "Search the products that the shop sells, with their price and stock.",
        "parameters": {
            "type": "object",
            "properties": {
                "query": {"type": "string", "description": "What to look for. Omit it for all."}
            },
        },
        "kind": "read",
        "audience": ["visitor", "customer", "staff"],
        "direct": ["products"],
        "labels": labels("Products and prices", "პროდუქცია და ფასები", "Товары и цены"),
    },
    {
        "name": "cancel_order",
        "domain": "cancellations",
        "description": "Cancel an order that is still processing.",
        "parameters": ONE_ORDER,
        "kind": "write",
        "audience": ["customer", "staff"],
        "approval": "owner",
        "idempotent": True,
        "direct": ["order_id", "status"],
        "lookup": THE_ORDER,
        "rules": [
            {
                "when": "facts.status != 'processing'",
                "then": "deny",
                "message": each(
                    "This order is no longer being prepared, so it cannot be cancelled.",
                    "ეს შეკვეთა აღარ მუშავდება, ამიტომ ვეღარ გაუქმდება.",
                    "Этот заказ уже не собирается, поэтому отменить его нельзя.",
                ),
            }
        ],
        "summary": each(
            "Cancel all of order {arguments.order_id}: {facts.items}",
            "შეკვეთა {arguments.order_id}-ის მთლიანად გაუქმება: {facts.items}",
            "Отменить весь заказ {arguments.order_id}: {facts.items}",
        ),
        "labels": labels("Cancel a whole order", "მთელი შეკვეთის გაუქმება", "Отменить весь заказ"),
    },
    {
        "name": "refund_order",
        "domain": "refunds",
        "description": "Refund an order, up to 30 days after it was delivered.",
        "parameters": ONE_ORDER,
        "kind": "write",
        "audience": ["customer", "staff"],
        "approval": "owner",
        "idempotent": True,
        "direct": ["order_id", "status", "refunded"],
        "lookup": THE_ORDER,
        "rules": [
            {
                "when": "facts.status != 'delivered'"
                f" || facts.delivered_on < now - duration('{RETURN_DAYS + 1}d')",
                "then": "deny",
                "message": each(
                    f"An order can be refunded once, within {RETURN_DAYS} days after its delivery.",
                    f"თანხა ბრუნდება ერთხელ, შეკვეთის ჩაბარებიდან {RETURN_DAYS} დღის განმავლობაში.",
                    f"Деньги возвращаются один раз, в течение {RETURN_DAYS} дней после доставки.",
                ),
            },
            {"when": f"facts.total > {OWN_WORD_GEL}", "then": "staff"},
        ],
        "allowances": [{"sum": "facts.total", "seconds": 86_400, "at_most": OWN_WORD_GEL}],
        "summary": each(
            "Refund {facts.total} for order {arguments.order_id}: {facts.items}",
            "{facts.total}-ის დაბრუნება, შეკვეთა {arguments.order_id}: {facts.items}",
            "Вернуть {facts.total} за заказ {arguments.order_id}: {facts.items}",
        ),
        "labels": labels(
            "Refund a whole order", "მთელი შეკვეთის ანაზღაურება", "Вернуть деньги за заказ"
        ),
    },
    {
        "name": "get_sales_report",
        "domain": "reports",
        "description": "Report sales and revenue, by customer.",
        "kind": "read",
        "audience": ["staff"],
        "direct": ["revenue", "customers"],
        "labels": labels("Sales report", "გაყიდვების ანგარიში", "Отчёт о продажах"),
    },
]

# Tether reads the English above by itself. The pack adds other languages and the shop's goods.
_WORDS = {
    "orders": "parcel package შეკვეთა ამანათი სტატუსი заказ посылка статус",
    "history": "history შეკვეთები ისტორია история покупки",
    "products": "kettle grinder mug coffee beans tea press პროდუქტი ფასი ჩაიდანი საფქვავი "
    "ჭიქა ყავა ჩაი товар цена чайник кофемолка кружка кофе чай",
    "cancellations": "გაუქმება გააუქმე გააუქმეთ გავაუქმო отмена отменить отмени отмените",
    "refunds": "reimburse დაბრუნება დამიბრუნეთ ანაზღაურება возврат вернуть верните",
    "reports": "გაყიდვები შემოსავალი продажи выручка",
}
PACK = {
    "lexicon": {domain: words.split() for domain, words in _WORDS.items()},
    "prompts": {"tone": "Friendly and brief."},
}


def tools_at(shop_url: str) -> list[dict[str, Any]]:
    return [tool | {"url": f"{shop_url}/tether/{tool['name']}"} for tool in TOOLS]
