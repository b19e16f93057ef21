import pytest

from tether.language.detection import detect
from tether.routing.router import Router
from tether.tools.tool import Tool

# Written in English alone, as `name: domain: description`. Reads come first.
READS = """
get_order: orders: Look up an order and where it is.
search_products: products: Search the products on sale, with price and stock.
get_invoice: billing: Fetch an invoice.
get_balance: wallet: The balance of the customer's account.
list_bookings: bookings: List the customer's bookings.
get_subscription: subscriptions: The customer's current subscription.
"""
WRITES = """
cancel_order: orders: Cancel an order.
request_refund: refunds: Refund a purchase.
pay_invoice: payments: Make a payment by card.
book_table: bookings: Reserve a table.
reset_password: security: Reset a forgotten password.
open_ticket: support: Open a support ticket for a problem or complaint.
"""


class Conversation:
    """Routes messages one after another, as a turn does."""

    def __init__(self, tools, lexicon=None, eligible=None):
        tools = [Tool(**{"url": "http://127.0.0.1/", "kind": "read"} | tool) for tool in tools]
        self.router = Router(tools, lexicon or {})
        self.eligible = {tool.name for tool in tools} if eligible is None else eligible

    def __call__(self, *texts, **options):
        previous = language = None
        for text in texts:
            language = detect(text) or language
            route = self.router.route(
                text,
                language=language,
                eligible=self.eligible,
                previous=previous,
                limit=20,
                **options,
            )
            if route.intent in ("question", "navigation"):
                previous = route.model_copy(update={"matches": {}})
        return route


@pytest.fixture(scope="session")
def conversation():
    return Conversation


@pytest.fixture(scope="session")
def catalog():
    return [
        dict(zip(("name", "domain", "description"), line.split(": "), strict=True), kind=kind)
        for kind, lines in (("read", READS), ("write", WRITES))
        for line in lines.strip().splitlines()
    ]


@pytest.fixture(scope="session")
def route(catalog):
    return Conversation(catalog)
