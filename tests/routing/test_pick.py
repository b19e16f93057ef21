"""The demo shop's catalog, as it is used with no model."""

from functools import partial

import pytest

from demo.catalog import PACK, TOOLS
from tether.direct.arguments import read_arguments
from tether.language.detection import detect

PICKS = {
    "get_order_status": [
        "where is my order 1042",
        "sad aris chemi shekveta 1042",
        "სად არის ჩემი შეკვეთა 1042",
        "где мой заказ 1042",
        "hi\nwhere is my order\n1042",
        "was order 1042 cancelled?",
        "status of 1042",
        "мой заказ до сих пор не пришёл",
        "не доставили мой заказ",
    ],
    "cancel_order": [
        "cancel my order 1042",
        "gaauqme chemi shekveta 1042",
        "მინდა 1042 შეკვეთის გაუქმება",
        "отмените мой заказ 1042",
        "can you cancle order 1042?",
        "please cancel order 1042, I don't need it",
    ],
    "refund_order": [
        "I want a refund for order 1041",
        "tanxa damibrunet, shekveta 1041",
        "მინდა თანხის დაბრუნება შეკვეთაზე 1041",
        "хочу возврат за заказ 1041",
        "I want to return order 1041",
    ],
    "list_my_orders": [
        "list my orders",
        "machvene chemi shekvetebi",
        "მაჩვენე ჩემი შეკვეთები",
        "покажи мои заказы",
    ],
    "search_products": [
        "do you have a kettle",
        "chaidani gaqvt?",
        "ჩაიდანი გაქვთ?",
        "у вас есть чайник?",
        "do you have a toaster",
    ],
    None: [
        "what is your returns policy?",
        "dabrunebis pirobebi ra aris",
        "როგორია დაბრუნების წესები",
        "какие условия возврата?",
        "refunds",
        "can I get a refund?",
        "is there a fee to cancel order 1042",
        "сколько идет возврат заказа 1041",
        "how do I cancel order 1042",
        "don't cancel my order 1042",
        "не отменяйте заказ 1042",
        "ar gaauqmot shekveta 1042",
        "I might cancel order 1042",
        "cancel order 1042\nno wait",
        "cancel my subscription",
        "cancel the refund for order 1041",
        "my kettle is broken",
        "sales report",
    ],
}


@pytest.fixture(scope="module")
def shop(conversation):
    eligible = {tool["name"] for tool in TOOLS if "customer" in tool["audience"]}
    return conversation(TOOLS, PACK["lexicon"], eligible)


@pytest.mark.parametrize(("tool", "text"), [(tool, t) for tool in PICKS for t in PICKS[tool]])
def test_pick(shop, tool, text):
    routed = shop(text)
    assert (routed.intent, routed.pick) == ("question", tool)


@pytest.mark.parametrize(
    ("first", "then", "tool"),
    [
        ("where is my order", "1042", "get_order_status"),
        ("sad aris chemi shekveta", "1042", "get_order_status"),
        ("სად არის ჩემი შეკვეთა", "1042", "get_order_status"),
        ("где мой заказ", "1042", "get_order_status"),
        ("I have a problem with my order", "1042", "get_order_status"),
        ("у меня проблема с заказом", "номер 1042", "get_order_status"),
        ("how do I cancel an order", "1042", None),
        ("list my orders", "1042", "get_order_status"),
        ("list my orders", "order 1042", "get_order_status"),
        ("where is my order 1042", "cancel it", "cancel_order"),
        ("cancel my order", "1042", "cancel_order"),
        ("cancel my order", "the order number is 1042", "cancel_order"),
        ("cancel my order 1042", "sorry, I meant 1043", "cancel_order"),
        ("cancel my order 1042", "track 1043", "get_order_status"),
        *(
            ("cancel my order 1042", then, None)
            for then in ["wait", "hmm", "actually keep it", "not 1042", "I waited 3 days", "ok"]
        ),
    ],
)
def test_pick_in_a_conversation(shop, first, then, tool):
    assert shop(first, then).pick == tool


@pytest.mark.parametrize(
    ("then", "follows"),
    [
        *((t, True) for t in ["cancel it", "gaauqme", "отмените этот заказ", "I want a refund"]),
        *((t, False) for t in ["cancel my order", "отмени все", "მეორე გააუქმე", "cancel 1043"]),
    ],
)
def test_a_write_that_names_no_thing_is_for_the_one_just_shown(shop, then, follows):
    assert shop("where is order 1042", then).follow_up == follows


def test_a_write_does_not_take_the_id_of_another_kind_of_thing(conversation):
    by_id = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
    route = conversation(
        [
            {"name": "get_invoice", "domain": "invoices", "parameters": by_id},
            {"name": "cancel_order", "domain": "orders", "parameters": by_id, "kind": "write"},
        ]
    )
    routed = route("show invoice 77", "cancel it")
    assert (routed.pick, routed.follow_up) == ("cancel_order", False)


def test_the_runner_up_is_no_answer_when_the_winner_is_not_eligible(conversation):
    routed = conversation(TOOLS, eligible={"get_order_status"})("cancel my order 1042")
    assert (routed.pick, routed.tools) == (None, ["get_order_status"])


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("do you have a kettle", "kettle"),
        ("Hi, I'm looking for a hand grinder", "hand grinder"),
        ("how much does the French press cost?", "French press"),
        ("ჩაიდანი გაქვთ?", "ჩაიდანი"),
        ("ra girs chaidani", "chaidani"),
        ("сколько стоит чайник", "чайник"),
        ("what do you sell?", None),
    ],
)
def test_the_words_that_ask_for_a_search_are_not_searched_for(shop, text, query):
    tool = next(tool for tool in TOOLS if tool["name"] == shop(text).pick)
    known = partial(shop.router.knows, tool["name"], language=detect(text))
    assert read_arguments(tool["parameters"], [text], known=known).arguments.get("query") == query
