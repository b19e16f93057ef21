import io
import shutil

import pypdfium2
import pytest

from tests.readers.files import IMAGE, pdf, put
from tether.knowledge.readers import Unreadable, read

FEES = [["Town", "Van", "Car"], ["Gori", "5", "8"], ["Poti", "", "9"], ["Oni", "7", ""]]
ROWS = ["Town: Gori | Van: 5 | Car: 8", "Town: Poti | Car: 9", "Town: Oni | Van: 7"]


def found(content, **options):
    return read(content, filename="a.pdf", content_type=None, **options)


def cells(rows):
    return b"".join(
        put(75 + 80 * x, 685 - 20 * y, text)
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
    )


def grid(rows):
    boxes = [(70 + 80 * x, 680 - 20 * y) for y in range(rows) for x in range(3)]
    return b"".join(b"%d %d 80 20 re S " % box for box in boxes)


@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_table_keeps_its_names_past_empty_cells_and_onto_the_next_page(is_ruled):
    more = [["Vani", "1", "2"], ["Kvareli", "3", "4"]]
    content = pdf(
        put(70, 730, "Fees") + cells(FEES) + grid(4 * is_ruled), cells(more) + grid(2 * is_ruled)
    )
    assert found(content).text.split("\n\n") == [
        "Fees",
        *ROWS,
        "Town: Vani | Van: 1 | Car: 2",
        "Town: Kvareli | Van: 3 | Car: 4",
    ]


SERVICES = [
    [["Church", "decoration with", "white lilies"], ["300"], ["700"]],
    [["Car"], ["80"], ["120"]],
    [["Table centrepiece,", "per table"], ["35"], ["60"]],
    [["Arch"], ["15"], ["on request,", "in summer"]],
]


def wrapped(*, drop, padding, is_ruled):
    """`drop` places a short cell in its row: 0 at the top, 1 at the foot."""
    page, top = b"", 700
    for row in [[["Service"], ["Small"], ["Large"]], *SERVICES]:
        height = max(map(len, row))
        for x, cell in enumerate(row):
            for n, text in enumerate(cell):
                y = top - 12 * (n + drop * (height - len(cell)))
                page += put(75 + 110 * x, y, text, font="B" if top == 700 else "H")
        top -= 12 * height + padding
        page += b"70 %d 330 0.5 re f " % (top + 8 + padding / 2) * is_ruled
    return found(pdf(page))


@pytest.mark.parametrize("drop", [0, 0.5, 1])
@pytest.mark.parametrize(("padding", "is_ruled"), [(8, True), (8, False), (2, True)])
def test_a_cell_of_several_lines_stays_whole(drop, padding, is_ruled):
    table = wrapped(drop=drop, padding=padding, is_ruled=is_ruled)
    assert table.text.split("\n\n") == [
        "Service: {} | Small: {} | Large: {}".format(*map(" ".join, row)) for row in SERVICES
    ]
    assert not table.warnings


def test_the_order_of_drawing_parts_close_rows_whose_cells_begin_level():
    close, spaced = (wrapped(drop=0, padding=padding, is_ruled=False) for padding in (0, 8))
    assert close == spaced


@pytest.mark.parametrize("drop", [0.5, 1])
def test_rows_that_nothing_parts_are_owned_up_to(drop):
    [warning] = wrapped(drop=drop, padding=0, is_ruled=False).warnings
    assert "the row above or the row below" in warning


def test_close_rows_are_not_taken_for_one():
    page = b"".join(
        put(75 + 80 * x, 685 - 12 * y, text)
        for y, row in enumerate(FEES)
        for x, text in enumerate(row)
    )
    assert (found(pdf(page)).text.split("\n\n"), found(pdf(page)).warnings) == (ROWS, ())


def test_a_name_between_two_header_rows_names_its_column():
    header = put(75, 694, "Town") + put(165, 703, "Weekday delivery") + put(155, 685, "Van")
    rows = cells([[], ["Gori", "5", "8"], ["Poti", "6", "9"]])
    text = found(pdf(header + put(235, 685, "Car") + rows)).text
    assert text.startswith("Town: Gori | Weekday delivery, Van: 5 | Weekday delivery, Car: 8")


def test_a_title_that_is_drawn_last_is_read_first():
    assert found(pdf(cells(FEES) + put(70, 730, "Fees", 20))).text.split("\n\n") == ["Fees", *ROWS]


SEEN = {
    "$24.50 a day": put(70, 700, "$24") + put(86.7, 704, "50", 6) + put(97, 700, "a day"),
    "30 GEL [2]": put(70, 700, "30") + put(81.2, 704, "2", 6) + put(88, 700, "GEL"),
    "A replacement\nat check-in": put(70, 700, "A replace-")
    + put(70, 688, "ment at check-")
    + put(70, 676, "in"),
    "Free returns": put(70, 700, "Free returns") + put(70.5, 700.3, "Free returns"),
    "Now 55": put(70, 700, "Now 70 55") + b"92 703 m 104 703 l S",
    "Open": put(70, 700, "Open") + put(70, 680, "Shut", before="1 g") + put(-90, 9, "Shut"),
    "On blue": b"0 0 1 rg 60 690 99 30 re f " + put(70, 700, "On blue", before="1 g"),
    "ფასი 5": put(70, 700, "fasi 5", font="G"),
}


@pytest.mark.parametrize("text", SEEN)
def test_a_page_says_what_a_reader_sees(text):
    assert found(pdf(SEEN[text])).text == text


def test_filled_fields_and_links_stand_where_they_are_shown():
    content = pdf(
        put(70, 700, "Months:") + put(70, 660, "Form"),
        annotations=b"<</Subtype/Widget/FT/Tx/T(m)/V(36)/Rect[150 695 250 712]>>"
        b"<</Subtype/Link/A<</S/URI/URI(https://a.example)>>/Rect[68 655 100 672]>>",
    )
    assert found(content).text == "Months: 36\n\nForm (https://a.example)"


@pytest.mark.parametrize("gap", [13, 30])
def test_a_form_that_was_printed_keeps_each_answer_by_its_label(gap):
    labels = put(70, 700, "Town:") + put(70, 700 - gap, "Months:")
    answers = put(160, 699, "Gori") + put(160, 699 - gap, "24")
    assert found(pdf(labels + answers)).text.split() == ["Town:", "Gori", "Months:", "24"]


def test_the_next_column_is_no_answer_to_a_colon():
    left = [put(70, 700 - 12 * n, text) for n, text in enumerate(["Bring:", *"abcde"])]
    right = [put(320, 700 - 12 * n, text) for n, text in enumerate("uvwxyz")]
    assert "".join(found(pdf(b"".join(left + right))).text.split()) == "Bring:abcdeuvwxyz"


def scanned(page):
    file = io.BytesIO()
    pypdfium2.PdfDocument(pdf(page))[0].render(3).to_pil().save(file, "PDF", resolution=216)
    return file.getvalue()


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed.")
def test_a_scan_is_read_by_ocr_and_says_so(apart):
    scan = found(scanned(put(70, 700, "Parcels arrive within 12 days.", 14)), ocr=True)
    assert scan.text == "Parcels arrive within 12 days."
    assert "OCR" in scan.warnings[0]


def test_without_tesseract_a_scanned_page_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    [warning] = found(pdf(put(70, 700, "Cover"), IMAGE, IMAGE), ocr=True).warnings
    assert "were not read: 2, 3." in warning


def test_a_page_that_would_fill_the_memory_is_refused(apart):
    with pytest.raises(Unreadable, match="400 MB of memory"):
        found(pdf(b"0 0 1 1 re f " * 1_900_000))
