"""Gathers a turn's wording from its scratch, by how the turn ended."""

from models.contracts.turn import Outcome
from tether import blocks
from tether.blocks import TextBlock
from tether.claims import links
from tether.direct import choices
from tether.llm.exchange import Reply
from tether.turns import notices
from tether.turns.account import direct
from tether.turns.account.wording import Wording, staged_by
from tether.turns.ground import Grounding
from tether.turns.loop import requests, results
from tether.turns.loop.direct import SHELF, planner
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import GROUNDING, OpenTurn, reply_key


def write(turn: OpenTurn, understanding: Understanding, outcome: Outcome) -> Wording:
    """For a handoff or a decision it is empty: those are worded as they are committed."""
    language = understanding.language.reply
    match outcome:
        case "answered":
            return _by_model(turn) or write(turn, understanding, "no_answer")
        case "no_answer" if understanding.is_blank:
            return Wording(outcome)  # What was missed is added as it is committed.
        case "direct" if planning := planner(turn):
            return direct.write(turn, planning)
        case "no_answer" if SHELF in turn.scratch and (planning := planner(turn)):
            return direct.write(turn, planning)
        case "handoff" | "action_decided":
            return Wording(outcome)
        case "out_of_scope" if turn.profile.pack.out_of_scope_message:
            text = turn.profile.pack.out_of_scope_message
        case "greeting" if understanding.route.thanks:
            text = notices.FAREWELL.say(language)
        case "no_answer" | "busy" | "over_quota" | "over_budget" if understanding.route.danger:
            text = notices.EMERGENCY.say(language)
        case "over_quota" | "over_budget" if turn.row.in_share:
            text = notices.OVER_SHARE.say(language)
        case "greeting" if understanding.menu:
            menu = choices.block(understanding.menu, turn.owner.kind, language)
            return Wording(outcome, [TextBlock(text=notices.GREETING.say(language)), *menu])
        case _:
            text = notices.BY_OUTCOME[outcome].say(language)
    return Wording(outcome, [TextBlock(text=text)])


def _by_model(turn: OpenTurn) -> Wording | None:
    called, passages = results.of_turn(turn), turn.need(GROUNDING, Grounding).passages
    replies = [turn.need(reply_key(round), Reply) for round in turn.rounds or [1]]
    reply = next((each for each in replies[::-1] if each.text and not each.calls), replies[-1])
    unknown = requests.unknown_in(reply.text, turn)
    reply = reply.model_copy(update={"text": links.remove(reply.text, unknown.links)})
    written, staged = blocks.parse(reply.text), staged_by(turn, called)
    if not (written or staged or any(each.result.withdrawn for each in called)):
        return None
    searched = [passage for each in called for passage in each.result.passages]
    sources = {(each.document_id, each.text): each for each in [*passages, *searched]}
    return Wording("answered", written, staged, list(sources.values()), reply, unknown)
