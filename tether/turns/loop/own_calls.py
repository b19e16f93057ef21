"""Runs a call of one of Tether's own tools."""

from dataclasses import dataclass

from pydantic_core import to_json

from tether.actions.dialogue import Dialogue
from tether.knowledge.retrieval import Retriever
from tether.language.detection import detect
from tether.plumbing.db import Database
from tether.turns.loop import own_tools
from tether.turns.loop.results import Result
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import OpenTurn

MOST_CONTINUATIONS = 3  # In a row, with no message between them.
MOST_FOUND_TOOLS = 8


@dataclass(frozen=True)
class OwnCalls:
    db: Database
    retriever: Retriever

    async def run(
        self, turn: OpenTurn, understanding: Understanding, name: str, argument: str
    ) -> Result:
        """A handoff and a continuation are only noted here, and take effect with the answer."""
        match name:
            case own_tools.SEARCH:
                return await self._search(turn, argument)
            case own_tools.FIND_TOOLS:
                return _find_tools(turn, understanding, argument)
            case own_tools.WITHDRAW:
                return await self._withdraw(turn, understanding, argument)
            case own_tools.CONTINUE if turn.row.depth >= MOST_CONTINUATIONS:
                return _refused("no more turns without a message. Say what is left to do")
        return Result(status="ok", text="Noted.")

    async def _search(self, turn: OpenTurn, query: str) -> Result:
        found = await self.retriever.retrieve(turn.tenant, query, turn.owner.kind, turn=turn.row)
        text = to_json([passage.for_model() for passage in found]).decode()
        return Result(status="ok", text=text if found else "Nothing was found.", passages=found)

    async def _withdraw(self, turn: OpenTurn, understanding: Understanding, named: str) -> Result:
        action = next((each for each in understanding.actions if str(each.id) == named), None)
        if action is None:
            return _refused("this conversation has no such action")
        async with self.db.tenant(turn.tenant.id) as tx:
            dialogue = Dialogue(tx, turn.owner, understanding.language.reply, turn.row.evaluation)
            action = await dialogue.withdraw(action)
        if action.status != "rejected":
            return _refused(f"it is too late: the action's status is {action.status}")
        return Result(status="ok", text="Withdrawn. It will not run.", withdrawn=action)


def _find_tools(turn: OpenTurn, understanding: Understanding, query: str) -> Result:
    unoffered = turn.eligible - {*understanding.route.tools}
    found = turn.profile.router.rank(
        query, language=detect(query), eligible=unoffered, limit=MOST_FOUND_TOOLS
    )
    text = f"You now also have: {', '.join(found)}." if found else "There are no more tools."
    return Result(status="ok", text=text, found_tools=found)


def _refused(why: str) -> Result:
    return Result(status="refused", text=f"Error: {why}.")
