import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.peers.mail import CUSTOMER, letter
from tether.channels.email.reading import read

SHOP = "help@shop.example"
EARLIER = {"Message-ID": "<1@shop.example>"}


def heard(mail):
    return read(bytes(mail), SHOP, "1:1")


@pytest.mark.parametrize(
    "history",
    [
        f"On Tue, 29 Dec 2026 at 11:00, Shop <{SHOP}> wrote:\n\n> Shall I?\n>\n> > Earlier",
        f"On Tue, Dec 29, 2026 at 11:00 AM Demo Shop <\n{SHOP}> wrote:\n> Shall I?",
        f"вт, 29 дек. 2026 г. в 11:00, <{SHOP}>:\n> Shall I?",
        f"სამ, 29 დეკ. 2026, 11:00-ზე <{SHOP}>-მა დაწერა:\n\n> Shall I?",
        f"________________________________\nFrom: {SHOP}\nSent: Tuesday\nTo: Nino\n\nShall I?",
        f"От: {SHOP}\nОтправлено: 29 декабря\n\nShall I?",
        "-----Original Message-----\nShall I?",
        "Sent from my iPhone\n\n> On 29 Dec 2026, at 11:00, Shop wrote:\n> Shall I?",
        "-- \nNino\n+995 555 12 34 56",
    ],
)
def test_a_reply_is_read_without_its_history(history):
    assert heard(letter(f"Order 1042,\nplease.\n\n{history}", reply_to=EARLIER)).text == (
        "Order 1042,\nplease."
    )


def test_answers_between_quotes_are_all_kept():
    text = "> Which order?\nThis one:\n\n> Which card?\nThe Visa.\nFrom: Tbilisi"
    assert heard(letter(text, reply_to=EARLIER)).text == "This one:\nThe Visa.\nFrom: Tbilisi"


def test_a_first_mail_keeps_its_subject_and_what_it_forwards():
    text = "Is this right?\n\nFrom: Shop\nDate: Monday\n\n> Total: 45 GEL"
    assert heard(letter(text, "Fwd: შეკვეთა 1042", reply_to=EARLIER)).text == (
        f"Fwd: შეკვეთა 1042\n\n{text}"
    )


def test_a_mail_in_html_alone_and_an_old_charset_is_read():
    mail = letter("", reply_to=EARLIER)
    html = (
        "<style>p {}</style><div>Где <b>заказ</b>?<br>1 &lt; 2</div>"
        f"<div>29.12.2026, 11:00, {SHOP}:</div><blockquote><p>Shall I?</p></blockquote>"
    )
    mail.set_content(html, subtype="html", charset="koi8-r")
    assert heard(mail).text == "Где заказ?\n1 < 2"


@pytest.mark.parametrize(
    "marks",
    [
        {"Auto_Submitted": "auto-replied"},
        {"Precedence": "bulk"},
        {"List_Id": "<news.customer.example>"},
        {"X_Autoreply": "yes"},
        {"Return_Path": "<>"},
        {"subject": "Automatic reply: Question"},
        {"sender": "MAILER-DAEMON@customer.example"},
        {"sender": "no-reply@customer.example"},
        {"sender": SHOP.upper()},
        {"sender": "nobody"},
    ],
)
def test_a_robot_is_not_answered(marks):
    assert heard(letter("I am away.", **marks)) is None


def test_a_person_is_answered_at_their_from_address_alone():
    message = heard(letter("Hello", Auto_Submitted="no", Reply_To="other@elsewhere.example"))
    assert (message.chat.sender, message.name) == (CUSTOMER, "Nino")
    assert "elsewhere" not in str(message)


def test_anothers_message_id_cannot_pass_a_mail_off_as_a_repeat():
    first = letter("Hello")
    second = bytes(first).replace(CUSTOMER.encode(), b"other@customer.example")
    assert heard(first).id == heard(first).id != heard(second).id


def test_attachments_are_listed_and_a_signatures_logo_is_not():
    mail = letter("It came broken.")
    mail.add_related(b"logo", "image", "png", cid="<logo>")
    mail.add_attachment(b"pixels", "image", "jpeg", filename="ფოტო.jpg")
    mail.add_attachment("Receipt", filename="receipt.txt")
    assert [(file.kind, file.name) for file in heard(mail).files] == [
        ("photo", "ფოტო.jpg"),
        ("document", "receipt.txt"),
    ]


PIECES = [
    *(
        b"Subject: ",
        b"References: ",
        b"Content-Type: ",
        b"text/html; charset=",
        b"image/png; name=",
    ),
    *(b"=?utf-7?q?+2AA-?=", b"=?x?b?=?=", b"=?utf-8?q?=0D=0A=00?=", b"utf-7", b"+2AA-"),
    *(b"\r\n", b"\r\n\r\n", b"\xff", b"\0", b"<a@b>", b"<", "ა".encode()),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_a_damaged_mail_gives_text_that_can_be_stored(pieces):
    message = heard(f"From: {CUSTOMER}\r\n".encode() + b"".join(pieces))
    headers = [*message.chat.envelope.values(), *(file.name or "" for file in message.files)]
    assert b"\0" not in "".join([message.text, *headers]).encode()
    assert "\n" not in "".join(headers)
