"""DOCX, and what it shares with PDF: limits and damage."""

import io
import random
from contextlib import suppress

import pypdf
import pytest
from docx import Document

from tests.readers.files import IMAGE, archive, docx, pdf, saved, writing
from tether.knowledge.readers import Read, Unreadable, read
from tether.plumbing.settings import MB


def text_of(content, filename="upload"):
    return read(content, filename=filename, content_type=None).text


def locked(content, password):
    writer, file = pypdf.PdfWriter(io.BytesIO(content)), io.BytesIO()
    writer.encrypt(password, owner_password="owner", algorithm="AES-128")
    writer.write(file)
    return file.getvalue()


def test_a_pdf_is_read_page_by_page():
    content = pdf(writing("დაბრუნება", "Возврат"), IMAGE, writing("Our of\ufb01ce"))
    assert text_of(content).split() == ["დაბრუნება", "Возврат", "Our", "office"]


def test_a_nul_in_a_pdf_separates_words():
    assert text_of(pdf(writing("thirty\0days"))) == "thirty days"


def test_a_pdf_that_only_forbids_editing_is_read():
    assert text_of(locked(pdf(writing("Terms")), "")) == "Terms"


def test_a_word_document_keeps_its_order_tables_and_footer():
    document = Document()
    document.add_heading("მიწოდება", 0)
    document.add_paragraph("Prices\tby city:")
    table = document.add_table(4, 3)
    rows = ["Region,City,Price", "West,Batumi,7", ",Poti,8", "Elsewhere,,12"]
    for row, cells in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, cells.split(","), strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    table.cell(3, 0).merge(table.cell(3, 1))
    document.add_heading("Returns", 2)
    document.sections[0].footer.paragraphs[0].text = "Call 032 200 00 00"

    found = read(saved(document), filename="a.docx", content_type=None)
    assert found.title == "მიწოდება"
    assert found.text.split("\n\n") == [
        "# მიწოდება",
        "Prices by city:",
        "Region: West | City: Batumi | Price: 7",
        "Region: West | City: Poti | Price: 8",
        "Region: Elsewhere | City: Elsewhere | Price: 12",
        "## Returns",
        "Call 032 200 00 00",
    ]


def test_a_word_document_is_read_with_its_changes_accepted():
    box = "<txbxContent><p><r><t>Boxed</t></r></p></txbxContent>"
    content = docx(
        '<p><pPr><pStyle val="1"/></pPr><r><t>Воз</t></r><r><t>врат</t></r></p>'
        "<p><r><t>Within </t></r><del><r><delText>14</delText></r></del><ins><r><t>30</t></r></ins>"
        "<r><instrText>PAGE</instrText></r><hyperlink><r><t> days</t></r></hyperlink></p>"
        f"<p><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></p>",
        styles='<style styleId="1"><name val="heading 1"/></style>',
    )
    found = read(content, filename="a.docx", content_type=None)
    assert found == Read("Возврат", "# Возврат\n\nWithin 30 days\n\nBoxed")


def run(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def test_a_word_document_says_what_its_reader_sees():
    content = docx(
        "<p>"
        + run("9", "<strike/>")
        + run("7", '<strike val="0"/>')
        + run(" Haggle.", '<rStyle val="Secret"/>')
        + '<r><footnoteReference id="5"/></r>'
        + run(" GEL or $2")
        + run("50", '<vertAlign val="superscript"/>')
        + '</p><p><pPr><pStyle val="Old"/></pPr>'
        + run("fasi ")
        + run("USD", '<rFonts ascii="Arial"/>')
        + f"""</p><p><fldSimple instr='HYPERLINK "https://a.example"'>{run("Form")}</fldSimple></p>""",
        styles='<style styleId="Secret"><rPr><vanish/></rPr></style>'
        '<style styleId="Base"><rPr><rFonts ascii="LitNusx"/></rPr></style>'
        '<style styleId="Old"><basedOn val="Base"/></style>',
        footnotes=f'<footnote id="5"><p><r><footnoteRef/></r>{run("With tax")}</p></footnote>',
    )
    assert text_of(content).split("\n\n") == [
        "7 GEL [1] or $2.50",
        "ფასი USD",
        "Form (https://a.example)",
        "[1] With tax",
    ]


def test_automatic_numbers_are_those_that_word_shows():
    levels = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    numbering = "".join(
        f'<lvl ilvl="{n}"><start val="1"/><numFmt val="{style}"/><lvlText val="{form}"/></lvl>'
        for n, (style, form) in enumerate(levels)
    )
    numbering = (
        f'<abstractNum abstractNumId="0">{numbering}</abstractNum>'
        '<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/>'
        '<lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride></num>'
    )
    body = "".join(
        f'<p><pPr><numPr><ilvl val="{level}"/><numId val="{id}"/></numPr></pPr>{run("x")}</p>'
        for id, level in [(1, 0), (1, 1), (1, 2), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0)]
    )
    labels = text_of(docx(body, numbering=numbering)).split()[::2]
    assert labels == ["1.", "1.1", "(a)", "(b)", "2.", "2.1", "7.", "8."]


def entities(levels):
    defined = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))
    return f'<!DOCTYPE d [<!ENTITY e0 "ha">{defined}]><d><t>&e{levels};</t></d>'


REFUSED = [
    ("only images", "a.pdf", lambda: pdf(IMAGE, IMAGE)),
    ("password", "a.pdf", lambda: locked(pdf(writing("Terms")), "secret")),
    ("damaged", "a.pdf", lambda: pdf(writing("Terms"))[:300]),
    ("not a PDF", "a.pdf", lambda: b"Not found"),
    ("limit of 25 MB", "a.pdf", lambda: pdf(b" " * 30 * MB)),
    ("limit of 100 MB", "a.pdf", lambda: pdf(*(b" " * 20 * MB + b"%d" % n for n in range(6)))),
    ("limit of 100 MB", "a.pdf", lambda: pdf(*[b" " * MB] * 200)),
    ("5,000 pages", "a.pdf", lambda: pdf(*[IMAGE] * 5_001)),
    ("limit of 100 MB", "a.docx", lambda: archive({"word/document.xml": b" " * 101 * MB})),
    ("damaged", "a.docx", lambda: archive({"word/document.xml": entities(9)})),
    ("damaged", "a.docx", lambda: docx("<p>")),
    ("not DOCX", "a.docx", lambda: b"Renamed text"),
    ("not XLSX", "a.xlsx", lambda: archive({"xl/workbook.xml": "<workbook/>"})),
    ("not one of Word", "a.odt", lambda: archive({"content.xml": "<content/>"})),
    ("no text", "a.docx", lambda: saved(Document())),
]


@pytest.mark.parametrize(("reason", "filename", "build"), REFUSED)
def test_a_refusal_names_its_cause(reason, filename, build):
    with pytest.raises(Unreadable, match=reason):
        text_of(build(), filename)


@pytest.mark.parametrize(
    "sound", [pdf(writing("Terms")), docx("<p><r><t>Terms</t></r></p>")], ids=["pdf", "docx"]
)
def test_a_corrupted_file_is_read_or_refused(sound):
    chance = random.Random(1)
    for _ in range(100):
        content = bytearray(sound)
        content[chance.randrange(len(content))] = chance.randrange(256)
        with suppress(Unreadable):
            assert "\0" not in text_of(bytes(content))
