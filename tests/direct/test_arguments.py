import pytest
from hypothesis import given
from hypothesis import strategies as st

from tether.direct.arguments import Reading, read_arguments
from tether.tools.schemas import problems

TEXT, INTEGER, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
FOUR_DIGITS = {"type": "string", "pattern": "^[0-9]{4}$"}
ASKING = {"cancel", "order", "refund", "want", "search", "find", "book", "table", "hi"}


def takes(optional=None, **required):
    return {"type": "object", "properties": required | (optional or {}), "required": [*required]}


def read(schema, *texts):
    """The texts come in the order in which they were written."""
    return read_arguments(schema, texts[::-1], known=lambda word: word.lower() in ASKING)


@pytest.mark.parametrize("declared", [FOUR_DIGITS, TEXT, {"type": "string", "pattern": r"^\w+$"}])
@pytest.mark.parametrize(
    "text",
    [
        "where is my order 1042?",
        "WHERE IS MY ORDER 1042",
        "1042",
        "#1042.",
        "заказ №1042",
        "has 1042 shipped",
        "1042-ის სტატუსი",
        "1042 შეკვეთა სად არის",
        "sad aris chemi shekveta 1042",
        "hi\nwhere is my order\n1042",
        "order 1042, I repeat, 1042",
        "order 1042 from 3 days ago",
        "I paid 1200 lari for order 1042",
        "order 1042, placed on 2026-03-05",
        "заказ-1042",
        "Order no. 1042",
        'order "1042"',
        "შეკვეთა 1042 დღეს მოვა?",
        "my 2 mugs in order 1042",
    ],
)
def test_an_identifier_is_read_as_people_write_it(declared, text):
    assert read(takes(order_id=declared), text) == Reading({"order_id": "1042"}, [])


@pytest.mark.parametrize("declared", [FOUR_DIGITS, TEXT, INTEGER])
@pytest.mark.parametrize(
    "text",
    [
        "cancel my order",
        "cancel order 1042 or 1043",
        "cancel orders 1042, 1043",
        "cancel order 1042, not 1043",
        "not 1042",
        "not order 1042",
        "cancel my order 2 days old",
        "cancel 2 orders",
        "cancel the order for $1200",
        "отмените заказ за 1200 лари",
        "cancel the order of 5 March 2026",
        "cancel my order, call +995 555 12 34 56",
        "cancel " + " ".join(map(str, range(1000, 1100))),
    ],
)
def test_doubt_means_missing(declared, text):
    assert read(takes(order_id=declared), text) == Reading({}, ["order_id"])


@pytest.mark.parametrize(
    ("declared", "text", "expected"),
    [
        (INTEGER, "order 7", 7),
        (INTEGER, "7", 7),
        (INTEGER, "order 007", None),
        (INTEGER, "order 10.5", None),
        (TEXT, "order 007", "007"),
        (TEXT, "order AB-77/x", "AB-77/x"),
        (FOUR_DIGITS, "order 10423", None),
        (FOUR_DIGITS, "order A-1042", None),
        ({"type": "string", "pattern": r"^ORD-\d+$"}, "where is ord-55?", "ORD-55"),
        ({"type": "string", "pattern": "^[A-Z]{6}$"}, "please cancel QXZRTP", "QXZRTP"),
        ({"type": "string", "pattern": "^[A-Z]{6}$"}, "please cancel flight", None),
        ({"anyOf": [INTEGER, {"type": "null"}]}, "order 12", 12),
        ({"type": "array"}, "order 12", None),
        (True, "order 12", None),
    ],
)
def test_an_identifier_takes_the_schemas_type_and_pattern(declared, text, expected):
    assert read(takes(order_id=declared), text).arguments.get("order_id") == expected


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        ("email", "it is nino.b+shop@example.com.", "nino.b+shop@example.com"),
        ("email", "a@example.com or b@example.com", None),
        ("uri", "see https://example.com/a?b=1, please", "https://example.com/a?b=1"),
        ("uuid", "id 123e4567-e89b-12d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174000"),
        ("date", "on 2027-03-05", "2027-03-05"),
        ("date", "on 05.03.2027", "2027-03-05"),
        ("date", "on 25/03/2027", "2027-03-25"),
        ("date", "on 03/25/2027", "2027-03-25"),
        ("date", "on March 5th, 2027", "2027-03-05"),
        ("date", "на 5 марта 2027", "2027-03-05"),
        ("date", "5 მარტს 2027", "2027-03-05"),
        ("date", "on 03/05/2027", None),
        ("date", "on 31.02.2027", None),
        ("date", "on 5 March", None),
        ("date", "tomorrow", None),
    ],
)
def test_formats(format, text, expected):
    assert read(takes(it=TEXT | {"format": format}), text).arguments.get("it") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("refund 12.50", 12.5),
        ("refund 12,50 лари", 12.5),
        ("refund $20", 20),
        ("refund 20₾", 20),
        ("refund 1,000", None),
        ("refund 1 000", None),
        ("refund 20%", None),
        ("refund -5", None),
        ("refund 5000", None),
    ],
)
def test_numbers(text, expected):
    schema = takes(amount=NUMBER | {"minimum": 0, "maximum": 2000})
    assert read(schema, text).arguments.get("amount") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a Large one", "large"),
        ("make it extra large", "extra_large"),
        ("small or large?", None),
        ("not small", None),
        ("put it on", None),
        ("on", "on"),
    ],
)
def test_choices(text, expected):
    schema = takes(size={"$ref": "#/$defs/size"})
    schema["$defs"] = {"size": {"enum": ["small", "large", "extra_large", "on"]}}
    assert read(schema, text).arguments.get("size") == expected


@pytest.mark.parametrize(
    ("schema", "text", "expected"),
    [
        (
            takes(order_id=TEXT, amount=NUMBER),
            "refund 150 for order 1041",
            Reading({"order_id": "1041", "amount": 150}, []),
        ),
        (
            takes(order_id=TEXT, amount=NUMBER),
            "верните 150 за заказ 1041",
            Reading({"order_id": "1041", "amount": 150}, []),
        ),
        (takes(order_id=TEXT, amount=NUMBER), "150 1041", Reading({}, ["order_id", "amount"])),
        (
            takes(from_account_id=TEXT, to_account_id=TEXT),
            "move it to 222 from 111",
            Reading({"from_account_id": "111", "to_account_id": "222"}, []),
        ),
        (
            takes(guests=INTEGER, nights=INTEGER, date=TEXT | {"format": "date"}),
            "3 nights for 2 guests from 2027-01-09",
            Reading({"guests": 2, "nights": 3, "date": "2027-01-09"}, []),
        ),
        (
            takes({"amount": NUMBER}, order_id=FOUR_DIGITS),
            "refund order 1041, $20 or $30",
            Reading({"order_id": "1041"}, ["amount"]),
        ),
        (
            takes(booking=TEXT, email=TEXT, address=TEXT),
            "booking BK-20931, a@example.com, address 120 Rustaveli Avenue",
            Reading({"booking": "BK-20931", "email": "a@example.com"}, ["address"]),
        ),
        (takes({"limit": INTEGER}), "my orders of 2025", Reading({}, [])),
        (takes({"limit": INTEGER}), "my orders, limit 5", Reading({"limit": 5}, [])),
        (
            takes(order_id=TEXT, reason=TEXT),
            'refund order 1041, "it came broken"',
            Reading({"order_id": "1041", "reason": "it came broken"}, []),
        ),
        (
            takes(order_id=TEXT, reason=TEXT),
            "refund order 1041 today",
            Reading({"order_id": "1041"}, ["reason"]),
        ),
        (
            takes(phone=TEXT | {"pattern": r"^\+\d+$"}, kind={"const": "sms"}),
            "it is +995 555 12-34-56",
            Reading({"phone": "+995555123456", "kind": "sms"}, []),
        ),
        (
            takes({"a_id": TEXT, "b_id": TEXT}) | {"minProperties": 1},
            "find it",
            Reading({}, ["a_id", "b_id"]),
        ),
    ],
)
def test_several_parameters(schema, text, expected):
    assert read(schema, text) == expected


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["find a steel kettle, please"], "steel kettle"),
        (["find iPhone 15"], "iPhone 15"),
        (['find "The Order of Time" today'], "The Order of Time"),
        (["find a kettle", "and a mug?"], "mug"),
        (["find a kettle", "find it again"], "kettle"),
        (["find something"], None),
    ],
)
def test_a_search_string_is_what_does_not_ask_for_the_tool(texts, expected):
    assert read(takes(query=TEXT), *texts).arguments.get("query") == expected


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["cancel my order", "1042"], "1042"),
        (["order 1042", "cancel it"], "1042"),
        (["order 1042", "sorry, 1043"], "1043"),
        (["order 1042", "1043 or 1044"], None),
        (["order 1042", "cancel order 10433"], None),
        (["order 1042", "cancel 43"], None),
        (["order 1042", "cancel my other order"], None),
    ],
)
def test_a_later_message_corrects_an_earlier_one(texts, expected):
    assert read(takes(order_id=FOUR_DIGITS), *texts).arguments.get("order_id") == expected


def test_a_reply_fills_what_was_missing():
    schema = takes(order_id=TEXT, amount=NUMBER, name=TEXT)
    expected = {"order_id": "1041", "amount": 150, "name": "Nino Beridze"}
    assert read(schema, "refund order 1041", "150", "Nino Beridze") == Reading(expected, [])


def test_a_reply_may_hold_a_number():
    reading = read(takes(order_id=TEXT, address=TEXT), "order 1041", "12 Rustaveli Avenue")
    assert reading == Reading({"order_id": "1041", "address": "12 Rustaveli Avenue"}, [])


@pytest.mark.parametrize("pattern", [r"^(\d+)+x$", r"^(\d|\d\d)+(?=x)", r"^(\d*)*\1x$"])
def test_a_pattern_that_backtracks_without_end_elsewhere_ends(pattern):
    schema = takes(code={"type": "string", "pattern": pattern})
    assert read(schema, "code " + "1" * 15_000) == Reading({}, ["code"])


PIECES = st.sampled_from(
    [
        "order",
        "1042",
        "#7",
        "$",
        "-",
        ".",
        ",",
        '"',
        " ",
        "\n",
        "May",
        "٣",
        "²",
        "@",
        "a.b",
        "large",
    ]
)


@given(st.lists(st.lists(PIECES | st.text(max_size=4)).map("".join), max_size=3))
def test_what_is_read_fits_the_schema_and_the_rest_is_missing(texts):
    optional = {"day": TEXT | {"format": "date"}, "size": {"enum": ["large", 2]}, "query": TEXT}
    schema = takes(optional, order_id=FOUR_DIGITS, amount=NUMBER, note=TEXT)
    reading = read(schema, *texts)
    assert not problems(schema | {"required": []}, reading.arguments)
    assert set(schema["required"]) <= reading.arguments.keys() ^ set(reading.missing)
