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
        <ul><li>Tea<li><p>Coffee</ul><div hidden>A folded answer.</div>
        <footer><a href="/jobs">Jobs</a> | <a href="/press">Press</a>
          <p>12 Rustaveli Avenue</p><p><a href="tel:+995322000000">+995 32 200 00 00</a>
          <p><a href="mailto:hi@shop.example?subject=Hi">Write to us</a></footer>""")
    assert found.title == "Returns & refunds"
    assert found.text.split("\n\n") == [
        "# დაბრუნება",
        "Within 30 days, unused. See the terms.",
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
        "Region: Elsewhere | Price: 12",
    ]


def test_a_table_of_names_and_values_has_no_header():
    found = page("<table><tr><th>Colour<td>Red<tr><th>Size<td>Large</table>")
    assert found.text == "Colour | Red\n\nSize | Large"


def test_a_page_saved_by_an_old_editor():
    html = '<meta charset="windows-1251"><h1>Доставка</h1><p>Два дня'
    assert page(html, "cp1251") == Read("Доставка", "# Доставка\n\nДва дня")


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
