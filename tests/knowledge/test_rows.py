"""Which rows of a table are quoted with no model."""

from uuid import uuid4

import pytest

from tests.knowledge.shelf import add
from tether.direct import choices, rows, subjects
from tether.direct.planning import LEAD, SURE
from tether.direct.subjects import Subject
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


def section_of(text, title="Plants"):
    return sections.of([Passage(document_id=uuid4(), title=title, url=None, text=text, score=1)])[0]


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


PLANTS = ["Plants", "Indoor", "Ficus | 40 GEL", "Mint | 4 GEL", "Garden", "Lavender | 9 GEL", NOTE]


def test_a_row_keeps_its_own_subheading_and_no_other():
    assert quoted("lavender", PLANTS) == [["Plants", "Garden", "Lavender | 9 GEL", NOTE]]
    assert quoted("ficus", PLANTS) == [["Plants", "Indoor", "Ficus | 40 GEL", NOTE]]
    assert quoted("mint or lavender", PLANTS) == [[p for p in PLANTS if "Ficus" not in p]]


def test_a_row_from_another_chunk_comes_under_no_subheading_but_its_own():
    [found] = quoted("ficus, rose, oak", PLANTS[1:4], ["Rose | 7 GEL", "Trees", "Oak | 90 GEL"])
    assert found == ["Rose | 7 GEL", "Indoor", "Ficus | 40 GEL", "Trees", "Oak | 90 GEL"]


def test_a_row_with_a_sum_of_money_answers_how_much():
    said = subjects.terms_of(Message("How much is lavender?", "en"))
    priced, counted = (section_of(f"Lavender | 9 {unit}") for unit in ("GEL", "days"))
    fits = subjects.fits(said, [Subject.of_section(priced), Subject.of_section(counted)])
    assert fits[0] >= max(SURE, LEAD * fits[1])


@pytest.mark.parametrize(
    ("asked", "town"),
    [
        *((asked, "ფოთი") for asked in ("ფოთში", "ფოთშიც", "potshi", "ფოთამდე")),
        *((asked, "ონი") for asked in ("ონში", "ონიდან", "ონამდე", "ონისთვის", "onshi")),
        ("ხონში", "ხონი"),
        ("ბაღდადზე", "ბაღდადი"),
    ],
)
def test_a_georgian_noun_under_a_postposition_finds_its_row(asked, town):
    table = [f"ქალაქი: {each} | ფასი: 5" for each in ("ფოთი", "ონი", "ხონი", "ბაღდადი")]
    question = f"{asked} ra girs?" if asked.isascii() else f"{asked} რა ღირს?"
    assert quoted(question, table) == [[f"ქალაქი: {town} | ფასი: 5"]]


@pytest.mark.parametrize(("title", "shown"), [("fees-2027.XLSX", "fees-2027"), ("Node.js",) * 2])
def test_a_customer_is_not_shown_the_extension_of_a_file(title, shown):
    section = section_of(ROWS[0], title)
    assert choices.of_section(section).label == section.title == shown


def test_a_number_or_a_letter_names_a_row_by_its_first_cell():
    assert quoted("What is the price of size 42?", SIZES) == [SIZES[:1]]
    assert quoted("And size M?", SIZES) == [SIZES[2:]]


def test_a_question_that_names_no_row_keeps_the_table():
    assert quoted("What are the delivery prices?", ROWS) == [ROWS]


async def test_how_much_quotes_a_row_whose_figures_are_not_called_prices(modelless):
    tenant = await modelless.tenant()
    await add(tenant, "Services", "Service: Arch | Small: 35\n\nService: Bouquet | Small: 15")
    await add(tenant, "Delivery", "\n\n".join(ROWS))

    answer = await tenant.visitor().chat("How much is an arch?")

    assert "Service: Arch | Small: 35\n\nSource: Services" in answer["text"]
    assert "Bouquet" not in answer["text"]
