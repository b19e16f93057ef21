"""The `meta` of an answer: how it came about and what it cost."""

from models.contracts.turn import Ceiling
from tether.claims.check import Unknown
from tether.llm import own
from tether.llm.exchange import Reply
from tether.plumbing.settings import Settings
from tether.routing.route import Route
from tether.spend.ledger import Spent
from tether.turns import notices
from tether.turns.account import faults
from tether.turns.account.wording import Wording
from tether.turns.answer import (
    CallExplained,
    CheckExplained,
    Explanation,
    MemoryExplained,
    Meta,
    RouteExplained,
    Source,
)
from tether.turns.loop import results
from tether.turns.loop.requests import SENT_BACK
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import OpenTurn, reply_key


def explain(
    turn: OpenTurn,
    understanding: Understanding,
    wording: Wording,
    ceiling: Ceiling | None,
    spent: Spent,
    settings: Settings,
) -> Meta:
    language = understanding.language
    if not wording.reply:
        language = language.model_copy(update={"reply": notices.spoken(language.reply)})
    sources = [Source.model_validate(each, from_attributes=True) for each in wording.passages]
    used_model = wording.reply or (wording.outcome == "no_answer" and spent.output_tokens)
    return Meta(
        outcome=wording.outcome,
        model=_model(turn, wording, settings) if used_model else None,
        preview=understanding.preview,
        language=language,
        knowledge=list(dict.fromkeys(source.title for source in sources)),
        sources=sources if settings.include_sources_in_meta else None,
        usage=spent,
        explain=Explanation(
            route=_route(understanding.route, wording),
            memory=MemoryExplained(
                owner=turn.owner.kind,
                prior_messages=len(understanding.history),
                preference_keys=list(understanding.preferences),
            ),
            tool_calls=[
                CallExplained(
                    name=called.tool,
                    **called.result.model_dump(include={"status", "attempts", "ms"}),
                    arguments=called.result.arguments if turn.row.evaluation else None,
                )
                for called in results.of_turn(turn)
            ],
            ceiling=ceiling,
            check=_check(turn.find(SENT_BACK, Unknown) or Unknown(), wording.unknown),
            faults=list(faults.found(turn, settings)) if turn.row.evaluation else None,
        ),
    )


def _model(turn: OpenTurn, wording: Wording, settings: Settings) -> str:
    """Who wrote the answer, or else who replied last."""
    reply = wording.reply or turn.find(reply_key(len(turn.rounds)), Reply)
    if reply and reply.model:
        return reply.model
    return own.settings_of(turn.tenant, settings).model_for(deep=turn.row.deep)


def _route(route: Route, wording: Wording) -> RouteExplained:
    tools = sorted(route.tools, key=lambda name: name != wording.pick)
    return RouteExplained(intent=route.intent, domains=route.domains, tools=tools)


def _check(sent_back: Unknown, left: Unknown) -> CheckExplained | None:
    if not (sent_back or left):
        return None
    return CheckExplained(
        sent_back=[*sent_back.links, *sent_back.ids],
        removed_links=left.links,
        unknown_ids=left.ids,
        unknown_sums=left.sums,
        flagged=bool(left),
    )
