"""Transliteration and stemming, on words that Hypothesis makes up."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tether.language import georgian
from tether.language.words import MAX_WORD, stem, terms, to_cyrillic, words

SPELLINGS = {
    "ბ": "b", "გ": "g", "დ": "d", "ვ": "v", "ზ": "z", "თ": "t T th", "კ": "k k'", "ლ": "l",
    "მ": "m", "ნ": "n", "პ": "p p'", "ჟ": "zh j J", "რ": "r", "ს": "s", "ტ": "t t'",
    "ფ": "p f ph", "ქ": "k q", "ღ": "gh g R", "ყ": "q q' k y", "შ": "sh s S", "ჩ": "ch c C",
    "ც": "ts c", "ძ": "dz z Z", "წ": "ts ts' c w", "ჭ": "ch ch' c W", "ხ": "kh x", "ჯ": "j dzh",
    "ა": "a", "ე": "e", "ი": "i", "ო": "o", "უ": "u",
}  # fmt: skip
VOWELS = "აეიოუ"
consonants = st.sampled_from([letter for letter in SPELLINGS if letter not in VOWELS])
syllables = st.tuples(consonants, st.sampled_from(VOWELS)).map("".join)
roots = st.tuples(st.lists(syllables, min_size=2, max_size=4).map("".join), consonants).map("".join)
clusters = st.lists(st.sampled_from([*SPELLINGS]), min_size=1, max_size=12).map("".join)

# What follows the root, for each way that a noun can end. The first is the nominative.
DECLENSIONS = [
    "ი მა ს ის ით ად ში ზე თან იდან ისთვის ისგან ამდე ები ებს ების ებში ებიდან იც",
    "ა ამ ას ის ით ად აში აზე ასთან იდან ისთვის ამდე ები ებზე აც",
    "ე ემ ეს ის ით ეში ეზე ესთან იდან ისთვის ეები ეებში",
    "ო ომ ოს ოთი ოდ ოში ოზე ოსთან ოდან ოსთვის ომდე ოები ოებში",
]


def typed(data, word):
    """Each letter in a style of its own, as people mix them."""
    return "".join(data.draw(st.sampled_from(SPELLINGS[letter].split())) for letter in word)


@given(clusters, st.data())
def test_every_latin_spelling_reads_as_its_word(word, data):
    latin = typed(data, word)
    # Among nothing but capitals, R is r.
    assume(not latin.isupper())
    assert georgian.fold(word) in georgian.readings(latin)


@given(clusters)
def test_mtavruli_is_the_same_word(word):
    assert words(word.upper()) == [word]


@given(roots, st.sampled_from(DECLENSIONS), st.data())
def test_every_form_of_a_noun_shares_a_stem_with_it_in_either_script(root, declension, data):
    endings = declension.split()
    noun, form = root + endings[0], root + data.draw(st.sampled_from(endings))
    assert georgian.stems(noun) & georgian.stems(form)
    readings = georgian.readings(typed(data, form))
    assert any(georgian.stems(georgian.fold(noun)) & georgian.stems(key) for key in readings)


@given(roots, st.sampled_from("აეო"), st.sampled_from("ლრნმ"), st.sampled_from(["ის", "ით", "ები"]))
def test_a_stem_may_drop_its_last_vowel(root, vowel, last, ending):
    assert georgian.stems(f"{root}{vowel}{last}ი") & georgian.stems(f"{root}{last}{ending}")


@given(roots, roots)
def test_nouns_that_begin_differently_share_no_stem(one, other):
    assume(one[:3] != other[:3])
    assert georgian.stems(one + "ი").isdisjoint(georgian.stems(other + "ი"))


@pytest.mark.parametrize(
    "forms",
    ["order orders ordered ordering", "заказ заказа заказом заказы", "оплата оплаты оплатой"],
)
def test_english_and_russian_forms_have_one_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


@pytest.mark.parametrize(
    ("latin", "russian"), [("zhaloba", "жалоба"), ("schet", "счет"), ("dostavkoy", "доставкой")]
)
def test_latin_typed_russian_reaches_its_stem(latin, russian):
    assert stem(to_cyrillic(latin)) == stem(russian)


@given(st.text(), st.sampled_from([None, "en", "ka", "ka-Latn", "ru", "ru-Latn"]))
def test_any_text_gives_terms_of_bounded_length(text, language):
    assert all(len(term) <= 2 * MAX_WORD for term in terms(text * 20, language))
