"""The shop's own data and rules. It knows nothing of Tether, and starts afresh on each run."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Literal

RETURN_DAYS = 30
DEMO_CUSTOMER = "customer-7"
CUSTOMERS = {DEMO_CUSTOMER: "Customer 7", "customer-12": "Customer 12"}

Status = Literal["processing", "shipped", "delivered", "cancelled", "refunded"]


class Declined(Exception):
    """The shop's rules do not allow it. The text is written for the customer."""


class NoSuchOrder(Declined):
    pass


@dataclass(frozen=True)
class Product:
    name: str
    price: Decimal
    stock: int
    keywords: str  # Beginnings of words, so that Georgian and Russian endings match too.


KETTLE = Product(
    "Gooseneck kettle",
    Decimal(129),
    14,
    "kettle ჩაიდან ჩაიდნ чайник chaidan chaidn chainik chaynik",
)
GRINDER = Product(
    "Hand grinder", Decimal(185), 3, "grinder საფქვავ кофемолк sapkvav safqvav kofemolk"
)
MUG = Product("Clay mug", Decimal(32), 40, "mug cup ჭიქ ფინჯან кружк чашк chik chiq kruzhk")
BEANS = Product("Coffee beans, 500 g", Decimal(45), 62, "coffee bean ყავ кофе yav qav kav kofe")
TEA = Product("Black tea, 200 g", Decimal(18), 25, "tea ჩაი чай чая chai chay")
PRESS = Product("French press", Decimal(74), 0, "pres პრეს пресс")
PRODUCTS = (KETTLE, GRINDER, MUG, BEANS, TEA, PRESS)


@dataclass
class Order:
    id: str
    customer_id: str
    status: Status
    products: list[Product]
    delivery: date  # Expected, or past once the order is delivered.

    @property
    def total(self) -> Decimal:
        return sum((product.price for product in self.products), Decimal(0))


class Store:
    def __init__(self) -> None:
        today, day = _today(), timedelta(days=1)
        orders = [
            Order("1017", DEMO_CUSTOMER, "delivered", [PRESS], today - 70 * day),
            Order("1038", DEMO_CUSTOMER, "delivered", [GRINDER], today - 6 * day),
            Order("1040", DEMO_CUSTOMER, "delivered", [MUG, TEA], today - 3 * day),
            Order("1042", DEMO_CUSTOMER, "shipped", [KETTLE, BEANS], today + 2 * day),
            Order("1043", DEMO_CUSTOMER, "processing", [MUG], today + 4 * day),
            Order("1044", DEMO_CUSTOMER, "processing", [BEANS, TEA], today + 5 * day),
            Order("1051", "customer-12", "processing", [GRINDER, BEANS], today + 4 * day),
        ]
        self.orders = {order.id: order for order in orders}

    def orders_of(self, customer_id: str) -> list[Order]:
        return [o for o in reversed(self.orders.values()) if o.customer_id == customer_id]

    def cancel(self, order: Order) -> None:
        if order.status not in ("processing", "cancelled"):
            raise Declined(f"Order {order.id} is {order.status}, so it cannot be cancelled.")
        order.status = "cancelled"

    def refund(self, order: Order) -> None:
        if order.status != "delivered":
            raise Declined(f"Order {order.id} is {order.status}, so it cannot be refunded.")
        if (_today() - order.delivery).days > RETURN_DAYS:
            raise Declined(f"Order {order.id} was delivered more than {RETURN_DAYS} days ago.")
        order.status = "refunded"


def search(query: str) -> list[Product]:
    words = re.findall(r"\w+", query.lower())
    return [
        product
        for product in PRODUCTS
        if not words or any(word.startswith(tuple(product.keywords.split())) for word in words)
    ]


def _today() -> date:
    return datetime.now(UTC).date()
