"""Holds a visitor's turn to its address's limits and to the share, and tells the tenant."""

from datetime import date, timedelta

from models.contracts.turn import Outcome
from models.tables.base import now
from models.tables.conversations import Conversation
from models.tables.spend import Meter
from tether.events import log as events
from tether.plumbing.db import Tx
from tether.plumbing.errors import TooFast
from tether.spend import meters, thresholds
from tether.tenancy import rates, share
from tether.tenancy.callers import Caller
from tether.tenancy.plans import Limits, limits_of
from tether.turns.scratch import OpenTurn


class AddressLimited(TooFast):
    """It undoes its transaction, so whoever catches it reports it."""


async def admit_address(tx: Tx, caller: Caller, conversation: Conversation) -> None:
    """A backend's address, or a messenger's, says nothing of who is writing."""
    if not (caller.is_a_visitor and caller.key_kind == "publishable" and caller.address):
        return
    limits, subject = limits_of(caller.tenant), f"visitors:{caller.address}"
    # The day is tested first, since its wait is the longer. A conversation that was taken over
    # is free of it: that costs nothing, and a person has chosen to listen.
    if not conversation.taken_over:
        most = limits.address_turns_per_day
        if wait := await rates.count(tx, f"daily {subject}", most, timedelta(days=1)):
            message = f"Visitors at one address may send {most} a day. Sign in, or wait {wait} s."
            raise AddressLimited("daily_limit", message, wait)
    most = limits.address_turns_per_minute
    if wait := await rates.count(tx, subject, most, rates.MINUTE):
        message = f"Visitors at one address may send {most} a minute. Try again in {wait} s."
        raise AddressLimited("rate_limited", message, wait)


async def count_turn(tx: Tx, turn: OpenTurn, limits: Limits) -> Meter | None:
    """Against the month's quota and, for a visitor, the day's. None if either is used up."""
    if not turn.row.in_share:
        return await meters.count_turn(tx, limits)
    if await _has_had_enough(tx, turn, limits) or not (
        meter := await meters.count_turn(tx, limits)
    ):
        return None
    if await share.count_turn(tx, _day(turn), limits.visitor_daily_turns):
        return meter
    await meters.uncount_turn(tx)
    return None


async def _has_had_enough(tx: Tx, turn: OpenTurn, limits: Limits) -> bool:
    """A messenger's sender has no address, and may have what one address may."""
    most = limits.address_turns_per_day
    if not turn.conversation.chat_id or turn.row.number <= most:
        return False
    query = (
        "select count(*) >= $4 from turns"
        " where conversation_id = $1 and id <> $2 and counted and created_at >= $3::date"
    )
    return bool(await tx.value(query, turn.conversation.id, turn.id, _day(turn), most))


async def account(tx: Tx, turn: OpenTurn, outcome: Outcome, *, is_uncounted: bool) -> None:
    """As a turn of the share commits."""
    meter = await meters.read(tx) if outcome == "over_budget" else None  # Always locked first.
    if is_uncounted:
        await share.uncount_turn(tx, _day(turn))
    if outcome in ("over_quota", "over_budget"):
        await report(tx, "share")
    if meter:
        limits = share.limits_for(turn.tenant, in_share=True)
        await thresholds.report_exhausted(tx, meter, limits, of="visitors")


async def report(tx: Tx, barrier: share.Barrier) -> None:
    await share.count_refusal(tx, barrier)
    once = f"visitors:{now().date()}:{barrier}"
    await events.record(tx, "visitors.limited", {"by": barrier}, once=once)


def _day(turn: OpenTurn) -> date:
    return turn.row.created_at.date()
