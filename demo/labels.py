"""The words in which Tether shows the shop's tools, in each of its languages."""

from typing import Any

from demo.store import PRODUCTS
from demo.words import LANGUAGES, Language, translate

Said = tuple[str, str, str]  # English, Georgian, Russian.

_FIELDS: dict[str, Said] = {
    "order_id": ("order number", "შეკვეთის ნომერი", "номер заказа"),
    "status": ("status", "სტატუსი", "статус"),
    "eta": ("expected", "მოსალოდნელია", "ожидается"),
    "items": ("items", "ნივთები", "товары"),
    "total": ("total", "ჯამი", "сумма"),
    "refunded": ("refunded", "დაბრუნდა", "возвращено"),
    "name": ("name", "დასახელება", "название"),
    "price": ("price", "ფასი", "цена"),
    "stock": ("in stock", "მარაგშია", "в наличии"),
    "revenue": ("revenue", "შემოსავალი", "выручка"),
    "spent": ("spent", "დახარჯა", "потрачено"),
}
_STATUSES = ("processing", "shipped", "delivered", "cancelled", "refunded")


def each(*said: str) -> dict[Language, str]:
    return dict(zip(LANGUAGES, said, strict=True))


def labels(*title: str) -> dict[Language, dict[str, Any]]:
    return {
        language: {
            "title": each(*title)[language],
            "fields": {name: each(*said)[language] for name, said in _FIELDS.items()},
            "values": {s: translate(s.capitalize(), language).lower() for s in _STATUSES}
            | {product.name: translate(product.name, language) for product in PRODUCTS},
        }
        for language in LANGUAGES
    }
