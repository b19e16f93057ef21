"""A confirmation by its route, as a button sends it."""

from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from models.tables.actions import Action
from tether.actions import confirming, decisions, store
from tether.actions.confirming import Approver, Confirmation
from tether.actions.lookups import LookupFailed, Lookups
from tether.actions.views import status_of
from tether.actions.writes import Findings
from tether.plumbing.db import Database
from tether.plumbing.errors import Unavailable
from tether.profiles import Profiles
from tether.tenancy.callers import Caller
from tether.tools.dispatch import Dispatcher

EXPLANATIONS = {
    "action_denied": "A rule no longer allows it, so it has ended. Its `reason` says why.",
    "staff_approval_required": "A rule now asks for staff's approval, and it has gone to them.",
    "facts_changed": "Its summary has changed. Show the new one, and confirm again.",
}


@dataclass(frozen=True)
class Approvals:
    db: Database
    dispatcher: Dispatcher
    profiles: Profiles

    async def confirm(
        self, caller: Caller, action_id: UUID, saw: str | None, timeout: float
    ) -> Action:
        async with self.db.tenant(caller.tenant.id) as tx:
            shown = await decisions.find(tx, caller, action_id)
        findings = await self._look_up(caller, shown, timeout)
        approver = Approver(caller.actor, caller.may("decide"), saw or shown.summary)
        async with self.db.tenant(caller.tenant.id) as tx:
            confirmation = await confirming.confirm(tx, shown, approver, findings)
            if confirmation.obstacle and confirmation.is_news:
                await store.report(tx, confirmation.action, obstacle=confirmation.obstacle)
        return _unless_obstructed(confirmation)

    async def _look_up(self, caller: Caller, action: Action, timeout: float) -> Findings | None:
        """Outside any transaction, since the host may be slow."""
        write = confirming.write_of(action)
        if write.tool.lookup and status_of(action) == "pending":
            tools = (await self.profiles.current(caller.tenant)).tools
            lookups = Lookups(
                self.dispatcher, caller.tenant, tools, action.session_id, action.turn_id
            )
            with suppress(LookupFailed):
                return await lookups.examine(write, timeout)
        return None


def _unless_obstructed(confirmation: Confirmation) -> Action:
    match confirmation.obstacle:
        case None:
            return confirmation.action
        case "lookup_failed":
            message = "The host could not be asked about it, so it has not run. Try again."
            raise Unavailable("lookup_failed", message)
        case obstacle:
            raise decisions.conflict(obstacle, EXPLANATIONS[obstacle], confirmation.action)
