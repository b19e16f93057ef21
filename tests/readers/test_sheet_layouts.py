"""Tables that stand side by side, and the titles over them."""

import pytest
from openpyxl import Workbook

from tests.readers.files import saved
from tether.knowledge.readers import read

POTS = ["Pot: Clay | Price: 14", "Pot: Glass | Price: 22"]
SOILS = ["Soil: Peat | Price: 6", "Soil: Bark | Price: 11"]
BOTH = "Pot,Price,,Soil,Price\nClay,14,,Peat,6\nGlass,22,,Bark,11"


def workbook(*sheets):
    book = Workbook(write_only=True)
    for lines in sheets:
        sheet = book.create_sheet()
        for line in lines.splitlines():
            sheet.append([cell or None for cell in line.split(",")])
    return saved(book)


def found(lines, format="csv"):
    if format == "xlsx":
        content = workbook(lines)
    elif format == "html":
        content = f"<table><tr><td>{lines}".replace(",", "<td>").replace("\n", "<tr><td>").encode()
    else:
        content = lines.replace(",", "\t" if format == "txt" else ",").encode()
    return read(content, filename=f"a.{format}", content_type=None)


@pytest.mark.parametrize("format", ["csv", "xlsx", "html", "txt"])
def test_tables_side_by_side_are_read_one_after_the_other(format):
    tables = found(BOTH, format)
    assert (tables.text.split("\n\n"), tables.warnings) == ([*POTS, *SOILS], ())


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        (BOTH.replace(",,", ",,,"), [*POTS, *SOILS]),
        (f"Pots,,,Soils,\n{BOTH}", ["Pots", *POTS, "Soils", *SOILS]),
        (f"{BOTH}\n\nTo,Van,Car\nGori,1,2", [*POTS, *SOILS, "To: Gori | Van: 1 | Car: 2"]),
        (f"To,Van,Car\nGori,1,2\n\n{BOTH}", ["To: Gori | Van: 1 | Car: 2", *POTS, *SOILS]),
        ("Pot,Fee,,Soil,Price\nClay,1,,Peat,6\n,,,Bark,11", ["Pot: Clay | Fee: 1", *SOILS]),
        ("A,Fee,,B,Fee,,C,Fee\nx,1,,y,2,,z,3", ["A: x | Fee: 1", "B: y | Fee: 2", "C: z | Fee: 3"]),
        (BOTH + "\nClay,14,,Peat,6" * 40, [*POTS, *POTS[:1] * 40, *SOILS, *SOILS[:1] * 40]),
    ],
)
def test_each_table_keeps_its_own_rows(lines, rows):
    assert found(lines).text.split("\n\n") == rows


@pytest.mark.parametrize(
    ("lines", "row"),
    [
        ("Pot,,Price,Stock\nClay,,14,3", "Pot: Clay | Price: 14 | Stock: 3"),
        ("Pot,Size,,Price,Stock\nClay,S,,14,3", "Pot: Clay | Size: S | Price: 14 | Stock: 3"),
        ("Pot,Price,,Hue,Note\nClay,14,,red,new", "Pot: Clay | Price: 14 | Hue: red | Note: new"),
        (
            "To,Van,,,Car,\n,Day,Fee,,Day,Fee\nGori,Mon,1,,Tue,2",
            "To: Gori | Van, Day: Mon | Van, Fee: 1 | Car, Day: Tue | Car, Fee: 2",
        ),
    ],
)
def test_a_spacer_column_splits_nothing(lines, row):
    assert (found(lines).text, found(lines).warnings) == (row, ())


@pytest.mark.parametrize("lines", [BOTH.replace("Price", "Cost", 1), BOTH.replace(",,", ",")])
def test_what_may_be_two_tables_is_owned_up_to(lines):
    [warning] = found(lines).warnings
    assert "side by side" in warning


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("lines", "title"),
    [
        ("Fees 2027,\n\nTo,Fee\nGori,5", "Fees 2027"),
        (f"Fees 2027,,,,\n{BOTH}", "Fees 2027"),
        ("To,Fee\nGori,5", None),
        ("Vans,\nTo,Fee\nGori,5\n\nCars,\nTo,Fee\nGori,8", None),
        (f"Pots,,,Soils,\n{BOTH}", None),
    ],
)
def test_the_line_over_the_only_header_is_the_title(lines, title, format):
    assert found(lines, format).title == title


def test_one_sheet_does_not_name_the_others():
    content = workbook("Vans\nTo,Fee\nGori,5", "Cars\nTo,Fee\nGori,8")
    assert read(content, filename="a.xlsx", content_type=None).title is None
