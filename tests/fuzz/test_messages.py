"""Whatever a customer types, every rule that reads a message gives an answer."""

from importlib.resources import files
from string import ascii_letters, punctuation

from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz.damage import ODD_TEXTS, seeded
from tests.routing.conftest import catalog, route  # noqa: F401
from tether.actions.consent import Proposal, adds, corrects, decide
from tether.direct.arguments import read_arguments
from tether.knowledge import terms
from tether.language.reply import requested_language
from tether.memory import preference_patterns

GEORGIAN = "".join(map(chr, range(ord("ა"), ord("ჿ") + 1)))
RUSSIAN = "".join(map(chr, range(ord("а"), ord("я") + 1))) + "ё"
KNOWN = "".join((files("tether.routing") / name).read_text() for name in ("cues.txt", "bridge.txt"))
PARAMETERS = {
    "type": "object",
    "properties": {
        "order_id": {"type": "integer"},
        "amount": {"type": "number"},
        "day": {"type": "string", "format": "date"},
        "email": {"type": "string", "format": "email"},
        "size": {"enum": ["small", "large"]},
        "query": {"type": "string"},
    },
    "required": ["order_id", "day", "query"],
}

words = st.one_of(
    st.sampled_from(KNOWN.replace(",", " ").replace("*", "").split()),
    *(st.text(letters, min_size=1, max_size=3) for letters in (GEORGIAN, RUSSIAN, ascii_letters)),
    st.text("0123456789.,:/-" + "²٣", max_size=11),
    st.text(punctuation + "ьъ\n\u0301\u200d👍", max_size=2),
    # The API refuses NUL and lone surrogates before any rule sees them.
    st.sampled_from([text for text in ODD_TEXTS if text not in ("\0", "\ud800")]),
)
messages = st.builds(
    lambda chosen, case: case(" ".join(chosen)),
    st.lists(words, min_size=1, max_size=6),
    st.sampled_from([str, str.upper, str.title]),
)


@seeded(300)
@given(messages, messages)
def test_a_message_and_its_follow_up(route, first, second):  # noqa: F811
    assert set(route(first, second).tools) <= route.eligible
    decision = decide(first, [Proposal("cancel_order", {"order_id": 7, "note": second})])
    assert decision is None or decision.approved + decision.declined in ([], [0])
    assert {corrects(first), adds(first)} <= {True, False}
    assert requested_language(first) != ""
    assert all(found.value for found in preference_patterns.extract(first))
    assert len(terms.of_question(first).words) <= 2 * terms.END_WORDS
    assert all(0 <= term < 2**63 for term in terms.of_chunk(first, second))
    reading = read_arguments(PARAMETERS, [first, second])
    assert set(PARAMETERS["required"]) <= {*reading.arguments, *reading.missing}
