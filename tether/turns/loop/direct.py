"""The loop with no model: at most one tool call, which Tether plans by itself."""

from functools import partial

from pydantic_core import to_json

from models.contracts.turn import DIRECT_ROUND, Replied
from tether.direct import answers
from tether.direct.answers import Ask, Quote, Use
from tether.llm.exchange import Call, Reply
from tether.turns.ground import Grounding
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import GROUNDING, UNDERSTANDING, OpenTurn, OpenTurns, reply_key


def plan(turn: OpenTurn) -> Use | Ask | Quote | None:
    understanding = turn.need(UNDERSTANDING, Understanding)
    if turn.row.step or understanding.route.danger:
        return None
    passages = turn.need(GROUNDING, Grounding).passages
    tool = turn.profile.tools.get(understanding.route.pick or "")
    if tool is None or tool.direct is None:
        return answers.quote(understanding.prompt, passages)
    known = partial(turn.profile.router.knows, tool.name, language=understanding.language.detected)
    return answers.plan(tool, understanding.asked(), passages, known)


async def reply(turns: OpenTurns, turn: OpenTurn) -> Replied | None:
    """Stands in for the model's reply. None if nothing can be answered without one."""
    if not isinstance(planned := plan(turn), Use):
        return Replied(outcome="direct") if planned else None
    call = Call(id="direct", name=planned.tool.name, arguments=to_json(planned.arguments).decode())
    await turns.keep(turn, reply_key(DIRECT_ROUND), Reply(calls=[call]))
    return Replied(tools=[call.name], outcome="direct")
