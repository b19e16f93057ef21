import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tether.memory.preference_patterns import extract, is_bare

STATED = {
    ("reply_language", "en"): "Reply in English | inglisurad mipasuxe",
    ("preferred_units", "lbs"): """I prefer lbs | please use pounds from now on | always use lbs
        | show weights in pounds | I prefer weights in lbs | use lbs instead of kg
        | my preferred unit is lbs | I prefer pounds over kilograms | წონა ფუნტებში მაჩვენე
        | показывай вес в фунтах | pokazyvay ves v funtah | I prefer my weights in lbs
        | remember that I prefer lbs""",
    ("preferred_units", "kg"): "Use kg | კილოგრამები მირჩევნია | я предпочитаю килограммы",
    ("preferred_units", "metric"): "I prefer the metric system | используй метрическую систему",
    ("preferred_currency", "USD"): """show prices in USD | I prefer dollars
        | ფასები დოლარში მაჩვენე | fasebi dolarshi machvene | указывайте цены в долларах""",
    ("response_style", "concise"): """be concise | Keep it short. | keep your answers brief please
        | I prefer short answers | answer briefly | short answers only | მოკლედ მიპასუხე
        | mokled mipasuxe | отвечай кратко | otvechay korotko | пишите покороче
        | მოკლედ მომწერე ხოლმე""",
    ("response_style", "detailed"): """I prefer detailed answers | always answer in detail
        | დეტალურად მიპასუხეთ | отвечайте подробно""",
    ("response_tone", "casual"): "be more casual | შენობით მომმართე | обращайся ко мне на ты",
    ("preferred_name", "Nino"): "Call me Nino | you can call me Nino | Nino damidzaxe",
    ("preferred_name", "dato"): "call me dato | dato damidzaxe",
    ("preferred_name", "ნინო"): "დამიძახე ნინო",
    ("preferred_name", "Саша"): "Зовите меня Саша",
    ("default_scope", "9"): """my default scope is 9 | use warehouse 9 by default
        | set my default store to #9 | ჩემი ძირითადი ფილიალია 9 | мой склад по умолчанию — 9""",
}
UNSTATED = """I want 5 lbs of coffee | how much is that in pounds? | do you use kg? | in dollars?
    | can I use dollars? | don't use lbs | I prefer the blue one | I prefer short sleeves
    | the cable is too short | will the delay be long | it should be short | call me back
    | call me tomorrow | Call me Monday | CALL ME QUICK | call me at 5 | call me a taxi
    | don't call me Nino | my name is wrong on the invoice | my name is misspelled | shorter please
    | what is my default store? | my default store is closed | show the price in dollars of item 7
    | 2 კილოგრამი მინდა | რა მქვია? | не отвечай кратко | сколько это в долларах?
    | как меня зовут"""


@pytest.mark.parametrize(
    ("text", "preference"),
    [(text.strip(), stated) for stated, texts in STATED.items() for text in texts.split("|")],
)
def test_a_common_phrasing_is_found_and_is_bare(text, preference):
    [found] = extract(text)
    assert (found.key, found.value) == preference
    assert found.confidence >= 0.7
    assert is_bare(text)


@pytest.mark.parametrize("text", [text.strip() for text in UNSTATED.split("|")])
def test_a_mention_is_no_preference(text):
    assert extract(text) == []
    assert not is_bare(text)


def test_one_message_states_several_and_the_later_of_two_holds():
    found = extract("Use kg. Actually, use lbs and be brief.\nReply in Russian")
    assert {each.key: each.value for each in found} == {
        "preferred_units": "lbs",
        "response_style": "concise",
        "reply_language": "ru",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Hello! Could you please reply in English? Thanks 🙏",
        "Sorry, I don't speak Georgian. English please",
        "გამარჯობა, თუ შეიძლება ინგლისურად მიპასუხეთ",
        "Здравствуйте, я не понимаю по-грузински, отвечайте по-русски, пожалуйста",
        "use lbs and keep it short",
    ],
)
def test_courtesy_leaves_a_message_bare(text):
    assert is_bare(text)


@pytest.mark.parametrize(
    "text",
    [
        "Reply in English. Where is my order?",
        "be brief: 1042",
        "inglisurad mipasuxe, sad aris chemi shekveta",
        "I prefer lbs. How heavy is the tent?",
        "My name is Nino",
        "My name is Nino Beridze",
        "Меня зовут Саша",
        "მე ნინო მქვია",
    ],
)
def test_what_may_need_an_answer_is_not_bare(text):
    assert extract(text)
    assert not is_bare(text)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(["call me ", "my default scope is ", "İ use ", ""]), st.text(max_size=300))
def test_values_are_one_short_word_whatever_is_typed(opening, text):
    for found in extract(opening + text):
        assert len(found.value) <= 40
        assert found.value.split() == [found.value]
