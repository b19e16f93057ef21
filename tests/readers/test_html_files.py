import pytest
from hypothesis import given
from hypothesis import strategies as st

from tether.knowledge.readers import Read, Unreadable, read


def page(html, encoding="utf-8"):
    return read(html.encode(encoding), filename="page.html", content_type=None)


def test_a_page_is_what_a_person_reads_without_the_menus():
    found = page("""<!DOCTYPE html><title>Returns &amp; refunds</title>
        <style>p { color: red }</style><script>track("<p>visit</p>")</script>
        <nav><ul><li><a href="/">Home</a><li><a href="/shop">Shop</a></ul></nav>
        <h1>დაბრუნება<svg><title>icon</title></svg></h1><!-- a note -->
        <p>Within <b>30</b>&nbsp;days,<br>un<i>used</i>. See <a href="/terms">the terms</a>.
        <ul><li>Tea<li><p>Coffee</ul><div class=faq-answer hidden>A folded answer.</div>
        <footer><a href="/jobs">Jobs</a> | <a href="/press">Press</a>
          <p>12 Rustaveli Avenue</p><p><a href="tel:+995322000000">+995 32 200 00 00</a>
          <p><a href="mailto:hi@shop.example?subject=Hi">Write to us</a></footer>""")
    assert found.title == "Returns & refunds"
    assert found.text.split("\n\n") == [
        "# დაბრუნება",
        "Within 30 days, unused. See the terms (/terms).",
        "- Tea",
        "- Coffee",
        "A folded answer.",
        "12 Rustaveli Avenue",
        "+995 32 200 00 00",
        "Write to us (hi@shop.example)",
    ]


def test_table_rows_carry_their_column_names_and_merged_cells():
    found = page("""<table><caption>Delivery</caption>
        <tr><th>Region<th>City<th>Price
        <tr><td rowspan=2>West<td>Batumi<td>7
        <tr><td>Poti<td><p>8<p>or 9
        <tr><td colspan=2>Elsewhere<td>12</table>""")
    assert found.text.split("\n\n") == [
        "Delivery",
        "Region: West | City: Batumi | Price: 7",
        "Region: West | City: Poti | Price: 8 or 9",
        "Region: Elsewhere | City: Elsewhere | Price: 12",
    ]


def test_a_table_of_names_and_values_has_no_header():
    found = page("<table><tr><th>Colour<td>Red<tr><th>Size<td>Large</table>")
    assert found.text == "Colour | Red\n\nSize | Large"


@pytest.mark.parametrize("charset", ["windows-1251", "koi8-r", "iso-8859-5", "ibm866"])
def test_a_page_is_read_in_the_charset_that_it_declares(charset):
    html = f'<meta charset="{charset}"><h1>Доставка</h1><p>Два дня'
    assert page(html, charset) == Read("Доставка", "# Доставка\n\nДва дня")


SEEN = {
    "Now <del>70</del><ins>55</ins> GEL": "Now 55 GEL",
    "<style>.card .was{text-decoration:line-through}</style><p class=card><i class=was>9</i>7": "7",
    "<span class=old-price>9</span>7": "7",
    "$24<sup>50</sup>, or 24<sup>95</sup> ₾": "$24.50, or 24.95 ₾",
    "30<sup>2</sup> GEL for 40 m<sup>2</sup>": "30 GEL [2] for 40 m²",
    "From 9<sup>30</sup> on the 1<sup>st</sup>": "From 9:30 on the 1st",
    "Open<p style='DISPLAY: none'>Shut<p hidden>Shut<p class=d-none>Shut": "Open",
    "<style>#note{display:none}</style>Open<div id=note><h1>Shut</h1></div>": "Open",
    "<p class='d-none d-md-block'>Wide": "Wide",
    "<style>p{display:none} @media(min-width:9px){p{display:block}}</style><p>Wide": "Wide",
    "<button aria-controls=a>Fees</button><div id=a hidden>None</div>": "Fees\n\nNone",
    "<div><h3>Fees?</h3><p hidden>None</div>": "### Fees?\n\nNone",
    "<details><summary>Fees</summary>None</details>": "Fees\n\nNone",
    "<ol start=3><li>Pack<li><p>Send</ol>": "3. Pack\n\n4. Send",
    "<a href=https://a.example/f>Form</a>": "Form (https://a.example/f)",
    "<a href=https://a.example>a.example</a> <a href=#top>up</a>": "a.example up",
    "<font face=AcadNusx>fasi 5</font> USD": "ფასი 5 USD",
}


@pytest.mark.parametrize("html", SEEN)
def test_a_page_says_what_a_reader_sees(html):
    assert page(html).text == SEEN[html]


TABLES = {
    "<tr><td rowspan=2>Town<td colspan=2>Van<tr><td>Small<td>Large<tr><td>Gori<td>5<td>8": [
        "Town: Gori | Van, Small: 5 | Van, Large: 8"
    ],
    "<tr><th>Kg<th>1<th>5<tr><th>Gori<td>4<td>9": ["Kg: Gori | 1: 4 | 5: 9"],
    "<tr><th>Room<th>Price<tr><td colspan=2>Winter<tr><td>Twin<td>80": [
        "Winter",
        "Winter | Room: Twin | Price: 80",
    ],
    "<tr><th>Town<th>Rates<tr><td>Gori<td><table><tr><th>Kg<th>Fee<tr><td>1<td>4</table>": [
        "Town: Gori",
        "Town: Gori | Rates: Kg: 1 | Fee: 4",
    ],
}


@pytest.mark.parametrize("rows", TABLES)
def test_each_value_has_its_row_and_its_full_column_name(rows):
    assert page(f"<table>{rows}</table>").text.split("\n\n") == TABLES[rows]


def test_a_page_is_known_by_its_opening_whatever_it_is_called():
    found = read(b"<!doctype html><p>Hello", filename="report.xls", content_type=None)
    assert found.text == "Hello"


def test_nothing_is_lost_after_the_end_or_under_unclosed_tags():
    assert page("<body>" + "<font>" * 600 + "Deep</body></html><p>Late").text == "Deep\n\nLate"


def test_a_page_drawn_by_scripts_alone_is_empty():
    with pytest.raises(Unreadable, match="no text"):
        page("<div id=app></div><script>draw()</script><noscript>Enable JavaScript</noscript>")


def test_nesting_has_a_limit():
    with pytest.raises(Unreadable, match="2,000 levels"):
        page("<div>" * 100_000 + "Lost")


TAGS = ["table", "tr", "td", "th", "td rowspan=3", "td colspan=x", "p", "li", "h1", "a", "b", "div"]


@given(st.lists(st.tuples(st.sampled_from(TAGS), st.sampled_from(["<", "</"])), max_size=25))
def test_no_word_is_lost_in_tag_soup(tags):
    soup = "".join(f"{opening}{tag}> w{n}x " for n, (tag, opening) in enumerate(tags))
    text = page(f"start {soup}").text
    assert [n for n in range(len(tags)) if f"w{n}x" not in text] == []
