"""What in a tenant's set-up went wrong during a turn, which an evaluation is told."""

from collections.abc import Iterator
from typing import get_args

from models.contracts.turn import DIRECT_ROUND
from tether.llm import own
from tether.plumbing.settings import Settings
from tether.tools import samples
from tether.tools.dispatch import Status
from tether.turns.answer import Fault
from tether.turns.ground import Grounding
from tether.turns.loop import results
from tether.turns.scratch import GROUNDING, OpenTurn

MOST_FIELDS = 30
FAILURES = set(get_args(Status)) - {"ok"}


def found(turn: OpenTurn, settings: Settings) -> Iterator[Fault]:
    if not own.has_model(turn.tenant, settings):
        yield Fault(kind="no_model")
    if failure := own.failure_of(turn.tenant):
        yield Fault(kind="model", status=failure.kind, http_status=failure.http_status)
    for section in (turn.find(GROUNDING, Grounding) or Grounding()).left_out:
        yield Fault(kind="section", **vars(section))
    for called in results.of_turn(turn):
        if (status := called.result.status) in FAILURES:
            http_status = called.result.http_status
            yield Fault(kind="tool", name=called.tool, status=status, http_status=http_status)
    yield from _unknown_fields(turn)


def _unknown_fields(turn: OpenTurn) -> Iterator[Fault]:
    for called in results.of_round(turn, DIRECT_ROUND):
        real = samples.fields(samples.parsed(called.result.text))
        unknown = [
            name for name in turn.profile.tools[called.tool].direct or [] if name not in real
        ]
        if real and unknown:
            yield Fault(kind="fields", name=called.tool, unknown=unknown, fields=real[:MOST_FIELDS])
