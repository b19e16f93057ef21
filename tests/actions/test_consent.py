import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tether.actions.consent import Decision, Proposal, adds, corrects, decide

CANCEL = Proposal("cancel_order", {"order_id": "1042"})
OTHER = Proposal("cancel_order", {"order_id": 1077})
REFUND = Proposal("refund_order", {"order_id": "1050", "amount": 45.0, "reason": "no use"})
APPROVED, DECLINED, AGAIN = Decision(approved=[0]), Decision(declined=[0]), Decision()

YES = """yes | Yes. | YES!!! | yes please | yes, go ahead | I confirm | ok, do it | yes 👍 | კი
    | ᲓᲘᲐᲮ | კი, ვადასტურებ | კი ბატონო | ki | xo | ho | diax | diakh, madloba | Да
    | да, подтверждаю | da | podtverzhdayu | да, конечно | Yes, cancel it | yes, correct
    | Perfect, yes | Yes, please proceed with the cancellation. Thank you! | yes cancel
    | yes I do
    | yes cancel order 1042 | yes, I want to cancel my order #1042 | sure, cancel it
    | да, отменяйте | да, отмените заказ 1042 | da, otmenite zakaz | да, всё верно
    | კი, გააუქმეთ | ki gaauqmet | კი, გააუქმეთ შეკვეთა 1042 | ki, gaauqme shekveta"""
NO = """no | No, thanks | nope | don't do it | don’t confirm | არა | არა, მადლობა | არ მინდა | ara
    | ar vadastureb | нет | Нет, спасибо | не надо | не подтверждаю | net | nyet | don't
    | actually no, keep it | never mind | I changed my mind | нет, не отменяйте | no, stop
    | არა, მოიცადეთ | ar gaauqmot | ne nado | please don't cancel order 1042 | of course not"""
VAGUE = """ok | sure | 👍 | maybe | not sure | hmm | yes... | yes… | cancel | stop | ok cancel
    | cancel it | no, cancel | wait | 2 | 1042 | y | კარგი | хорошо | отмена | да ладно | ne znayu
    | just a second"""
NEITHER = """ | thanks | please | yes? | yes but later | yes, 20 only | yes no | no, do it | why?
    | how much? | no problem | no, cancel it | yesterday | "yes" | yes 🤔 | yes ❌ | კი მაგრამ
    | ki ara | ki? | ho ho ho | xo xo | არა უშავს | да нет | да нет наверное | ну да | не, надо
    | да? | no, order 1043 | yes, 10420 | yes 1042.5 | yes, cancel order 1 | yes, refund it
    | yes, cancel both | yes, cancel my orders | yes, order it | да, закажите | ki, sheukvetet
    | yes, I cancelled it | да, я отменил | yes, correct it | don't, cancel it | don't wait
    | yes, undo it | yes, keep it | 1043"""


def each(texts):
    return [text.strip() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("text", "decision"),
    [
        (text, decision)
        for texts, decision in [(YES, APPROVED), (NO, DECLINED), (VAGUE, AGAIN), (NEITHER, None)]
        for text in each(texts)
    ],
)
def test_an_answer_to_one_cancellation(text, decision):
    assert decide(text, [CANCEL]) == decision


@pytest.mark.parametrize(
    ("proposal", "text", "decision"),
    [
        (REFUND, "1", APPROVED),
        (REFUND, "yes, refund the $45", APPROVED),
        (REFUND, "да, верните деньги", APPROVED),
        (REFUND, "ki, damibrunet", APPROVED),
        (REFUND, "კი, დააბრუნეთ თანხა", APPROVED),
        (REFUND, "cancel", DECLINED),
        (REFUND, "yes, cancel it", None),
        (REFUND, "да, отменяйте", None),
        (REFUND, "yes, refund 40", None),
        (REFUND, "yes, no use", None),
        (Proposal("create_booking", {}), "yes, book it", APPROVED),
        (Proposal("bookings_cancel", {}), "yes, book it", None),
        (Proposal("cancel_refund", {}), "yes, refund it", None),
        (Proposal("block_card", {}), "yes, freeze my card", APPROVED),
        (Proposal("block_card", {}), "yes, unblock it", None),
        (Proposal("block_card", {}), "да, разблокируйте", None),
    ],
)
def test_only_the_proposals_own_words_approve(proposal, text, decision):
    assert decide(text, [proposal]) == decision


@pytest.mark.parametrize(
    ("texts", "decision"),
    [
        ("both | all | yes to all | оба | ორივე | 2 and 1 | 1,2", Decision(approved=[0, 1])),
        ("1 | პირველი | pervyy | yes, cancel order 1042 | the first one", APPROVED),
        ("the second | 1050 | refund 1050 | второй | meore", Decision(approved=[1])),
        ("only the first | только первый | mxolod pirveli", Decision(approved=[0], declined=[1])),
        ("no | neither | none of them | არცერთი", Decision(declined=[0, 1])),
        ("don't refund 1050", Decision(declined=[1])),
        ("yes | да | 3 | 1 and 3 | yes, cancel it | one second | cancel 1050", AGAIN),
        ("cancel both | not the first | no, 2 | order 2 | 12 | 1 or 2", None),
    ],
)
def test_an_answer_to_two(texts, decision):
    for text in each(texts):
        assert decide(text, [CANCEL, REFUND]) == decision, text


def test_what_could_mean_two_things_approves_neither():
    assert decide("2 and 3", [CANCEL, OTHER, REFUND]) == Decision(approved=[1, 2])
    assert decide("both", [CANCEL, OTHER, REFUND]) is None
    assert decide("2", [Proposal("cancel_order", {"id": 2}), OTHER]) == AGAIN
    assert decide("1042", [CANCEL, Proposal("refund_order", CANCEL.arguments)]) == AGAIN


def test_a_long_message_is_no_decision():
    assert decide("yes " * 60, [CANCEL]) is None


DOUBTS = """not | don't | no | never | if | unless | but | when | ? | не | нет | если | но | ne
    | esli | არ | არა | ნუ | თუ | მაგრამ | ar | nu | tu | magram"""


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(each(f"{YES} | both | the first | оба | ორივე")).map(str.split),
    st.sampled_from(each(DOUBTS)) | st.integers(2000, 99999).map(str),
    st.integers(0, 9),
    st.sampled_from([[CANCEL], [CANCEL, OTHER]]),
)
def test_a_negation_a_condition_or_a_foreign_id_undoes_any_yes(words, doubt, at, proposals):
    decision = decide(" ".join([*words[:at], doubt, *words[at:]]), proposals)
    assert not (decision and decision.approved)


def test_a_correction_is_told_from_an_addition():
    corrections = """no, 1043 | I meant the blue one | 1043 instead | actually make it two | не тот
        | ne tot zakaz | ამის ნაცვლად 1043 | ara, 1043 | sorry, 1043"""
    additions = """also 1043 | cancel 1043 too | and 1043 | another one | ещё 1043 | и 1043
        | 1043 tozhe | ასევე 1043 | kidev erti"""
    neither = "I want a refund | it is too late | no thanks | da | заказ ещё не пришёл"
    for texts, expected in [(corrections, (1, 0)), (additions, (0, 1)), (neither, (0, 0))]:
        for text in each(texts):
            assert (corrects(text), adds(text)) == expected, text
