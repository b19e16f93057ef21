from datetime import date, time
from email.message import EmailMessage

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font
from pptx import Presentation

from tests.readers.files import saved
from tether.knowledge.readers import numbers, read


def found(content, filename):
    return read(content, filename=filename, content_type=None)


@pytest.mark.parametrize(
    ("value", "format", "shown"),
    [
        (80.0, "General", "80"),
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0%", "13%"),
        (1234.5, '#,##0.00\\ "₾"', "1,234.50 ₾"),
        (5, "[$€-407]0.00", "€5.00"),
        (-5, "0;[Red](0)", "(5)"),
        (105, "0000", "0105"),
        (555123456, "000\\-00\\-00\\-00", "555-12-34-56"),
        (0.5, "# ?/?", "0.5"),
        (date(2027, 2, 1), "mm-dd-yy", "2027-02-01"),
        (time(9, 30), "h:mm", "09:30"),
    ],
)
def test_a_cell_is_read_as_its_format_shows_it(value, format, shown):
    assert numbers.shown(value, format) == shown


def test_a_workbook_is_read_as_it_is_shown():
    book = Workbook()
    sheet = book.active
    for row in (
        ["Room", "Price", None, "Cost", "Off"],
        [None, "May", "June"],
        ["Twin", 80, 95, 41, 0.1],
        ["Attic", 1, 2, 3, 0],
        ["Loft", 120, None, 60, "=1/5"],
    ):
        sheet.append(row)
    for merged in ("A1:A2", "B1:C1", "B5:C5"):
        sheet.merge_cells(merged)
    sheet["E3"].number_format = "0%"
    sheet["B3"].font = Font(strike=True)
    sheet.column_dimensions["D"].hidden = sheet.row_dimensions[4].hidden = True
    book.create_sheet("Margins").sheet_state = "hidden"
    book["Margins"]["A1"] = "Secret"

    workbook = found(saved(book), "a.xlsx")
    assert workbook.text.split("\n\n") == [
        "Room: Twin | Price, June: 95 | Off: 10%",
        "Room: Loft | Price, May: 120 | Price, June: 120",
    ]
    assert [w.split()[1] for w in workbook.warnings] == ["sheets", "formulas", "that"]


def test_slides_are_read_without_what_the_audience_does_not_see():
    deck = Presentation()
    shown, hidden = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    shown.shapes.title.text, hidden.shapes.title.text = "Fees", "Draft"
    shown.notes_slide.notes_text_frame.text = "Haggle"
    hidden.element.set("show", "0")
    table = shown.shapes.add_table(2, 2, 0, 0, 9_000, 9_000).table
    for cell, text in zip(table.iter_cells(), ["To", "Van", "Gori", "5"], strict=True):
        cell.text = text

    slides = found(saved(deck), "a.pptx")
    assert (slides.title, slides.text) == ("Fees", "## Fees\n\nTo: Gori | Van: 5")
    assert [w.split()[-1] for w in slides.warnings] == ["2.", "1."]


@pytest.mark.parametrize(("charset", "cte"), [("utf-8", "base64"), ("koi8-r", "quoted-printable")])
def test_a_mail_is_its_subject_and_body_and_names_its_attachments(charset, cte):
    message = EmailMessage()
    message["Subject"] = "Цены"
    message.set_content("Чай 9 7")
    message.add_alternative("<p>Чай <s>9</s> 7", subtype="html", charset=charset, cte=cte)
    message.add_attachment(b"%PDF-", "application", "pdf", filename="fees.pdf")

    mail = found(bytes(message), "a.eml")
    assert (mail.title, mail.text) == ("Цены", "Чай 7")
    assert "fees.pdf" in mail.warnings[0]


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "koi8-r"])
def test_a_mail_that_an_editor_saved_as_utf16_is_read(charset, cte):
    message = EmailMessage()
    message["Subject"] = "Цены"
    message.set_content("Чай стоит 7", charset=charset, cte=cte)
    mail = found(bytes(message).decode(charset).encode("utf-16"), "a.eml")
    assert (mail.title, mail.text) == ("Цены", "Чай стоит 7")


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b" \t\n", b"  \r\n"])
def test_a_mail_reads_the_same_whatever_became_of_its_line_ends(line_end):
    message, text = EmailMessage(), "მიწოდება თბილისში 5 ლარი ღირს, ბათუმში კი 9."
    message.set_content(text, cte="quoted-printable")
    assert found(bytes(message).replace(b"=\n", b"=" + line_end), "a.eml").text == text
