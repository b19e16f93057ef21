"""A message that takes one of the choices that the last answer offered."""

from models.tables.conversations import Message
from tether.blocks import Choice, ChoicesBlock
from tether.direct import choices
from tether.knowledge import retrieval, sections
from tether.plumbing.db import Tx
from tether.routing.route import Route
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import OpenTurn


def taken(prompt: str, history: list[Message]) -> Choice | None:
    answers = [message for message in history if message.role in ("assistant", "staff")]
    for block in answers[-1].blocks if answers else ():
        if block["type"] == "choices":
            return choices.taken(prompt, ChoicesBlock(**block))
    return None


def route_of(choice: Choice, turn: OpenTurn, tools: list[str]) -> Route:
    """A heading may read as a greeting or as a request for staff, and is neither."""
    if choices.is_person(choice):
        return Route(intent="handoff")
    if named := choices.named_tool(choice.message, map(turn.profile.tools.__getitem__, tools)):
        return Route(intent="question", domains=[named[0].domain], tools=tools, pick=named[0].name)
    return Route(intent="question", tools=tools)


async def menu(tx: Tx, turn: OpenTurn, understanding: Understanding) -> list[Choice]:
    openings = []
    if understanding.has_documents:
        openings = await retrieval.openings(tx, turn.owner.kind, choices.DOCUMENTS_IN_VIEW)
    eligible = turn.eligible
    tools = [tool for name, tool in turn.profile.tools.items() if name in eligible]
    return choices.menu(tools, sections.of(openings), understanding.language.reply)
