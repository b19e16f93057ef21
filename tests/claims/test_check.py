import pytest
from hypothesis import given
from hypothesis import strategies as st

from tether.claims import identifiers, links
from tether.claims.check import Unknown, check

GIVEN = """
{"id":"ORD-1042","code":"QX7P2M","card":"card_884102","total":45.5,"items":[12,33.5],"fee_cents":799,
 "track":"https:\\/\\/post.example\\/t\\/AB12?lang=en","page":"https://shop.example/help/returns"}
Write to care@shop.example or call +995 32 212 3456. Members get 10% off.
"""


def unknown_in(answer):
    return check(answer, lambda: GIVEN)


@pytest.mark.parametrize(
    "answer",
    [
        "Order 1042 (ord-1042, #1042) has the code **QX7P2M** and was paid by card 884102.",
        "შეკვეთა 1042-ის ნომერი; shekveta 1042-is; заказ №1042.",
        "[Track it](https://post.example/t/AB12?lang=en), or see https://shop.example/help/.",
        "See www.shop.example/help/returns, <mailto:care@shop.example> or tel:+995322123456.",
        "It comes on 2027-03-05 at 10:30AM, the 21st, in 3-5 days or 48hrs. It is 160x200, 15kg.",
        "In 2027 we sold 1,250 mp3 players with a 30-day trial.",
        "That is $45.50: 12 GEL and 33,50 ₾. Two would be €91, and with the discount 40.95 лари.",
        "The fee is $7.99, so you get back $37.51.",
    ],
)
def test_what_was_given_or_follows_from_it_passes(answer):
    assert unknown_in(answer) == Unknown()


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Your order 1043 has shipped.", Unknown(ids=["1043"])),
        ("Ваш заказ 104 отправлен.", Unknown(ids=["104"])),
        ("შეკვეთის ნომერია #7781", Unknown(ids=["7781"])),
        ("Your booking is ZKWPQA, on flight TB731.", Unknown(ids=["ZKWPQA", "TB731"])),
        ("Quote 99887766 at the desk.", Unknown(ids=["99887766"])),
        ("See https://shop.example/help/ret.", Unknown(links=["https://shop.example/help/ret"])),
        ("See https://shop.example.net", Unknown(links=["https://shop.example.net"])),
        ("Write to boss@shop.example!", Unknown(links=["boss@shop.example"])),
        ("It costs 1,234.56 GEL.", Unknown(sums=["1,234.56"])),
    ],
)
def test_what_was_invented_is_named(answer, expected):
    assert unknown_in(answer) == expected


def test_a_removed_link_leaves_its_label_and_the_other_links():
    answer = (
        'See [the form](https://x.example/f "Form"), https://x.example/f. Or https://x.example/f2'
    )

    assert (
        links.remove(answer, ["https://x.example/f"]) == "See the form, …. Or https://x.example/f2"
    )


TEXT = st.lists(
    st.sampled_from(
        [*"#$₾.,:-_ \n()[]@%", "order", "https://", "a.b", "GEL", "1042", "7", "AB", "ж"]
    )
    | st.text(max_size=4)
).map("".join)


@given(TEXT)
def test_a_text_bears_out_its_own_links_and_ids(text):
    unknown = check(text, lambda: text)

    assert identifiers.unknown(identifiers.find(text), text) == []
    assert set(unknown.links) <= set(links.find(text))
