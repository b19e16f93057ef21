"""Which rows of a table are quoted with no model."""

from uuid import uuid4

import pytest

from tether.direct import rows
from tether.knowledge import sections
from tether.knowledge.retrieval import Passage
from tether.language.detection import detect
from tether.routing.message import Message

NOTE = "Prices include VAT."
ROWS = [
    "Town: Gori | Speed: Standard | Price: 5",
    "Town: Gori | Speed: Express | Price: 8",
    "Town: Batumi | Speed: Express | Price: 2",
    "Town: ქუთაისი | Price: 7 | Note: delivery on Sundays",
]
SIZES = ["Size: 42 | Price: 40", "Size: 44 | Price: 42", "Size: M | Price: 9"]


def quoted(question, *chunks):
    source = {"document_id": uuid4(), "title": "Delivery", "url": None, "score": 1}
    found = sections.of(Passage(**source, text="\n\n".join(chunk)) for chunk in chunks)
    message = Message(question, detect(question))
    return [section.text.split("\n\n") for section in rows.narrowed(found, message)]


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("What is the price of delivery to Gori?", [0, 1]),
        ("express to gori", [1]),
        ("How much to Gori and to Batumi?", [0, 1, 2]),
        ("2 kettles by express to Gori", [1]),
        ("რა ღირს ქუთაისში?", [3]),
        ("ra girs qutaisshi?", [3]),
    ],
)
def test_the_rows_that_are_named_gather_in_one_section(question, meant):
    found = quoted(question, ["# Delivery", NOTE, *ROWS[:2]], ["# Delivery", *ROWS[2:]])

    assert [row for section in found for row in section if "|" in row] == [ROWS[n] for n in meant]
    assert sum(any("|" in row for row in section) for section in found) == 1
    assert NOTE in found[0]


def test_a_number_or_a_letter_names_a_row_by_its_first_cell():
    assert quoted("What is the price of size 42?", SIZES) == [SIZES[:1]]
    assert quoted("And size M?", SIZES) == [SIZES[2:]]


def test_a_question_that_names_no_row_keeps_the_table():
    assert quoted("What are the delivery prices?", ROWS) == [ROWS]
