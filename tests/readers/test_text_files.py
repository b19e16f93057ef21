"""Plain text, Markdown and CSV, and how a file's format is told."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tether.knowledge.readers import Read, Unreadable, read

GEORGIAN = "# დაბრუნება\n\nნივთის დაბრუნება შეგიძლიათ 30 დღეში."
RUSSIAN = "# Возврат\n\nТовар можно вернуть в течение 30 дней, если он не был в употреблении."
FRENCH = "# Café\n\nThe café’s crème brûlée costs €5 – it’s served daily."
PRICES = "City,Price,Days\nთბილისი,5,1\nБатуми,7,2\n"
ROWS = "City: თბილისი | Price: 5 | Days: 1\n\nCity: Батуми | Price: 7 | Days: 2"


def text_of(content, filename="prices.csv", content_type=None):
    content = content.encode() if isinstance(content, str) else content
    return read(content, filename=filename, content_type=content_type).text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((GEORGIAN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        *((RUSSIAN, name) for name in ("utf-8", "utf-16", "cp1251")),
        (FRENCH, "cp1252"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(text, encoding, newline):
    content = text.replace("\n", newline).encode(encoding)
    title = text.splitlines()[0].removeprefix("# ")
    assert read(content, filename="A.MD", content_type=None) == Read(title, text)


@pytest.mark.parametrize(
    "text", ["ok 👍", "₾", "é", "да", "ჰო", "→→→ ★★★ ©®™ ±±± ╔═╗", "aБგ" * 50, "a|b|c;;;$$$ №№№"]
)
def test_utf8_is_never_mistaken_for_another_encoding(text):
    assert text_of(text, "a.txt") == text


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('---\ndate: 2024\ntitle: "Returns"\n---\n# Other', "Returns"),
        ("---\ndate: 2024\n---\n\n## Returns ##\nText", "Returns"),
        ("\nReturns\n=======\nText", "Returns"),
        ("# Our SDK for C#\nText", "Our SDK for C#"),
        ("Just a note.\n# Later", None),
    ],
)
def test_the_title_is_what_the_text_opens_with(text, title):
    assert read(text.encode(), filename="a.md", content_type=None).title == title


@pytest.mark.parametrize(
    "table",
    [
        PRICES.replace(",", "\t"),
        PRICES.replace(",", " | ").replace("\n", "\n--- | --: | :-:\n", 1),
        "| City | Price | Days |\n|-|-|-|\n| თბილისი | ~~6~~ 5 | 1 |\n| Батуми | 7 | 2 |\n",
    ],
)
def test_a_table_in_text_is_written_row_by_row(table):
    assert text_of(f"Fees:\n{table}\nThanks.", "a.md") == f"Fees:\n\n{ROWS}\n\nThanks."


def test_comments_are_left_out_and_code_and_lists_are_left_alone():
    kept = "```\na\tb\nc\td ~~e~~\n```\n1.\tPack\n2.\tSend"
    assert text_of(f"Open<!-- not\nreally -->\n{kept}", "a.md") == f"Open\n{kept}"


def test_numbers_with_no_header_are_owned_up_to():
    found = read(b"Gori,4,9\nPoti,5,8", filename="a.csv", content_type=None)
    assert found.text == "Gori | 4 | 9\n\nPoti | 5 | 8"
    assert "header row" in found.warnings[0]


def test_text_is_spelled_as_it_would_be_searched_for():
    typeset = "The of\ufb01ce will de\xadliver\0to the cafe\u0301 in 2\xa0days, as it always does."
    assert text_of(typeset, "a.txt") == (
        "The office will deliver to the café in 2 days, as it always does."
    )


@pytest.mark.parametrize(
    "saved",
    [
        PRICES,
        "\ufeff" + PRICES.replace("\n", "\r\n"),
        PRICES.replace(",", ";"),
        PRICES.replace(",", "\t"),
        PRICES.replace(",", "|"),
        PRICES.replace(",", " , "),
        PRICES.replace("\n", ",,\n"),
        PRICES.replace("\n", "\n\n,,\n"),
        "sep=;\n" + PRICES.replace(",", ";"),
        "".join(f",{line}\n" for line in PRICES.splitlines()),
        PRICES.rstrip(),
        f"```csv\n{PRICES}```\n",
        PRICES.replace("5", "\x1b[1;32m5\x1b[0m"),
    ],
)
def test_each_row_carries_its_column_names(saved):
    assert text_of(saved) == ROWS


def test_a_table_from_a_russian_excel():
    saved = "Город;Цена;Дни\r\nМосква;5;1\r\nТбилиси;7;2\r\n".encode("cp1251")
    assert text_of(saved) == "Город: Москва | Цена: 5 | Дни: 1\n\nГород: Тбилиси | Цена: 7 | Дни: 2"


def test_titles_above_the_header_are_kept_apart():
    titled = "Delivery, by city;;\nUpdated;May;\n\n" + PRICES.replace(",", ";")
    assert text_of(titled) == f"Delivery, by city\n\nUpdated | May\n\n{ROWS}"


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        ("Item;Price\nTea;5,50\nJam;7,20", "Item: Tea | Price: 5,50\n\nItem: Jam | Price: 7,20"),
        ('Q,A\n"Why, then?","It is\n""so"""', 'Q: Why, then? | A: It is "so"'),
        ("A,B,C\nx,,z\nx,y,z,extra", "A: x | C: z\n\nA: x | B: y | C: z | extra"),
        ("Tbilisi,5\nBatumi,7", "Tbilisi | 5\n\nBatumi | 7"),
        ("Item,2024,2025\nTea,5,6", "Item: Tea | 2024: 5 | 2025: 6"),
        ("Weight,1,5\nGori,4,9", "Weight: Gori | 1: 4 | 5: 9"),
        ("To,1 kg,5 kg\nGori,4,9", "To: Gori | 1 kg: 4 | 5 kg: 9"),
        ("Gori,Oak St 1,9-17\nPoti,Port 2,8-16", "Gori | Oak St 1 | 9-17\n\nPoti | Port 2 | 8-16"),
        (
            "To,Van,,Car,\n,S,L,S,L\nGori,1,2,3,4",
            "To: Gori | Van, S: 1 | Van, L: 2 | Car, S: 3 | Car, L: 4",
        ),
        ("To,Fee\nGori,4\n\nItem,Price\nTea,5", "To: Gori | Fee: 4\n\nItem: Tea | Price: 5"),
        ("To,Fee,Days\n,$,-\nGori,4,1", "To: Gori | Fee, $: 4 | Days: 1"),
        ("Trip,,Cost,\nA,B,C,D\nx,y,1,2", "Trip, A: x | Trip, B: y | Cost, C: 1 | Cost, D: 2"),
        (",Fee,\nTo,S,L\nGori,1,2", "To: Gori | Fee, S: 1 | Fee, L: 2"),
        ("To,Van,Van\nTo,S,L\nGori,1,2", "To: Gori | Van, S: 1 | Van, L: 2"),
        (
            ",Van,,Car,\nTo,S,M,L,XL\nGori,1,2,3,4",
            "To: Gori | Van, S: 1 | Van, M: 2 | Car, L: 3 | Car, XL: 4",
        ),
        ("Cities\nTbilisi\nBatumi", "Cities\n\nTbilisi\n\nBatumi"),
        ('Item,Size\nScreen,27"', 'Item: Screen | Size: 27"'),
    ],
)
def test_awkward_tables(saved, text):
    assert text_of(saved) == text


WORDS = st.from_regex(r'[a-zა-ჰа-я]{1,6}([,;"] ?[a-z]{1,3})?', fullmatch=True)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=40), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(rows, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("Name", "Note"), *rows])
    assert text_of(saved.getvalue()).split("\n\n") == [f"Name: {a} | Note: {b}" for a, b in rows]


@pytest.mark.parametrize(
    ("filename", "content_type"),
    [("P.CSV", "application/vnd.ms-excel"), ("export", "Text/CSV; charset=utf-8")],
)
def test_the_format_is_told_by_name_or_by_type(filename, content_type):
    assert text_of(PRICES, filename, content_type) == ROWS


REFUSED = {
    "is empty": ("a.txt", b""),
    "no text": ("a.txt", b"\xef\xbb\xbf \r\n"),
    "Save it as UTF-8": ("a.txt", bytes(range(256)) * 20),
    "old Office file": ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1"),
    "RTF": ("a.doc", b"{\\rtf1 hello}"),
    "an image": ("a.pdf", b"\x89PNG\r\n"),
    "Line 2 opens a quote": ("a.csv", b'a,b\nc,"d\ne,f\n'),
    "Line 2 has a cell over the limit": ("a.csv", b"a,b\nc," + b"word " * 30_000),
    "1,000 columns": ("a.csv", b"word," * 2_000),
    "limit of 64 MB": (
        "a.csv",
        b",".join(b"%d " % n + b"name " * 22 for n in range(500)) + (b"\n" + b"xy," * 500) * 1_300,
    ),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refusal_names_its_cause(reason):
    filename, content = REFUSED[reason]
    with pytest.raises(Unreadable, match=reason):
        text_of(content, filename)
