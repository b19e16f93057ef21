"""One call of a tool, checked and then run or staged. A write never runs here."""

import time
from dataclasses import dataclass
from uuid import uuid5

from pydantic_core import from_json

from models.contracts.turn import CALL_ATTEMPTS, RECHECK_ROUND, FailedToolCall, ToolCall
from tether.llm.exchange import Reply
from tether.plumbing import traces
from tether.plumbing.errors import TryAgain
from tether.plumbing.settings import Settings
from tether.tools import nulls, schemas
from tether.tools.dispatch import Dispatcher, Invocation
from tether.turns.loop import own_tools
from tether.turns.loop.own_calls import OwnCalls
from tether.turns.loop.proposals import Proposals, write_of
from tether.turns.loop.results import NOT_RUN, Result
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import UNDERSTANDING, OpenTurn, OpenTurns, reply_key, result_key

MOST_IN_A_ROUND = 24
LONGEST_OWN_ARGUMENT = 1_000
NOT_JSON = object()
# A retry needs at least this long before the deadline.
RETRY_SECONDS = 1


@dataclass(frozen=True)
class Tools:
    turns: OpenTurns
    dispatcher: Dispatcher
    own_calls: OwnCalls
    proposals: Proposals
    settings: Settings

    async def call(self, step: ToolCall, attempt: int) -> Result:
        """One attempt, unless an earlier one has left a result. Raises TryAgain."""
        key = result_key(step.round, step.index)
        turn = await self.turns.load(step, [UNDERSTANDING, reply_key(step.round), key])
        if kept := turn.find(key, Result):
            return kept
        began = time.monotonic()
        result = await self._run(turn, step)
        if result.attempts:
            ms = round((time.monotonic() - began) * 1000)
            result = result.model_copy(update={"attempts": attempt, "ms": ms})
        if result.is_worth_retrying and step.seconds_left() > RETRY_SECONDS:
            # If no attempt follows, the model is told this. The host's words cannot go by Temporal.
            await self.turns.keep(turn, _failure_key(step, attempt), result)
            raise TryAgain(result.status)
        return await self.turns.keep(turn, key, result)

    async def give_up(self, step: FailedToolCall) -> Result:
        """Fixes the result of a call whose attempts have run out, so no late one can change it."""
        keys = [_failure_key(step, attempt) for attempt in range(1, CALL_ATTEMPTS + 1)]
        turn = await self.turns.load(step, keys)
        failures = [failure for key in keys if (failure := turn.find(key, Result))]
        if failures and not step.timed_out:
            result = failures[-1]
        else:
            attempts = CALL_ATTEMPTS if step.is_exhausted else min(len(failures) + 1, CALL_ATTEMPTS)
            text = "Error: the host did not answer in time."
            result = Result(status="timeout", text=text, attempts=attempts, ms=step.ms)
        return await self.turns.keep(turn, result_key(step.round, step.index), result)

    async def _run(self, turn: OpenTurn, step: ToolCall) -> Result:
        if turn.is_handed_off or (seconds := min(step.seconds, step.seconds_left())) <= 0:
            return NOT_RUN
        if step.round == RECHECK_ROUND:
            return await self.proposals.recheck(turn, step.index, seconds)
        call = turn.need(reply_key(step.round), Reply).calls[step.index]
        try:
            arguments = from_json(call.arguments.strip() or "{}", allow_inf_nan=False)
        except ValueError:
            arguments = NOT_JSON
        if call.name not in turn.eligible:
            return await self._run_own(turn, call.name, arguments)
        if arguments is NOT_JSON:
            return _invalid("they are not JSON")
        tool = turn.profile.tools[call.name]
        if isinstance(arguments, dict):
            arguments = nulls.left_out(tool.parameters, tool.bound(arguments, turn.owner))
        if problems := schemas.problems(tool.parameters, arguments):
            return _invalid(problems)
        if tool.kind == "write":
            return await self.proposals.propose(turn, write_of(turn, tool, arguments), seconds)
        # The arguments are in the key: a turn that begins again may put another call in this place.
        key = uuid5(turn.id, f"{step.round}:{step.index}:{call.name}:{call.arguments}")
        session_id = turn.conversation.session_id
        invocation = Invocation(
            turn.tenant, tool, arguments, turn.owner, session_id, turn.id, str(key)
        )
        return Result.of(await self.dispatcher.send(invocation, seconds), arguments)

    async def _run_own(self, turn: OpenTurn, name: str, arguments: object) -> Result:
        understanding = turn.need(UNDERSTANDING, Understanding)
        offered = {
            tool.name: tool for tool in own_tools.offered(turn, understanding, self.settings)
        }
        if name not in offered:
            return Result(status="not_offered", text="Error: there is no such tool here.")
        [parameter] = offered[name].parameters["required"]
        given = arguments.get(parameter) if isinstance(arguments, dict) else None
        if not (isinstance(given, str) and (argument := given.strip()[:LONGEST_OWN_ARGUMENT])):
            return _invalid(f"`{parameter}` must be some text")
        with traces.tool_call(name, "own"):
            result = await self.own_calls.run(turn, understanding, name, argument)
        return result.model_copy(update={"attempts": 1, "arguments": {parameter: argument}})


def _failure_key(step: ToolCall, attempt: int) -> str:
    return f"failure:{step.round}:{step.index}:{attempt}"


def _invalid(why: str) -> Result:
    return Result(status="invalid_arguments", text=f"Error: the arguments are invalid: {why}.")
