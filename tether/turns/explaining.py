"""The `meta` of an answer: how it came about and what it cost."""

from models.contracts.turn import Ceiling
from tether.settings import Settings
from tether.spend.ledger import Spent
from tether.turns import drafts, notices
from tether.turns.answer import (
    CallExplained,
    Explanation,
    MemoryExplained,
    Meta,
    RouteExplained,
    Source,
)
from tether.turns.drafts import Draft
from tether.turns.understanding import Understanding
from tether.turns.work import Work


def explain(
    work: Work,
    understanding: Understanding,
    draft: Draft,
    ceiling: Ceiling | None,
    spent: Spent,
    settings: Settings,
) -> Meta:
    language = understanding.language
    if not draft.reply:
        language = language.model_copy(update={"reply": notices.spoken(language.reply)})
    sources = [Source.model_validate(each, from_attributes=True) for each in draft.passages]
    used_model = draft.reply or (draft.outcome == "no_answer" and spent.output_tokens)
    return Meta(
        outcome=draft.outcome,
        model=settings.model_for(deep=work.turn.deep) if used_model else None,
        preview=understanding.preview,
        language=language,
        knowledge=list(dict.fromkeys(source.title for source in sources)),
        sources=sources if settings.include_sources_in_meta else None,
        usage=spent,
        explain=Explanation(
            route=RouteExplained.model_validate(understanding.route, from_attributes=True),
            memory=MemoryExplained(
                owner=work.owner.kind,
                prior_messages=len(understanding.history),
                preference_keys=list(understanding.preferences),
            ),
            tool_calls=[
                CallExplained(
                    name=called.tool,
                    **called.result.model_dump(include={"status", "attempts", "ms"}),
                    arguments=called.result.arguments if work.turn.evaluation else None,
                )
                for called in drafts.all_calls(work)
            ],
            ceiling=ceiling,
        ),
    )
