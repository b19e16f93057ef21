"""The loop with no model: at most one tool call, which Tether plans by itself."""

from pydantic import BaseModel
from pydantic_core import to_json

from models.contracts.turn import DIRECT_ROUND, Replied
from tether.direct import rows, written
from tether.direct.choices import DOCUMENTS_IN_VIEW
from tether.direct.planning import Offer, Planner, Request, Use
from tether.knowledge import retrieval, sections
from tether.knowledge.sections import Section
from tether.llm.exchange import Call, Reply
from tether.plumbing.db import Database
from tether.turns.ground import Grounding
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import GROUNDING, UNDERSTANDING, OpenTurn, OpenTurns, reply_key

SHELF = "shelf"
CHUNKS = 8
MOST_TOOLS = 20


class Shelf(BaseModel, frozen=True):
    """The sections that are weighed against the tools."""

    sections: list[Section] = []


def planner(turn: OpenTurn) -> Planner | None:
    """None for what only a model or a person should answer."""
    understanding, profile = turn.need(UNDERSTANDING, Understanding), turn.profile
    route, language = understanding.route, understanding.language
    if turn.row.step or route.danger:
        return None
    in_reach = turn.eligible
    if turn.owner.kind == "visitor":
        in_reach |= profile.eligible("customer", deep=turn.row.deep)
    direct = {name for name in in_reach if profile.tools[name].direct is not None}
    names = profile.router.rank(
        understanding.prompt, language=language.detected, eligible=direct, limit=MOST_TOOLS
    )
    names = list(dict.fromkeys([*direct & {route.pick}, *names]))
    request = Request(
        understanding.asked(),
        language.detected,
        language.reply,
        route.pick,
        route.follow_up,
        understanding.led_by,
    )
    tools, shelf = [profile.tools[name] for name in names], turn.find(SHELF, Shelf) or Shelf()
    return Planner(request, tools, turn.eligible, shelf.sections, profile.router, profile.pack)


async def reply(db: Database, turns: OpenTurns, turn: OpenTurn) -> Replied | None:
    """Stands in for the model's reply. None if nothing bears on the message."""
    await turns.keep(turn, SHELF, await _shelf(db, turn))
    match (planning := planner(turn)) and planning.plan():
        case Use(tool, arguments):
            call = Call(id="direct", name=tool.name, arguments=to_json(arguments).decode())
            await turns.keep(turn, reply_key(DIRECT_ROUND), Reply(calls=[call]))
            return Replied(tools=[call.name], outcome="direct")
        case None | Offer(options=[]):
            return None
    return Replied(outcome="direct")


async def _shelf(db: Database, turn: OpenTurn) -> Shelf:
    """Openings join the chunks that share a word, since a customer's own words may share none."""
    understanding, reader = turn.need(UNDERSTANDING, Understanding), turn.owner.kind
    if not understanding.has_documents:
        return Shelf()
    async with db.tenant(turn.tenant.id) as tx:
        if not understanding.led_by and (
            answer := await written.answer_to(tx, understanding.prompt, reader)
        ):
            return Shelf(sections=[answer])
        question = f"{understanding.prompt}\n{understanding.led_by}"
        found = await retrieval.by_words(tx, question, reader, CHUNKS)
        openings = await retrieval.openings(tx, reader, DOCUMENTS_IN_VIEW)
    grounded = turn.need(GROUNDING, Grounding).passages
    message = turn.profile.router.read(question, understanding.language.detected)
    return Shelf(sections=rows.narrowed(sections.of([*openings, *grounded, *found]), message))
