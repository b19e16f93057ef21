"""The questions that were refused, cut short or badly answered, until they are mended."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

from models.contracts.turn import Ceiling
from tether import instructions
from tether.inbox.desk import staff_id
from tether.insights.figures import REAL_TURN, start_of
from tether.insights.turns import EXCERPT_CHARACTERS, PROMPT, VISIBLE
from tether.insights.worth import BAD_SCORE
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict
from tether.plumbing.settings import Settings
from tether.profiles import Profile
from tether.tenancy import tenants
from tether.tenancy.callers import Caller
from tether.tenancy.owners import OwnerKind
from tether.turns import store
from tether.turns.route.understanding import Situation, read

LATEST_TURNS = 2_000  # Bounds the scan, as a month over budget has many.
MOST_REROUTED = 200
LONGEST_PERIOD_DAYS = 366

Refusal = Literal["out_of_scope", "no_answer", "over_quota", "over_budget"]
BadAnswer = Literal["found_nothing", "flagged", "badly_rated"]


def _plain(text: str) -> str:
    """SQL for what two askings of one question have in common."""
    return f"lower(btrim(left({text}, {EXCERPT_CHARACTERS}), e' ?!.\\n'))"


# A bad rating is laid on the last answer before it.
_ASKED = f"""
    with failed as (
        select id, created_at, conversation_id, number, null as comment, case
                when ceiling is not null then ceiling when found_nothing then 'found_nothing'
                when flagged then 'flagged' else outcome
            end as reason
        from turns where tenant_id = current_tenant() and created_at >= $2 and {REAL_TURN}
            and (ceiling is not null or found_nothing or flagged
                or outcome in ('out_of_scope', 'no_answer', 'over_quota', 'over_budget'))
            and not mended and {VISIBLE}
        order by created_at desc limit {LATEST_TURNS}
    ), rated as (
        select turns.id, turns.created_at, conversation_id, number, rating_comment, 'badly_rated'
        from (
            select id, rated_at, rating_comment from conversations
            where tenant_id = current_tenant() and rated_at >= $2 and rating_score <= {BAD_SCORE}
                and owner_kind <> 'staff'
            order by rated_at desc limit {LATEST_TURNS}
        ) disliked, lateral (
            select id, created_at, conversation_id, number, mended from turns
            where conversation_id = disliked.id and created_at < rated_at and {REAL_TURN}
                and outcome in ('answered', 'direct') and step is null
            order by number desc limit 1
        ) turns where not mended
    ), asked as materialized (
        select *, left({PROMPT}, {EXCERPT_CHARACTERS}) as prompt from (
            select * from failed where id not in (select id from rated)
            union all select * from rated
        ) asked
    )
"""
# A document that has the question as its title answers what was asked before it was written.
_GROUPED = f"""
    {_ASKED}, written as (
        select {_plain("title")} as question, max(updated_at) as written_at
        from documents where tenant_id = current_tenant() and updated_at >= $2 group by 1
    ), grouped as (
        select reason, count(*), max(created_at) as last_asked_at,
            (array_agg(id order by created_at desc))[1] as turn_id,
            (array_agg(prompt order by created_at desc))[1] as prompt,
            (array_agg(comment order by comment is null, created_at desc))[1] as comment
        from asked left join written on question = {_plain("prompt")}
        where prompt <> '' and created_at > coalesce(written_at, '-infinity')
        group by reason, {_plain("prompt")}
        order by count(*) desc, last_asked_at desc limit $3
    )
    select *, (
        select call ->> 'name'
        from turns, json_array_elements(answer #> '{{meta,explain,tool_calls}}') call
        where id = turn_id group by 1 order by sum((call ->> 'ms')::int) desc limit 1
    ) as tool, (
        select owner_kind from turns join conversations on conversations.id = conversation_id
        where turns.id = turn_id
    ) as owner_kind
    from grouped order by count desc, last_asked_at desc
"""
_MARK = f"""
    {_ASKED} update turns set mended = true where id = any(array(
        select id from asked where {_plain("prompt")} = (
            select {_plain(PROMPT)} from turns asked where id = $3
        )
    ))
"""


class Question(BaseModel):
    prompt: str
    reason: Refusal | Ceiling | BadAnswer
    count: int
    last_asked_at: datetime
    turn_id: UUID  # The latest.
    tool: str | None  # The one in which that turn spent the most time.
    comment: str | None  # That came with a bad rating.
    owner_kind: OwnerKind


async def listed(
    tx: Tx, caller: Caller, profile: Profile, settings: Settings, days: int, limit: int
) -> list[Question]:
    """The most asked first, without those refused as out of scope that would no longer be."""
    questions: list[Question] = []
    most = limit + MOST_REROUTED
    for record in await tx.records(_GROUPED, staff_id(caller), start_of(days), most):
        question = Question(**record)
        if question.reason == "out_of_scope":
            situation = Situation(question.owner_kind)
            now = await read(tx, question.prompt, situation, profile, settings)
            if now.route.intent != "out_of_scope":
                continue
        questions.append(question)
        if len(questions) == limit:
            break
    return questions


async def mend(tx: Tx, caller: Caller, turn_id: UUID, instruction: str | None) -> None:
    """Takes the turn's question off the list until it fails again, perhaps by a new rule."""
    await store.find(tx, caller, turn_id)
    await tx.execute(_MARK, staff_id(caller), start_of(LONGEST_PERIOD_DAYS), turn_id)
    if instruction:
        await _add_instruction(tx, instruction, caller.actor)


async def _add_instruction(tx: Tx, instruction: str, actor: str) -> None:
    await tx.execute("select from tenants where id = current_tenant() for no key update")
    text = await instructions.load(tx, (await tenants.current(tx)).instructions_version)
    if f"\n{instruction}\n" in f"\n{text}\n":  # The request was sent again.
        return
    text = f"{text.rstrip()}\n\n{instruction}".lstrip()
    if len(text) > instructions.MAX_CHARACTERS:
        raise Conflict(
            "instructions_full",
            f"The instructions would pass {instructions.MAX_CHARACTERS:,} characters."
            " Shorten them first.",
        )
    await instructions.register(tx, text, actor)
