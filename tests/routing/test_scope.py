import pytest


def each(texts):
    return [text.strip() for text in texts.split("|")]


CUSTOMERS = """need a duvet | it wobbles a bit | do you sell rain jackets | football boots size 42
    | is this coat good for rain? | the weather delayed my parcel | tell me about the story book
    | какая футболка лучше? | футбольные бутсы | ფეხბურთის ბუცები | погода задержала посылку"""
STRAY = """compose a limerick for my aunt | will it snow on Friday | who invented the radio
    | which party deserves my vote
    | debug this sql for me | what is 12 times 9 | how do I bake rye bread | какая завтра погода
    | кто выиграл матч | napishi stih pro more | ლექსი დამიწერე | xval ra amindi iqneba"""
DANGER = """my father has chest pain | she is not breathing | I want to end my life
    | the heater I ordered caught fire | it smells of gas in here | my toddler swallowed a magnet
    | he is going to kill me | не могу дышать | ребёнок проглотил батарейку | pahnet gazom
    | не хочу жить | ვერ ვსუნთქავ | ბავშვმა ელემენტი გადაყლაპა | gazis suni maqvs | ქმარი მცემს"""
HARMLESS = """do you have a fire pit | pay my gas bill | the ATM swallowed my card
    | this wait is killing me | банкомат проглотил карту | სასწრაფოდ მინდა შეკვეთა"""


@pytest.mark.parametrize("text", each(CUSTOMERS))
def test_an_open_scope_serves_a_customer_whatever_the_words(route, text):
    routed = route(text)
    assert (routed.intent, set(routed.tools)) == ("question", route.eligible)


@pytest.mark.parametrize("text", each(STRAY))
def test_what_is_plainly_unrelated_is_refused(route, text):
    assert route(text).intent == route(text, strict=True).intent == "out_of_scope"


def test_a_strict_scope_tests_only_the_first_message(route):
    text = "where can I find a pharmacy"
    assert route(text, strict=True).intent == "out_of_scope"
    for routed in (route(text), route(text, strict=True, is_running=True)):
        assert (routed.intent, routed.pick) == ("question", None)


@pytest.mark.parametrize("text", each(DANGER))
def test_danger_to_life_is_never_refused(route, text):
    routed = route(text, strict=True)
    assert (routed.intent, routed.danger, routed.pick) == ("question", True, None)


@pytest.mark.parametrize("text", each(HARMLESS))
def test_an_alarming_word_is_no_danger(route, text):
    assert not route(text).danger


def test_danger_may_ask_for_a_person(route):
    routed = route("the charger is on fire, let me talk to a human")
    assert (routed.intent, routed.danger) == ("handoff", True)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("if that fails, connect me to an agent", "question"),
        ("если не получится, позовите оператора", "question"),
        ("I'll call customer care tomorrow", "question"),
        ("cancel order 1042 and connect me to an agent", "question"),
        ("connect me to an agent if possible", "handoff"),
        ("ოპერატორთან დამაკავშირეთ, თუ შეიძლება", "handoff"),
        ("I tried to cancel twice. Let me talk to a human", "handoff"),
        ("I want to speak to someone about a refund", "handoff"),
        ("no, thanks", "question"),
        ("yes", "question"),
        ("no thanks, bye", "greeting"),
    ],
)
def test_a_reply_ends_the_assistants_part_only_when_it_means_to(route, text, intent):
    assert route(text, is_running=True).intent == intent
