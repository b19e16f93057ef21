"""What a turn has to say, gathered from its scratch and not yet committed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from models.contracts.turn import DIRECT_ROUND, Outcome
from tether import blocks
from tether.actions.writes import Findings, Write
from tether.blocks import Block, TextBlock
from tether.claims import links
from tether.claims.check import Unknown
from tether.direct import answers
from tether.knowledge.retrieval import Passage
from tether.llm.exchange import Reply
from tether.turns import notices
from tether.turns.ground import Grounding
from tether.turns.loop import direct, requests, results
from tether.turns.loop.proposals import write_of
from tether.turns.loop.results import Called
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import GROUNDING, OpenTurn, reply_key


@dataclass(frozen=True)
class Wording:
    outcome: Outcome
    blocks: Sequence[Block] = ()
    staged: Sequence[tuple[Write, Findings]] = ()
    passages: Sequence[Passage] = ()
    reply: Reply | None = None  # The model's last, when the words are the model's.
    unknown: Unknown = field(default_factory=Unknown)  # What they claim without grounds.
    found_nothing: bool = False

    @property
    def is_an_answer(self) -> bool | None:
        """Whether a question got its answer. None if it was no question."""
        if self.outcome in ("greeting", "preference"):
            return None
        return self.outcome in ("answered", "direct", "action_decided") and not self.found_nothing


def write(turn: OpenTurn, understanding: Understanding, outcome: Outcome) -> Wording:
    """For a handoff or a decision it is empty: those are worded as they are committed."""
    language = understanding.language.reply
    match outcome:
        case "answered":
            return _by_model(turn) or write(turn, understanding, "no_answer")
        case "direct":
            return _direct(turn, understanding) or write(turn, understanding, "no_answer")
        case "handoff" | "action_decided":
            return Wording(outcome)
        case "out_of_scope" if turn.profile.pack.out_of_scope_message:
            text = turn.profile.pack.out_of_scope_message
        case "greeting" if understanding.route.thanks:
            text = notices.FAREWELL.say(language)
        case "no_answer" | "busy" | "over_quota" | "over_budget" if understanding.route.danger:
            text = notices.EMERGENCY.say(language)
        case "no_answer" if not turn.rounds and _is_for_customers(turn, understanding):
            text = notices.SIGN_IN.say(language)
        case _:
            text = notices.BY_OUTCOME[outcome].say(language)
    return Wording(outcome, [TextBlock(text=text)])


def _is_for_customers(turn: OpenTurn, understanding: Understanding) -> bool:
    """Whether a visitor asked about a domain that only signing in would open."""
    tools = [t for t in turn.profile.tools.values() if t.domain in understanding.route.domains[:1]]
    return (
        turn.owner.kind == "visitor"
        and any(tool.is_open_to("customer") for tool in tools)
        and not any(tool.is_open_to("visitor") for tool in tools)
    )


def _by_model(turn: OpenTurn) -> Wording | None:
    called, passages = results.of_turn(turn), turn.need(GROUNDING, Grounding).passages
    replies = [turn.need(reply_key(round), Reply) for round in turn.rounds or [1]]
    reply = next((each for each in replies[::-1] if each.text and not each.calls), replies[-1])
    unknown = requests.unknown_in(reply.text, turn)
    reply = reply.model_copy(update={"text": links.remove(reply.text, unknown.links)})
    written, staged = blocks.parse(reply.text), _staged(turn, called)
    if not (written or staged or any(each.result.withdrawn for each in called)):
        return None
    searched = [passage for each in called for passage in each.result.passages]
    sources = {(each.document_id, each.text): each for each in [*passages, *searched]}
    return Wording("answered", written, staged, list(sources.values()), reply, unknown)


def _direct(turn: OpenTurn, understanding: Understanding) -> Wording | None:
    language = understanding.language.reply
    match direct.plan(turn):
        case answers.Quote() as quote:
            return _quoted(quote, language)
        case answers.Ask() as ask:
            return Wording("direct", answers.asked(ask, language))
        case answers.Use(tool) if called := results.of_round(turn, DIRECT_ROUND):
            if staged := _staged(turn, called):
                return Wording("direct", staged=staged)
            result, passages = called[0].result, turn.need(GROUNDING, Grounding).passages
            if result.reason:
                return Wording("direct", [TextBlock(text=result.reason)])
            if result.status == "ok" and (found := answers.found(tool, result.text, language)):
                return Wording("direct", found)
            # "What does delivery cost?" reads as a search for a product, and a document answers it.
            if instead := answers.quote(understanding.prompt, passages):
                return _quoted(instead, language)
            if result.status == "ok" or result.http_status == 404:  # A failure would prove nothing.
                nothing = TextBlock(text=answers.NOT_FOUND.say(language))
                return Wording("direct", [nothing], found_nothing=True)
    return None


def _quoted(quote: answers.Quote, language: str) -> Wording:
    return Wording("direct", answers.quoted(quote.passage, language), passages=[quote.passage])


def _staged(turn: OpenTurn, called: list[Called]) -> list[tuple[Write, Findings]]:
    staged = [each for each in called if each.result.status == "staged"]
    writes = [write_of(turn, turn.profile.tools[c.tool], c.result.arguments or {}) for c in staged]
    # A turn that began on a release without rules has no findings.
    return [(w, c.result.findings or w.examine()) for w, c in zip(writes, staged, strict=True)]
