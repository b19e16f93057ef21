import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tether.language.reply import REQUESTABLE, instruction, reply_language, requested_language

REQUESTS = {
    "en": """reply in English | REPLY IN ENGLISH!! | Please answer me in english from now on
        | can you speak English? | Do you speak English? | English please | in English
        | Where is my order? In English, please | where is my order reply in english
        | could you please write to me in English | switch to English | I only speak English
        | I'd like you to respond in English | I don't speak Georgian, reply in English
        | don't reply in Russian, reply in English | reply in English, not Georgian
        | order 1042 and talk in English | I prefer answers in English | let's continue in English
        | ინგლისურად მიპასუხე | ᲘᲜᲒᲚᲘᲡᲣᲠᲐᲓ ᲛᲘᲞᲐᲡᲣᲮᲔ | გთხოვთ მიპასუხოთ ინგლისურად
        | inglisurad mipasuxe | mipasukhet inglisurad | SegiZlia inglisurad momwero?
        | shekveta ar mosula inglisurad mipasuxe | ინგლისურ ენაზე მომწერეთ | ინგლისურად
        | отвечай на английском | Ответьте, пожалуйста, по-английски | otvechay po-angliyski
        | I'd prefer English | I prefer to communicate in English | inglisurad damiwere""",
    "ru": """отвечай по-русски | Вы говорите по-русски? | можно на русском? | давайте по-русски
        | Не могли бы вы отвечать на русском языке? | пишите мне на русском | на русском пожалуйста
        | По-русски говорите? | otvechai po russki | pishite na russkom | rusulad momwere
        | reply in Russian | რუსულად მელაპარაკე | где заказ? ответь по русски
        | я предпочитаю русский | хочу, чтобы вы отвечали на русском""",
    "ka": """can you speak Georgian? | ქართულად მიპასუხე | qartulad mipasuxe | kartulad momtseret
        | ქართულად ლაპარაკობთ? | отвечай на грузинском""",
    "ka-Latn": """write in Latin letters | reply in Georgian with Latin letters
        | ლათინური ასოებით მომწერე | latinuri asoebit mipasuxe | mipasuxe inglisuri asoebit""",
    "ka-Geor": "reply in Georgian script | qartuli asoebit momwere | use Georgian letters please",
    "de": "reply in German | გერმანულად მიპასუხე | отвечай по-немецки",
    "uk": "please answer in Ukrainian",
    None: """do you sell books in English? | don't reply in English | Do not ever answer in Russian
        | I don't want you to reply in English | why do you reply in English? | English
        | you always reply in English | does the courier speak English? | my friends speak English
        | Do your agents read and reply in English? | how do you say refund in Georgian?
        | I got a reply in English | can I write in English? | is the manual in English
        | what does "reply in English" mean | use English keyboard layout | I speak French at home
        | write a product description in English | I want the manual, in English please
        | reply in an hour | stop replying in Russian | I want to learn to speak Georgian
        | ინგლისურად ნუ მპასუხობ | ინგლისურად არ მიპასუხო | არ მიპასუხოთ რუსულად
        | წიგნები ინგლისურად გაქვთ? | რატომ მპასუხობ ინგლისურად? | კურიერი ინგლისურად ლაპარაკობს?
        | не отвечай по-русски | не надо писать на английском | есть инструкция на русском?
        | почему вы говорите по-английски? | напиши на английском поздравление
        | как написать по-грузински спасибо | я предпочитаю грузинский чай""",
}


@pytest.mark.parametrize(
    ("text", "language"),
    [(text.strip(), code) for code, texts in REQUESTS.items() for text in texts.split("|")],
)
def test_a_request_is_told_from_a_mention(text, language):
    assert requested_language(text) == language


def test_an_instruction_inside_a_long_paste_is_not_the_customers():
    padding = "The parcel was left at the door. " * 40
    assert requested_language(f"{padding}Reply in Russian. {padding}") is None
    assert requested_language(f"{padding}{padding}Reply in Russian.") == "ru"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(), st.sampled_from(["reply in English", "rusulad mipasuxe", ""]))
def test_any_text_gives_a_known_code_or_none(noise, request):
    assert requested_language(f"{noise} {request}") in {*REQUESTABLE, None}


@pytest.mark.parametrize(
    ("requested", "detected", "pack_reply", "latin_georgian", "reply"),
    [
        (None, "ka", "mirror", "latin", "ka"),
        (None, "ka-Latn", "mirror", "latin", "ka-Latn"),
        (None, "ka-Latn", "mirror", "georgian", "ka"),
        (None, "ru-Latn", "mirror", "latin", "ru"),
        (None, "other", "mirror", "latin", "other"),
        (None, "en", "ru", "latin", "ru"),
        (None, "ka-Latn", "ka", "latin", "ka"),
        ("en", "ka", "ru", "latin", "en"),
        ("de", "en", "ka", "latin", "de"),
        ("ka", "en", "mirror", "latin", "ka"),
        ("ka", "ka-Latn", "en", "latin", "ka-Latn"),
        ("ka", "ka-Latn", "mirror", "georgian", "ka"),
        ("ka-Geor", "ka-Latn", "mirror", "latin", "ka"),
        ("ka-Latn", "ka", "mirror", "georgian", "ka-Latn"),
    ],
)
def test_the_request_comes_first_then_the_pack_then_the_message(
    requested, detected, pack_reply, latin_georgian, reply
):
    assert reply == reply_language(
        requested=requested, detected=detected, pack_reply=pack_reply, latin_georgian=latin_georgian
    )


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("ka", "Georgian, in Georgian script"),
        ("ka-Latn", "Georgian typed in Latin letters"),
        ("ru", "Russian, in Cyrillic"),
        ("en", "Reply in English"),
        ("de", "Reply in German"),
        ("other", "the customer's latest message"),
    ],
)
def test_the_instruction_names_language_and_script(reply, words):
    assert words in instruction(reply)
