import pytest
from hypothesis import given
from hypothesis import strategies as st

from tether.language.respelling import in_own_script


@pytest.mark.parametrize(
    "typed",
    [
        "ramdeni ghirs mitsodeba tbilisshi?",
        "ramdeni girs miwodeba tbilisshi?",
        "Ramdeni Rirs miwodeba TbilisSi?",
        "ramdeni ghirs mits’odeba tbilisshi?",
        "RAMDENI GHIRS MIWODEBA TBILISSHI?",
    ],
)
def test_every_way_of_typing_georgian_meets(typed):
    assert in_own_script(typed) == "რამდენი ღირს მიწოდება თბილისში?"


@pytest.mark.parametrize(
    ("typed", "respelled"),
    [
        ("chemi shekveta ORD-12 sad aris, nino@a.ge", "ჩემი შეკვეთა ORD-12 სად არის, nino@a.ge"),
        ("Windows-ze rogor davayeno browser?", "Windows-ზე როგორ დავაყენო browser?"),
        ("kogda budet dostavka iPhone?", "когда будет доставка iPhone?"),
        ("Where is my order?", "Where is my order?"),
        ("სად არის Tefal?", "სად არის Tefal?"),
    ],
)
def test_brands_codes_and_other_languages_stay(typed, respelled):
    assert in_own_script(typed) == respelled


@given(st.text("achkstwzSTRA'’ 1.", max_size=60))
def test_no_word_is_lost(tail):
    typed = f"gamarjoba, chemi shekveta sad aris {tail}"
    assert len(in_own_script(typed).split()) == len(typed.split())
