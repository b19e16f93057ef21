"""Confirming an action: its tool's rules are asked again, with facts fetched since."""

from dataclasses import dataclass
from typing import Literal

from pydantic_core import from_json

from models.tables.actions import Action
from tether.actions import allowances, decisions, ruling, store
from tether.actions.views import owner_of, status_of
from tether.actions.writes import Findings, Write
from tether.conversations import store as conversations
from tether.plumbing.db import Tx
from tether.tools import catalog
from tether.tools.tool import Tool

CONFIRMED = ("executing", "succeeded", "failed", "unknown")

Obstacle = Literal["lookup_failed", "action_denied", "staff_approval_required", "facts_changed"]


@dataclass(frozen=True)
class Approver:
    actor: str
    may_decide: bool  # What needs staff.
    saw: str  # The summary that they approve.


@dataclass(frozen=True)
class Confirmation:
    """An obstacle is not raised, since what it does to the action must commit."""

    action: Action
    obstacle: Obstacle | None = None
    is_news: bool = False  # The obstacle has changed the action.


def write_of(action: Action) -> Write:
    tool = Tool.model_validate_json(action.definition)
    return Write(tool, from_json(action.arguments), owner_of(action), action.language)


async def confirm(
    tx: Tx, action: Action, approver: Approver, looked_up: Findings | None
) -> Confirmation:
    """Confirming again is harmless. The caller starts the workflow once this has committed."""
    await conversations.touch(tx, action.conversation_id)
    action = await store.get(tx, action.id) or action
    if status_of(action) != "pending":
        return Confirmation(await decisions.already(tx, action, *CONFIRMED))
    write = write_of(action)
    if not await _is_in_catalog(tx, write.tool):
        raise decisions.conflict(
            "tool_changed", "Its tool has changed or gone since. Ask again.", action
        )
    if (findings := looked_up if write.tool.lookup else write.examine()) is None:
        return Confirmation(action, "lookup_failed")

    verdict = await ruling.decide(tx, write, findings, pending=False)
    if verdict.then == "deny":
        return Confirmation(await store.deny(tx, action, verdict), "action_denied", is_news=True)
    before = action
    if write.tool.lookup and write.tool.summary and findings.words.summary != action.summary:
        action = await store.reword(tx, action, findings.words)
    if verdict.then == "staff" and action.approval == "owner":
        action = await store.refer(tx, action, verdict)
    if action.approval == "staff" and not approver.may_decide:
        return Confirmation(action, "staff_approval_required", is_news=action is not before)
    if action.summary != approver.saw:
        return Confirmation(action, "facts_changed", is_news=action is not before)

    if confirmed := await store.move(tx, action, ["pending"], "executing", approver.actor):
        await allowances.draw(tx, confirmed, write.tool, findings)
    return Confirmation(confirmed or await decisions.already(tx, action, *CONFIRMED))


async def _is_in_catalog(tx: Tx, staged: Tool) -> bool:
    """The audience is a part of the tool, so one that is unchanged is still open to the owner."""
    version = await tx.value("select catalog_version from tenants where id = current_tenant()")
    namesakes = [tool for tool in await catalog.load(tx, version) if tool.name == staged.name]
    return any(tool.fingerprint == staged.fingerprint for tool in namesakes)
