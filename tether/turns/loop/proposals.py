"""A call of a write: it is looked up and ruled on, so that the model hears how it stands."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import to_json

from tether.actions import ruling
from tether.actions.lookups import LookupFailed, Lookups
from tether.actions.writes import Write
from tether.plumbing.db import Database
from tether.tools.dispatch import Dispatcher
from tether.tools.tool import Tool
from tether.turns.loop.results import Result
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import UNDERSTANDING, OpenTurn

STAGED = (
    "Staged, not run: nothing has happened yet. It runs only if {approver} approves it, and Tether"
    " asks for that under your answer. Say briefly that it awaits approval, and give no result."
)
APPROVERS = {"owner": "the user", "staff": "a member of staff"}
DENIED = "Error: not staged. The business's rules forbid it, and the user may be told why: {reason}"
# The lookup's own error stays unsaid, since its tool may be closed to this owner.
NOT_CHECKED = "not staged, because the host could not be asked about it just now."


def write_of(turn: OpenTurn, tool: Tool, arguments: dict[str, Any]) -> Write:
    language = turn.need(UNDERSTANDING, Understanding).language.reply
    return Write(tool, arguments, turn.owner, language)


@dataclass(frozen=True)
class Proposals:
    db: Database
    dispatcher: Dispatcher

    async def propose(self, turn: OpenTurn, write: Write, timeout: float) -> Result:
        """It is ruled on again as the answer commits, when other turns may have drawn."""
        examined = await self._examine(turn, write, timeout)
        if (findings := examined.findings) is None:
            return examined
        verdict = findings.verdict
        if write.tool.allowances:
            superseded = turn.need(UNDERSTANDING, Understanding).superseded_by(write)
            async with self.db.tenant(turn.tenant.id) as tx:
                but = [action.id for action in superseded]
                verdict = await ruling.decide(tx, write, findings, pending=True, but=but)
        if verdict.then == "deny":
            text = DENIED.format(reason=to_json(verdict.reason).decode())
            update = {"status": "denied", "text": text, "reason": verdict.reason}
        else:
            update = {"status": "staged", "text": STAGED.format(approver=APPROVERS[verdict.then])}
        return examined.model_copy(update=update)

    async def recheck(self, turn: OpenTurn, index: int, timeout: float) -> Result:
        """Fresh facts for an action that the message approves."""
        action = turn.need(UNDERSTANDING, Understanding).rechecked(turn.profile)[index]
        write = Write(
            turn.profile.tools[action.tool], action.arguments, turn.owner, action.language
        )
        return await self._examine(turn, write, timeout)

    async def _examine(self, turn: OpenTurn, write: Write, timeout: float) -> Result:
        session_id = turn.conversation.session_id
        lookups = Lookups(self.dispatcher, turn.tenant, turn.profile.tools, session_id, turn.id)
        try:
            findings = await lookups.examine(write, timeout)
        except LookupFailed as failure:
            return Result.of(replace(failure.attempt, text=NOT_CHECKED), write.arguments)
        attempts = 1 if write.tool.lookup else 0
        return Result(
            status="ok", text="", attempts=attempts, arguments=write.arguments, findings=findings
        )
