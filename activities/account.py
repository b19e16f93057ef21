from dataclasses import dataclass

from temporalio import activity

from models.contracts.turn import LEARNING_SECONDS, Accounted, Ending, Outcome, TurnRef
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from tether.plumbing.tasks import Detached
from tether.spend.metered import Metered
from tether.turns.account import commit, preferences, writing
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import UNDERSTANDING, OpenTurns


@dataclass(frozen=True)
class AccountStep:
    db: Database
    turns: OpenTurns
    metered: Metered
    detached: Detached
    settings: Settings

    @activity.defn
    async def account(self, ending: Ending) -> Accounted:
        db, settings, turn = self.db, self.settings, await self.turns.load(ending)
        understanding = turn.need(UNDERSTANDING, Understanding)
        words = writing.write(turn, understanding, ending.outcome)
        if turn.may_learn:
            await preferences.by_patterns(db, settings, ending, turn.owner, understanding.prompt)
        return await commit.close(db, settings, turn, understanding, words, ending.ceiling)

    @activity.defn
    async def learn_preferences(self, ref: TurnRef) -> None:
        await self.detached.run(
            preferences.by_model(self.db, self.metered, self.settings, ref, LEARNING_SECONDS)
        )

    @activity.defn
    async def abandon(self, ref: TurnRef) -> Outcome:
        return await commit.abandon(self.db, self.settings, await self.turns.load(ref, keys=[]))
