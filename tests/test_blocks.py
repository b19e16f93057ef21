from datetime import UTC, datetime
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from tether.blocks import (
    ActionBlock,
    Block,
    CodeBlock,
    LinkBlock,
    ListBlock,
    TableBlock,
    TextBlock,
    parse,
    render,
)

BLOCKS = TypeAdapter(list[Block])
seeded = settings(derandomize=True, deadline=None, max_examples=300)
MARKS = [
    *"*_`~[]()<>!#|-\\& \t\n\0\ud800",
    *("**", "```", "1. ", "3) ", "- ", "> ", "\n\n", "\r\n", "|-|-|", "&#0;", "&#xD800;", "word"),
    *("](https://a.example)", "](javascript:x)", "](tel:1)", "<https://a.example>", "<b>"),
]


@pytest.mark.parametrize(
    "answer",
    [
        "Order 1042 ships today.",
        "Set a_b_c to 2*3, or 2*3*4, or (1+2)*3*4, or 2**3 + 4**5, or 2 * 3 * 4.",
        "თქვენი შეკვეთა გზაშია.\nЗаказ в пути.",
        "Use List<String> if a < b & c > d, from C:\\Users\\shop.",
        "See https://shop.example/a_b_c?x=1&copy=2 [1].",
        "<script>alert(1)</script>",
        "42.",
        "2026. That is the year.",
    ],
)
def test_a_plain_paragraph_comes_back_unchanged(answer):
    assert parse(answer) == [TextBlock(text=answer)]
    assert render(parse(answer)) == answer


def test_every_kind_of_markdown_becomes_plain_blocks():
    blocks = parse(
        "# Your *order*\r\n\r\n"
        "> **1042**-ის `status` is ~~late~~ on [the **page**](https://shop.example/1042).\n\n"
        "- kettle\n  - steel\n- mug\n\n"
        "---\n\n"
        "| Item | Price |\n|---|--:|\n| *Mug*<br>red | 32 |\n| Tea |\n\n"
        '```json title\n{"a": "*b*"}\n```'
    )
    assert blocks == [
        TextBlock(text="Your order", heading=True),
        TextBlock(text="1042-ის status is late on the page."),
        LinkBlock(url="https://shop.example/1042", text="the page"),
        ListBlock(items=["kettle", "steel", "mug"]),
        TableBlock(columns=["Item", "Price"], rows=[["Mug red", "32"], ["Tea", ""]]),
        CodeBlock(code='{"a": "*b*"}', language="json"),
    ]
    assert render(blocks[2:]) == (
        "the page: https://shop.example/1042\n\n- kettle\n- steel\n- mug\n\n"
        'Item | Price\nMug red | 32\nTea | \n\n{"a": "*b*"}'
    )


def test_numbered_steps_keep_their_numbers():
    answer = "1. Pack it\n  - in its box\n2. Send it\n\nThen:\n\n3. Wait"
    blocks = parse(answer.replace("  -", "   -"))
    assert blocks[0] == ListBlock(items=["Pack it\n- in its box", "Send it"], ordered=True)
    assert render(blocks) == answer


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", "JaVa&#115;cript:x", "data:text/html,x", "/a", "//a.example", "http:x"],
)
def test_an_unsafe_link_leaves_only_its_label(url):
    assert parse(f"Open [this]({url}) now") == [TextBlock(text="Open this now")]
    with pytest.raises(ValidationError):
        LinkBlock(url=url, text="this")


def test_a_link_alone_is_not_said_twice():
    assert parse("[Call us](tel:+995320000000)") == [
        LinkBlock(url="tel:+995320000000", text="Call us")
    ]
    assert render(parse("<help@shop.example>")) == "help@shop.example"


def test_an_image_leaves_no_address_behind():
    assert parse("Look ![a [b](https://a.example)](https://a.example/?secret)") == [
        TextBlock(text="Look")
    ]


def test_an_action_survives_storage_and_cannot_be_written_by_a_model():
    action = ActionBlock(
        id=uuid4(),
        tool="cancel_order",
        summary="Cancel order 1043",
        arguments={"order_id": "1043"},
        status="pending",
        approval="owner",
        expires_at=datetime.now(UTC),
    )
    assert BLOCKS.validate_json(BLOCKS.dump_json([action])) == [action]
    assert render([action]) == "Cancel order 1043"
    assert [block.type for block in parse(action.model_dump_json())] == ["text"]


def test_a_small_text_cannot_make_a_huge_table():
    table = "|a" * 200 + "|\n" + "|-" * 200 + "|\n" + "x\n" * 200
    assert [block.type for block in parse(table)] == ["text"]


@pytest.mark.parametrize("mark", ["> ", "- ", "[", "![", "*a "])
def test_deep_nesting_loses_no_words(mark):
    assert "word" in render(parse(mark * 500 + "word"))


@seeded
@given(st.lists(st.sampled_from(MARKS), max_size=40).map("".join))
def test_any_markup_gives_valid_storable_blocks(markdown):
    blocks = parse(markdown)
    assert BLOCKS.validate_json(BLOCKS.dump_json(blocks)) == blocks
    assert b"\0" not in render(blocks).encode()
    for block in blocks:
        assert block.type != "link" or block.url.startswith(("https://", "tel:", "mailto:"))


@seeded
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "# ", "> ", "- ", "  - ", "1. ", "    "]),
            st.sampled_from(["{}", "**{}**", "_{}_", "`{}`", "[{}](ftp://a.example)"]),
            st.sampled_from(["\n", "\n\n"]),
        ),
        max_size=12,
    )
)
def test_words_stay_in_order(lines):
    text = render(parse("".join(a + b.format(f"w{n}w") + c for n, (a, b, c) in enumerate(lines))))
    places = [text.index(f"w{number}w") for number in range(len(lines))]
    assert places == sorted(places)
