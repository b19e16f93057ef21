"""Asking for approval in the chat, and acting on the reply. No model has a say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from models.tables.actions import Action
from tether.actions import confirming, consent, decisions, notices, store
from tether.actions.confirming import Approver, Obstacle
from tether.actions.consent import Decision, Proposal
from tether.actions.views import ActionView
from tether.actions.writes import Findings
from tether.blocks import Block, TextBlock
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict
from tether.staff import members
from tether.tenancy.owners import Owner


def read(text: str, shown: Sequence[ActionView], asked: Sequence[UUID]) -> Decision | None:
    """What a message decides. `asked` are those of `shown` that were pending as they were shown."""
    decision = consent.decide(text, [Proposal(each.tool, each.arguments) for each in shown])
    if decision != Decision() or len(asked) != 1 or len(shown) == 1:
        return decision
    # A bare yes is clear, since the others had been decided.
    [place] = [place for place, each in enumerate(shown) if each.id in asked]
    alone = consent.decide(text, [Proposal(shown[place].tool, shown[place].arguments)])
    return Decision(approved=[place]) if alone and alone.approved else decision


@dataclass(frozen=True)
class Dialogue:
    """One owner's decisions in one transaction. An evaluation's are played out, and not stored."""

    tx: Tx
    owner: Owner
    language: str
    is_evaluation: bool

    async def ask(self, actions: Sequence[ActionView], *, after_model: bool = False) -> list[Block]:
        """The question and the actions. Several are numbered. A decided one keeps its number."""
        if not (pending := [action for action in actions if action.status == "pending"]):
            return []
        if not any([await self._may_approve(action) for action in pending]):
            notice = notices.AWAITS_STAFF
        elif len(pending) > 1:
            notice = notices.CONFIRM_EACH
        else:
            notice = notices.CONFIRM_ONE if len(actions) == 1 else notices.CONFIRM_LAST
        # Whatever it was told, a model may have written that the write is done.
        said = [notices.NOT_YET, notice] if after_model else [notice]
        first = actions.index(pending[0]) + 1
        text = " ".join(each.say(self.language, number=first) for each in said)
        numbers = range(1, len(actions) + 1) if len(actions) > 1 else [None]
        return [TextBlock(text=text), *map(ActionView.block, actions, numbers)]

    async def respond(
        self, shown: Sequence[ActionView], decision: Decision, looked_up: Mapping[UUID, Findings]
    ) -> tuple[list[Block], list[ActionView], bool]:
        """What to say, the actions as they now are, and whether any was decided."""
        before = [await self.current(action) for action in shown]
        after: list[ActionView] = []
        said: list[str] = []
        for place, action in enumerate(before):
            is_pending = action.status == "pending"
            try:
                if is_pending and place in decision.approved and await self._may_approve(action):
                    action, obstacle = await self._approve(shown[place], looked_up.get(action.id))
                    said.append(notices.state(action, self.language, obstacle))
                elif is_pending and place in decision.declined:
                    action = await self._decline(action)
                    said.append(notices.state(action, self.language))
                after.append(action)
            except Conflict:
                said.append(notices.CHANGED.say(self.language, summary=action.summary))
        if not (said or any(action.status == "pending" for action in after)):
            said = [notices.state(action, self.language) for action in after]
        blocks = [*(TextBlock(text=text) for text in said), *await self.ask(after)]
        return blocks, after, any(action not in before for action in after)

    async def withdraw(self, action: ActionView) -> ActionView:
        """Ends it if it is still pending. Its owner may take back even what staff would approve."""
        try:
            return await self._decline(await self.current(action))
        except Conflict:
            return await self.current(action)

    async def current(self, action: ActionView) -> ActionView:
        stored = await store.get(self.tx, action.id)
        return ActionView.of(stored) if stored else action

    async def _may_approve(self, action: ActionView) -> bool:
        if self.owner.kind != "staff":
            return action.approval == "owner"
        return not await members.is_barred_from_deciding(self.tx, self.owner)

    async def _approve(
        self, shown: ActionView, looked_up: Findings | None
    ) -> tuple[ActionView, Obstacle | None]:
        if (stored := await self._stored(shown)) is None:
            return shown.model_copy(update={"status": "executing"}), None
        approver = Approver(self.owner.actor, self.owner.kind == "staff", shown.summary)
        confirmation = await confirming.confirm(self.tx, stored, approver, looked_up)
        return ActionView.of(confirmation.action), confirmation.obstacle

    async def _decline(self, action: ActionView) -> ActionView:
        if (stored := await self._stored(action)) is None:
            return action.model_copy(update={"status": "rejected"})
        return ActionView.of(
            await decisions.reject(self.tx, stored, self.owner.actor, report=False)
        )

    async def _stored(self, action: ActionView) -> Action | None:
        """None in an evaluation."""
        if self.is_evaluation and action.status == "pending":
            return None
        if self.is_evaluation or (stored := await store.get(self.tx, action.id)) is None:
            raise Conflict("action_conflict", "This action is no longer pending.")
        return stored
