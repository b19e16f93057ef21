import pytest
from hypothesis import given
from hypothesis import strategies as st

from tether.llm.thoughts import Thoughts, without_thoughts


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<think>\nHm.\n</think>\n\nIt has shipped.", "It has shipped."),
        (" <think></think><thought>Hm.</thought>დიახ.", "დიახ."),
        ("Yes. <thinking>Or is it?</thinking>Today.", "Yes. Today."),
        ("<think>Cut short", ""),
        ("The template opened it.</think>\nYes.", "Yes."),
        ("Write <think> in the field.", "Write <think> in the field."),
        ("1 < 2, and <b>so</b> on <th", "1 < 2, and <b>so</b> on <th"),
    ],
)
def test_only_what_is_not_thought_is_shown(written, shown):
    assert without_thoughts(written) == shown


@given(
    parts=st.lists(st.sampled_from(["<think>secret <b></think>", "word ", "<", "<t", "\n"])),
    size=st.integers(1, 9),
)
def test_no_way_of_cutting_a_stream_lets_a_thought_through(parts, size):
    text, thoughts = "".join(parts), Thoughts()
    shown = "".join(thoughts.drop(text[at : at + size]) for at in range(0, len(text), size))
    assert shown + thoughts.rest() == "".join(p for p in parts if "secret" not in p).lstrip()
