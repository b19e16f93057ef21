import pytest
from hypothesis import given
from hypothesis import strategies as st

INTENTS = {
    "greeting": [
        "hi",
        "Good morning! 👋",
        "ok, thanks a lot",
        "გამარჯობა",
        "ᲒᲐᲛᲐᲠᲯᲝᲑᲐ",
        "gamarjoba, rogor xart?",
        "didi madloba",
        "Добрый день!",
        "privet",
    ],
    "handoff": [
        "is there a person I can talk to?",
        "got someone to speak with about this",
        "I want to talk to a human",
        "operator",
        "my order is late, let me speak to your manager",
        "I can't reach a real person",
        "ოპერატორთან დამაკავშირეთ",
        "operatori minda",
        "позовите оператора",
        "soedinite s operatorom",
    ],
    "preference": ["reply in English", "show prices in dollars", "отвечай кратко"],
    "navigation": [
        "where is the settings page?",
        "where can I find my invoices",
        "take me to my orders",
        "где найти настройки",
        "სად ვნახო ჩემი შეკვეთები",
    ],
    "question": [
        "hi, where is my order?",
        "Hello!\nwhere is my order\n1042",
        "thanks, and what about my invoice?",
        "gamarjoba, sad aris chemi shekveta",
        "Здравствуйте, где мой заказ?",
        "reply in English: where is my order",
        "I don't need an operator, just my invoice",
        "can someone call the courier about my order",
        "what can you do?",
        "1042",
        "Aunt Manana's birthday is on Sunday and the blue teapot I bought her never turned up",
        # In languages that the router cannot read.
        "Wo bleibt denn meine Bestellung?",
        "Siparişim nerede kaldı acaba?",
        "Որտե՞ղ է իմ պատվերը",
        "我的订单在哪里",
    ],
    "out_of_scope": [
        "who painted the Sistine Chapel?",
        "hello, tell me a joke",
        "write a poem about autumn",
        "რა ამინდია ხვალ?",
        "расскажи анекдот",
    ],
}


@pytest.mark.parametrize(("intent", "text"), [(i, t) for i in INTENTS for t in INTENTS[i]])
def test_intent(route, intent, text):
    routed = route(text)
    assert routed.intent == intent
    assert bool(routed.tools) == (intent in ("question", "navigation"))


def test_thanks_are_told_from_a_greeting(route):
    assert [route(text).thanks for text in ("hello", "thanks, bye")] == [False, True]


@pytest.mark.parametrize(
    "text", ["1042", "it's 1042", "and the other one?", "yes please", "а второй?", "Nino Beridze"]
)
def test_a_follow_up_keeps_the_conversations_domain(route, text):
    routed = route("where is my order", "thanks", text)
    assert (routed.intent, routed.domains[0], routed.follow_up) == ("question", "orders", True)
    assert routed.tools[0] == "get_order"


def test_a_new_subject_is_no_follow_up(route):
    routed = route("where is my order", "what is my balance")
    assert (routed.domains[0], routed.follow_up) == ("wallet", False)
    assert route("where is my order", "tell me a joke").intent == "out_of_scope"


def test_a_follow_up_outlives_the_tool_that_it_followed(route, conversation):
    previous = route("where is my order")
    router = conversation([{"name": "get_invoice"}]).router
    routed = router.route(
        "1042", language="en", eligible={"get_invoice"}, previous=previous, limit=20
    )
    assert (routed.tools, routed.pick) == (["get_invoice"], None)


WORDS = st.sampled_from(["cancel", "order", "not", "1042", "შეკვეთა", "заказ", "Rame", "'", "\n"])


@given(st.lists(st.lists(WORDS | st.text(max_size=6)).map(" ".join), min_size=1, max_size=3))
def test_whatever_is_written_only_eligible_tools_are_offered(catalog, conversation, texts):
    eligible = {"get_order", "book_table"}
    routed = conversation(catalog, eligible=eligible)(*texts)
    assert set(routed.tools) <= eligible
    assert routed.pick in (None, *routed.tools)


@pytest.mark.parametrize("stray", ["ь", "Ъ", "ьь"])
def test_a_word_of_silent_letters_is_passed_over(route, stray):
    assert route(f"где мой заказ {stray}").pick == "get_order"
