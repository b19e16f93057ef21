import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tether.language.consent import consent

YES = """yes | Yes. | YES!!! | yes please | yes, go ahead | I confirm | ok, do it | yes 👍 | კი
    | ᲓᲘᲐᲮ | კი, ვადასტურებ | კი ბატონო | ki | xo | ho | diax | diakh, madloba | Да
    | да, подтверждаю | da | podtverzhdayu | да, конечно"""
NO = """no | No, thanks | nope | don't do it | don’t confirm | არა | არა, მადლობა | არ მინდა | ara
    | ar vadastureb | нет | Нет, спасибо | не надо | не подтверждаю | net | nyet"""
NEITHER = """ | ok | sure | 👍 | thanks | please | yes? | yes... | yes… | yes but later
    | yes, 20 only | yes no | no, do it | no problem | not sure | cancel | yes cancel
    | no, cancel it | stop
    | yesterday | "yes" | yes 🤔 | yes ❌ | y | კარგი | კი მაგრამ | ki ara | ki? | ho ho ho | xo xo
    | არა უშავს | да нет | да нет наверное | да ладно | ну да | не, надо | да? | хорошо | отмена"""


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (text.strip(), meaning)
        for texts, meaning in [(YES, True), (NO, False), (NEITHER, None)]
        for text in texts.split("|")
    ],
)
def test_only_a_plain_answer_decides(text, meaning):
    assert consent(text) is meaning


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(YES.split("|")), st.text(), st.sampled_from(["?", " 5", " but", " if"]))
def test_a_question_a_number_or_a_condition_undoes_any_yes(yes, noise, doubt):
    assert consent(f"{yes}{doubt} {noise}") is None
