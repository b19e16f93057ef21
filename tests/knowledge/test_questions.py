import random

import pytest

from tether.knowledge import questions


@pytest.mark.parametrize(
    ("title", "typed"),
    [
        ("სად ხართ?", ["sad khart", "SAD XART!!", "sad xarT", "ᲡᲐᲓ ᲮᲐᲠᲗ", "სად, ხართ 🙂"]),
        ("ღია ხართ?", ["Ria xarT", "ghia khart", "gia xart?"]),
        ("რა ღირს?", ["Ra ghirs?", "ra Rirs", "Ra Rirs?"]),
        ("Где вы?", ["где  вы", "gde vy", "Gde vi?"]),
        ("What's the Wi-Fi?", ["whats the wifi", "What’s the WiFi ?"]),
    ],
)
def test_a_question_has_one_key_however_it_is_typed(title, typed):
    assert [each for each in typed if questions.key(title) not in questions.keys(each)] == []


def test_other_words_or_numbers_make_another_question():
    asked = ["Size 1.5?", "Size 15?", "Where are you?", "Who are you?", "სად ხართ?", "ვინ ხართ?"]
    assert len(set(map(questions.key, asked))) == len(asked)
    assert questions.keys("?!") == set()


def test_any_title_is_found_by_itself():
    chance = random.Random(1)
    for _ in range(500):
        title = "a" + "".join(chance.choices("aRhtsTİß'’ -?1ღთᲦщЁь\u0301", k=chance.randrange(20)))
        assert questions.key(title) in questions.keys(title), title
