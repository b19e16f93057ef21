from temporalio import activity

from activities.base import Activities
from activities.copies import forget, working
from models.contracts.turn import Accounted, Ending, Outcome, TurnRef
from tether.turns import closing, drafts
from tether.turns.learning import learning
from tether.turns.understanding import Understanding
from tether.turns.work import UNDERSTANDING


class AccountStep(Activities):
    @activity.defn(name="account")
    async def account(self, ending: Ending) -> Accounted:
        async with working(self.services, ending) as work:
            forget(ending)
        understanding = work.need(UNDERSTANDING, Understanding)
        draft = drafts.write(work, understanding, ending.outcome)
        async with learning(
            self.services, work, understanding.prompt, used_model=bool(draft.reply)
        ):
            answer = await closing.close(self.services, work, understanding, draft, ending.ceiling)
        confirmed = [action.id for action in answer.actions if action.status == "executing"]
        return Accounted(outcome=answer.meta.outcome, confirmed=confirmed)

    @activity.defn(name="abandon")
    async def abandon(self, ref: TurnRef) -> Outcome:
        return await closing.abandon(self.services, ref)
