"""What the shop tells Tether about itself: its tools, and the words its customers use."""

from typing import Any

ORDER_ID = {"type": "string", "pattern": "^[0-9]{4}$", "description": "The order number."}
ONE_ORDER = {"type": "object", "properties": {"order_id": ORDER_ID}, "required": ["order_id"]}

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
    },
    {
        "name": "list_my_orders",
        "domain": "history",
        "description": "List all of the customer's recent orders and purchases.",
        "kind": "read",
        "audience": ["customer"],
        "direct": ["orders"],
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
    },
    {
        "name": "refund_order",
        "domain": "refunds",
        "description": "Refund an order, up to 30 days after it was delivered.",
        "parameters": ONE_ORDER,
        "kind": "write",
        "audience": ["customer", "staff"],
        "approval": "staff",
        "idempotent": True,
        "direct": ["order_id", "status", "refunded"],
    },
    {
        "name": "get_sales_report",
        "domain": "reports",
        "description": "Report sales and revenue, by customer.",
        "kind": "read",
        "audience": ["staff"],
        "direct": ["revenue", "customers"],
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
