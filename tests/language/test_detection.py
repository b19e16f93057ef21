import pytest
from hypothesis import given
from hypothesis import strategies as st

from tether.language.detection import NAMED, detect
from tether.language.notice import Notice

# Model-labelled.
MESSAGES = {
    "ka": """სად არის ჩემი შეკვეთა? | ᲡᲐᲓ ᲐᲠᲘᲡ ᲩᲔᲛᲘ ᲨᲔᲙᲕᲔᲗᲐ | კი | iPhone 15 Pro Max გაქვთ?
        | The North Face ქურთუკი | order number მინდა | MacBook-ზე | hello, სად არის შეკვეთა""",
    "ka-Latn": """sad aris chemi shekveta 1042 | SAD ARIS CHEMI SHEKVETA | gamarjobaaaa | javSani
        | sheqveta | Sekveta | madloba 🙏 | ra ghirs? | refund minda | chemi order sad aris
        | Nike Air Force 1 gaqvt? | baratit gadaxda sheidzleba? | Gamarjoba Nino""",
    "ru": """Где мой заказ? | ГДЕ МОЙ ЗАКАЗ | да | спс | привееет | промокод не работает
        | iPhone 15 Pro Max есть? | а в Батуми?""",
    "ru-Latn": """gde moy zakaz | GDE MOI ZAKAZ | Spasibo | 4to s zakazom | mojno kartoy?
        | iPhone 15 est v nalichii?""",
    "en": """Where is my order? | WHERE IS MY IPHONE | refund | order 1042 | wheres my ordr
        | do you have khachapuri | I live on Chavchavadze avenue | what does შეკვეთა mean?
        | I am sad | Thanks Nino""",
    "other": """¿Dónde está mi pedido? | wo ist meine Bestellung | siparisim nerede | merci
        | sifarişim haradadır | buyurtmam qayerda | barev dzez | Де моє замовлення? | скiльки
        | Къде е поръчката ми? | Բարև | 你好 | مرحبا""",
    None: """ | 1042 | ok | ок | 👍 | ORD-1042 | nino@example.com | https://shop.example/where/is/it
        | +995 555 12 34 56 | Samsung Galaxy S24 | Nike Air Force 1 | Nino Beridze | John Smith
        | 12 Rustaveli Ave | XL | 42 GEL | da""",
}
CASES = [(text.strip(), code) for code, texts in MESSAGES.items() for text in texts.split("|")]


@pytest.mark.parametrize(("text", "language"), CASES)
def test_chat_is_read_as_people_type_it(text, language):
    assert detect(text) == language


@given(st.sampled_from(CASES), st.sampled_from(["🙂", "!!!", "#58213", "a@b.ge", "\r\n", "\u200b"]))
def test_what_is_not_a_word_changes_nothing(case, noise):
    text, language = case
    assert detect(f"{noise} {text} {noise}") == language


@given(st.text())
def test_any_text_gives_a_known_answer(text):
    assert detect(text) in {*NAMED, "other", None}


def test_a_paste_does_not_outvote_the_words_around_it():
    ends = "Здравствуйте, у меня не проходит оплата, вот что пишет сайт. " * 5
    assert detect(f"{ends}{'The card was declined by the bank. ' * 300}{ends}") == "ru"


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("ka", "შეკვეთა {ა}"),
        ("ka-Latn", "shekveta {ა}"),
        ("ru", "Заказ {ა}"),
        ("en", "Order {ა}"),
        ("de", "Order {ა}"),
    ],
)
def test_a_notice_falls_back_to_english_and_leaves_its_fields_alone(language, said):
    notice = Notice(en="Order {id}", ka="შეკვეთა {id}", ru="Заказ {id}")
    assert notice.say(language, id="{ა}") == said
