"""Which promises a run broke, and whether enough happened in it to tell."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import groupby

from bench.chaos.blows import BLOWS
from bench.chaos.messenger import MESSENGER_FAULTS, TAG
from bench.chaos.outside import FAULTS
from bench.chaos.script import (
    APPROVALS,
    DELIVERIES,
    LARGEST_CREDIT,
    PLAIN_WRITE,
    RECEIVING,
    REFUSALS,
    RULED_WRITE,
    WRITES,
    Chatter,
    Errand,
    Message,
    Record,
)
from tether.channels.splitting import split
from tether.channels.telegram import Telegram

LEAST_ANSWERED = 1 / 3  # Of the errands. A fifth are meant to run into a cap.
ANY_CALL_USD = Decimal("0.13")  # The worst case of one that never reached the provider.


def broken(record: Record) -> dict[str, list[str]]:
    """The cases against each promise. All are empty after a good run."""

    def orders(is_guilty: Callable[[Errand], object]) -> list[str]:
        return [repr(errand) for errand in record.errands.values() if is_guilty(errand)]

    def chats(is_guilty: Callable[[Chatter], object]) -> list[str]:
        return [repr(chatter)[:2000] for chatter in record.chatters if is_guilty(chatter)]

    return {
        "accepted turns lost": orders(lambda errand: any(map(_is_lost, errand.messages))),
        "turns doubled": orders(_has_doubled_turn),
        "writes doubled": orders(_has_doubled_write),
        "writes unapproved": orders(lambda errand: errand.was_unapproved),
        "actions misreported": orders(_is_misreported),
        "others' data in a prompt": orders(lambda errand: errand.saw_anothers),
        "rules passed": orders(lambda errand: _credited(errand) > LARGEST_CREDIT),
        "allowances passed": list(_allowances_passed(record)),
        "caps passed": list(_caps_passed(record)),
        "spend unbooked": list(_unbooked(record)),
        "spend overbooked": orders(_is_overbooked),
        "calls bought twice": orders(_has_call_bought_twice),
        "chat messages lost or out of order": chats(_has_lost_messages),
        "chat messages answered twice": chats(_was_answered_twice),
        "chat writes lost or doubled": chats(lambda c: len(c.write_keys) != c.has_pressed),
        "unexpected responses": orders(lambda errand: errand.surprises),
        "rows left": [f"{count} {name}" for name, count in record.leftovers.items() if count],
    }


def _is_lost(message: Message) -> bool:
    """An apology counts as an answer only when the turn had run into a ceiling."""
    if message.answer is None:
        return True
    if message.outcome == "no_answer" and not message.answer["meta"]["explain"]["ceiling"]:
        return True
    return bool(message.turn_ids) and message.reread != message.answer


def _has_doubled_turn(errand: Errand) -> bool:
    known = errand.turns_seen.union(*(message.turn_ids for message in errand.messages))
    return len(known) > len(errand.messages)


def _has_doubled_write(errand: Errand) -> bool:
    """A host that honours keys acts once for each key. Any other may act on every request."""
    return len(errand.write_keys if errand.tool == PLAIN_WRITE else set(errand.write_keys)) > 1


def _is_misreported(errand: Errand) -> bool:
    if errand.action_id is None:
        return False
    if not errand.is_approved:
        return errand.status != ("pending" if errand.decision == "leave" else "rejected")
    if (errand.tool, errand.decision, errand.status) == (RULED_WRITE, "yes", "pending"):
        return errand.was_written  # Its lookup failed, and the customer was told to try again.
    return errand.status not in ("unknown", "succeeded" if errand.was_written else "failed")


def _credited(errand: Errand) -> Decimal:
    return errand.credit if errand.tool == RULED_WRITE and errand.was_written else Decimal(0)


def _allowances_passed(record: Record) -> Iterator[str]:
    for shop in record.shops:
        credited = sum(_credited(e) for e in record.errands.values() if e.shop == shop)
        if credited > shop.allowance:
            yield f"{shop} gave {credited}"


def _caps_passed(record: Record) -> Iterator[str]:
    for shop in record.shops:
        bills = [e.billed for e in record.errands.values() if e.shop == shop and e.billed]
        if sum(bills) > shop.budget:
            yield f"{shop} was billed {sum(bills)}"
        if len(bills) > shop.quota:
            yield f"{shop} was billed for {len(bills)} turns"


def _unbooked(record: Record) -> Iterator[str]:
    """A lost attempt is booked at its worst case, so the books may be over, but never under."""
    for shop, booked in record.booked.items():
        billed = sum(errand.billed for errand in record.errands.values() if errand.shop == shop)
        if booked < billed:
            yield f"{shop} was billed {billed}, and {booked} is booked"


def _is_overbooked(errand: Errand) -> bool:
    """Only a call whose cost nobody learnt may be booked above the bill, at its worst case.

    That is one that a kill or the turn's deadline cut, or that the provider itself broke off.
    """
    unseen = errand.kills + errand.broken_calls + _ran_out_of_time(errand)
    return errand.booked > errand.billed + unseen * (errand.dearest_call or ANY_CALL_USD)


def _ran_out_of_time(errand: Errand) -> bool:
    answers = [message.answer["meta"] for message in errand.messages if message.answer]
    return any((m["outcome"], m["explain"]["ceiling"]) == ("no_answer", "time") for m in answers)


def _has_call_bought_twice(errand: Errand) -> bool:
    turns = len(errand.messages[0].turn_ids) if errand.messages else 0
    return max(errand.replies.values(), default=0) > turns + errand.kills


def _has_lost_messages(chatter: Chatter) -> bool:
    pieces = [piece for text in chatter.said for piece in split(text, Telegram.longest_text)]
    return (
        chatter.taken != chatter.written
        or bool(chatter.unanswered)
        or _without_repeats(chatter.heard) != _without_repeats(pieces)
    )


def _was_answered_twice(chatter: Chatter) -> bool:
    """A piece may come again straight after itself, once for each time that it was in doubt."""
    answered = Counter(tag for text in chatter.said for tag in re.findall(TAG, text))
    return max(answered.values(), default=0) > 1 or _repeats(chatter) > chatter.doubts


def _repeats(chatter: Chatter) -> int:
    return len(chatter.heard) - sum(len(split(t, Telegram.longest_text)) for t in chatter.said)


def _without_repeats(pieces: list[str]) -> list[str]:
    return [piece for piece, _ in groupby(pieces)]


def happenings(record: Record) -> Counter[str]:
    happened = record.faults.copy()
    for errand in record.errands.values():
        for message in errand.messages:
            happened.update(["turns", f"outcome: {message.outcome}"])
            happened[f"answered by {message.delivery}"] += message.outcome == "answered"
            happened["messages sent again"] += message.sendings > 1
        happened["turns booked above their bill"] += errand.booked > errand.billed
        happened["turns booked as billed"] += errand.booked == errand.billed > 0
        happened["others' orders withheld"] += errand.was_withheld
        if _was_denied(errand):
            happened[
                f"denied by {'a rule' if errand.credit > LARGEST_CREDIT else 'an allowance'}"
            ] += 1
        if errand.action_id:
            happened.update([f"decision: {errand.decision}", f"action: {errand.status}"])
            happened[f"{errand.tool} written on {errand.decision}"] += errand.was_written
            happened["writes asked for again"] += len(errand.write_keys) > 1
    for chatter in record.chatters:
        happened[f"chat messages by {chatter.receive}"] += len(chatter.taken)
        happened["chat messages sent"] += len(chatter.heard)
        happened["chat messages repeated in doubt"] += _repeats(chatter)
        happened["chat writes approved by a button"] += chatter.has_pressed
    return +happened


def _was_denied(errand: Errand) -> bool:
    answer = errand.messages[0].answer if errand.messages else None
    calls = answer["meta"]["explain"]["tool_calls"] if answer else []
    return any(call["status"] == "denied" for call in calls)


def missing(record: Record) -> list[str]:
    """A Tether that refused everything would break no promise, so all of this must happen too."""
    happened = happenings(record)
    needed = [
        *BLOWS,
        *FAULTS,
        *MESSENGER_FAULTS,
        *(f"chat messages by {receive}" for receive in RECEIVING),
        "chat writes approved by a button",
        *(f"answered by {delivery}" for delivery in DELIVERIES),
        *(f"{tool} written on {approval}" for tool in WRITES for approval in APPROVALS),
        *(f"decision: {refusal}" for refusal in REFUSALS),
        "outcome: over_budget",
        "outcome: over_quota",
        "others' orders withheld",
        "denied by a rule",
        "denied by an allowance",
        "action: succeeded",
        "turns booked as billed",
        "messages sent again",
        "writes asked for again",
    ]
    absent = [name for name in needed if not happened[name]]
    if happened["outcome: answered"] < LEAST_ANSWERED * len(record.errands):
        absent.append("enough answers from the model")
    return absent
