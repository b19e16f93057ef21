"""What a turn has to say, gathered from its scratch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, takewhile

from models.contracts.turn import DIRECT_ROUND, Outcome
from tether import blocks
from tether.blocks import Block, TextBlock
from tether.direct import answers as direct
from tether.knowledge.retrieval import Passage
from tether.llm.exchange import Reply
from tether.turns import calls, notices
from tether.turns.calls import Called
from tether.turns.grounding import Grounding
from tether.turns.understanding import Understanding
from tether.turns.work import GROUNDING, Work, reply_key


@dataclass(frozen=True)
class Draft:
    outcome: Outcome
    blocks: Sequence[Block] = ()
    staged: Sequence[Called] = ()
    passages: Sequence[Passage] = ()
    reply: Reply | None = None  # The model's last, when the words are the model's.


def write(work: Work, understanding: Understanding, outcome: Outcome) -> Draft:
    """For a handoff or a decision it is empty: those are worded as they are committed."""
    language = understanding.language.reply
    match outcome:
        case "answered":
            return _by_model(work) or write(work, understanding, "no_answer")
        case "direct":
            return _direct(work, understanding) or write(work, understanding, "no_answer")
        case "handoff" | "action_decided":
            return Draft(outcome)
        case "out_of_scope" if work.profile.pack.out_of_scope_message:
            text = work.profile.pack.out_of_scope_message
        case "greeting" if understanding.route.thanks:
            text = notices.FAREWELL.say(language)
        case "no_answer" if not _model_rounds(work) and _is_for_customers(work, understanding):
            text = notices.SIGN_IN.say(language)
        case _:
            text = notices.BY_OUTCOME[outcome].say(language)
    return Draft(outcome, [TextBlock(text=text)])


def all_calls(work: Work) -> list[Called]:
    rounds = [*_model_rounds(work), DIRECT_ROUND]
    return [called for round in rounds for called in calls.of_round(work, round)]


def _model_rounds(work: Work) -> list[int]:
    return list(takewhile(lambda round: reply_key(round) in work.scratch, count(1)))


def _is_for_customers(work: Work, understanding: Understanding) -> bool:
    """Whether a visitor asked about a domain that only signing in would open."""
    tools = [t for t in work.profile.tools.values() if t.domain in understanding.route.domains[:1]]
    return (
        work.owner.kind == "visitor"
        and any(tool.is_open_to("customer") for tool in tools)
        and not any(tool.is_open_to("visitor") for tool in tools)
    )


def _by_model(work: Work) -> Draft | None:
    passages = work.need(GROUNDING, Grounding).passages
    reply = work.need(reply_key(max(_model_rounds(work), default=1)), Reply)
    written, staged = blocks.parse(reply.text), _staged(all_calls(work))
    return Draft("answered", written, staged, passages, reply) if written or staged else None


def _direct(work: Work, understanding: Understanding) -> Draft | None:
    language, grounding = understanding.language.reply, work.need(GROUNDING, Grounding)
    match direct.plan(work, understanding, grounding):
        case direct.Quote() as quote:
            return _quoted(quote, language)
        case direct.Ask() as ask:
            return Draft("direct", direct.asked(ask, language))
        case direct.Use(tool) if called := calls.of_round(work, DIRECT_ROUND):
            if staged := _staged(called):
                return Draft("direct", staged=staged)
            if found := direct.found(tool, called[0].result, language):
                return Draft("direct", found)
            # "What does delivery cost?" reads as a search for a product, and a document answers it.
            if instead := direct.quote(understanding, grounding):
                return _quoted(instead, language)
            if not_found := direct.not_found(called[0].result, language):
                return Draft("direct", not_found)
    return None


def _quoted(quote: direct.Quote, language: str) -> Draft:
    return Draft("direct", direct.quoted(quote.passage, language), passages=[quote.passage])


def _staged(called: list[Called]) -> list[Called]:
    return [each for each in called if each.result.status == "staged"]
