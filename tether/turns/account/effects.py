"""What an answer does as it commits: a handoff, a decision, or staging and replacing writes."""

from dataclasses import dataclass, replace
from uuid import UUID

from models.contracts.turn import RECHECK_ROUND
from models.tables.conversations import Conversation
from tether.actions.consent import Decision
from tether.actions.dialogue import Dialogue
from tether.actions.notices import DENIED, WITHDRAWN
from tether.actions.staging import Staging
from tether.actions.views import ActionView
from tether.actions.writes import Verdict
from tether.attachments.notices import SPOKEN_APPROVAL, with_missed
from tether.blocks import TextBlock
from tether.conversations import handoff, messages
from tether.plumbing.db import Tx
from tether.staff import notices as staff
from tether.turns import notices
from tether.turns.account.wording import Wording
from tether.turns.loop import own_tools, results
from tether.turns.loop.results import Result
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import OpenTurn, result_key


@dataclass(frozen=True)
class Effects:
    tx: Tx
    turn: OpenTurn
    conversation: Conversation  # Locked, and as it is now.
    understanding: Understanding

    async def enact(self, wording: Wording, action_ttl: float) -> tuple[Wording, list[ActionView]]:
        """The wording with what was done added, and the actions that it shows."""
        if self.conversation.handed_off_at or wording.outcome == "handoff":
            return await self._hand_off(), []
        is_decision = wording.outcome == "action_decided"
        wording, actions = await (
            self._decide() if is_decision else self._stage(wording, action_ttl)
        )
        if missed := self.understanding.missed:
            blocks = with_missed(wording.blocks, missed, self.turn.owner.kind, self._language)
            wording = replace(wording, blocks=blocks)
        return wording, actions

    @property
    def _language(self) -> str:
        return self.understanding.language.reply

    @property
    def _dialogue(self) -> Dialogue:
        return Dialogue(self.tx, self.turn.owner, self._language, self.turn.row.evaluation)

    async def _decide(self) -> tuple[Wording, list[ActionView]]:
        # A yes that was sent before the question was asked is not an answer to it.
        understanding = self.understanding
        decision = (understanding.is_reply and understanding.decision) or Decision()
        looked_up = {
            action.id: result.findings
            for index, action in enumerate(understanding.rechecked(self.turn.profile))
            if (result := self.turn.find(result_key(RECHECK_ROUND, index), Result))
            if result.findings
        }
        blocks, actions, has_decided = await self._dialogue.respond(
            understanding.shown_actions, decision, looked_up
        )
        if understanding.is_approval_spoken:
            blocks.insert(0, TextBlock(text=SPOKEN_APPROVAL.say(self._language)))
        return Wording("action_decided" if has_decided else "direct", blocks), actions

    async def _stage(self, wording: Wording, ttl: float) -> tuple[Wording, list[ActionView]]:
        staged, denials, replaced = await self._rule_on(wording, ttl)
        withdrawn = [each.result.withdrawn for each in results.of_turn(self.turn)]
        withdrawn += [await self._dialogue.withdraw(action) for action in replaced]
        ended = {each.id: each for each in withdrawn if each and each.status == "rejected"}
        asked = staged or [each for each in await self._still_open(wording) if each.id not in ended]
        blocks = [
            *wording.blocks,
            *denials,
            *(
                TextBlock(text=WITHDRAWN.say(self._language, summary=each.summary))
                for each in ended.values()
            ),
            *await self._dialogue.ask(asked, after_model=wording.reply is not None),
        ]
        return replace(wording, blocks=blocks), [*asked, *ended.values()]

    async def _rule_on(
        self, wording: Wording, ttl: float
    ) -> tuple[list[ActionView], list[TextBlock], list[ActionView]]:
        """What is staged, why the rest is not, and the earlier actions that it replaces."""
        turn = self.turn
        is_guessed = wording.reply is None and turn.owner.kind != "staff"
        staging = Staging(self.tx, self.conversation, turn.id, ttl, turn.row.evaluation, is_guessed)
        staged: dict[UUID, ActionView] = {}
        superseded: dict[UUID, ActionView] = {}
        denials = []
        for write, findings in wording.staged:
            earlier = {action.id: action for action in self.understanding.superseded_by(write)}
            match await staging.stage(write, findings, earlier.keys() - staged.keys()):
                case ActionView() as action:
                    staged[action.id] = action
                    superseded |= earlier
                case Verdict(reason=reason):
                    text = DENIED.say(self._language, summary=findings.words.summary, reason=reason)
                    denials.append(TextBlock(text=text))
        replaced = [action for action in superseded.values() if action.id not in staged]
        return list(staged.values()), denials, replaced

    async def _still_open(self, wording: Wording) -> list[ActionView]:
        """After "why?" or "how much?" it is asked again, so that a yes still answers it."""
        route = self.understanding.route
        if not (wording.reply and (route.follow_up or not route.domains)):
            return []
        shown = [await self._dialogue.current(each) for each in self.understanding.shown_actions]
        in_view = {line.turn_id for line in self.understanding.history}
        return [each for each in shown if each.status == "pending" and each.turn_id in in_view]

    async def _hand_off(self) -> Wording:
        """Whatever the model wrote is dropped. Once a person has spoken, Tether keeps silent."""
        tx, turn, conversation = self.tx, self.turn, self.conversation
        route, reason = self.understanding.route, results.asked_for(turn, own_tools.HAND_OFF)
        warning = [TextBlock(text=notices.EMERGENCY.say(self._language))] if route.danger else []
        told = await handoff.receipt(tx, conversation, turn.profile.pack, self._language)
        receipt = TextBlock(text=told)
        if turn.row.evaluation:
            return Wording("handoff", [*warning, receipt])
        is_asked_for = route.intent == "handoff" or reason
        if is_asked_for and await handoff.begin(tx, conversation, turn.owner.actor, reason):
            await staff.handoff(tx, conversation_id=conversation.id, reason=reason)
        await handoff.wait_for_opening(tx, conversation)
        for message in await messages.of_turn(tx, conversation.id, turn.id):
            await messages.relay(tx, conversation, message)
        # Staff may have released the conversation since this turn was stopped for them.
        is_released = not is_asked_for and not conversation.handed_off_at
        is_attended = is_released or await handoff.has_staff_spoken(tx, conversation)
        return Wording("handoff", warning if is_attended else [*warning, receipt])
