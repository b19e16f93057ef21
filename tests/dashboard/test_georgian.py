import re

from api.routes.dashboard import STATIC

FOLDER = STATIC / "dashboard"
STRING = r'"((?:[^"\\]|\\.)*)"'
SOURCE = "\n".join(path.read_text() for path in FOLDER.rglob("*.js") if path.parent.name != "ka")
PAIRS = [
    pair
    for path in FOLDER.glob("ka/*.js")
    for pair in re.findall(rf"{STRING}:\s+{STRING},", path.read_text())
]


def test_every_english_string_has_one_georgian_and_none_is_left_over():
    said = set(re.findall(rf"\bt\(\s*{STRING}", SOURCE))

    assert sorted(english for english, _ in PAIRS) == sorted(said)


def test_only_literals_are_translated_so_that_none_escapes_the_count():
    assert re.findall(r'(?<!function )\bt\(\s*[^"\s].*', SOURCE) == []


def test_each_translation_is_georgian_and_has_the_same_blanks():
    for english, georgian in PAIRS:
        assert re.search("[ა-ჰ]", georgian), english
        assert set(re.findall(r"{\w+}", georgian)) == set(re.findall(r"{\w+}", english))
