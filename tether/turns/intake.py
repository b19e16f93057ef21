"""Accepting a message. Once its turn is committed, it will be answered."""

from dataclasses import replace
from typing import Annotated, Literal
from uuid import UUID, uuid4

from pydantic import BeforeValidator, StrictBool

from models.tables.turns import Turn
from tether import instructions
from tether.attachments import store as attachments
from tether.conversations import messages, store
from tether.plumbing import changes
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict, Forbidden, Invalid, TooLarge
from tether.plumbing.settings import Settings
from tether.plumbing.shape import Shape
from tether.tenancy import rates, share
from tether.tenancy.callers import Caller
from tether.tenancy.keys import digest
from tether.tenancy.owners import HostId
from tether.tenancy.plans import PLANS, limits_of
from tether.turns import overload, visitors

Delivery = Literal["wait", "stream", "async"]

# Shorter keys can be guessed, or chosen by two visitors behind one address.
SHORTEST_ANONYMOUS_KEY = 16


def _capitalised(mode: object) -> object:
    return mode.capitalize() if isinstance(mode, str) else mode


class ChatRequest(Shape):
    prompt: str
    attachments: list[UUID] = []  # With any, the prompt may be empty.
    session_id: HostId | None = None
    capability_mode: Annotated[Literal["Standard", "Deep"], BeforeValidator(_capitalised)] = (
        "Standard"
    )
    include_context: StrictBool = True
    evaluation: StrictBool = False
    draft_instructions: StrictBool = False
    as_visitor: StrictBool = False  # For a sign-in, which otherwise speaks as its member.

    @property
    def deep(self) -> bool:
        return self.capability_mode == "Deep"


def check_prompt(prompt: str, settings: Settings, field: str = "prompt") -> None:
    if len(prompt) > (limit := settings.max_prompt_characters):
        raise TooLarge("prompt_too_long", f"`{field}` is over {limit:,} characters. Shorten it.")
    if not prompt.strip():
        raise Invalid("empty_prompt", f"`{field}` is empty. Send the message in it.")


def check(request: ChatRequest, caller: Caller, settings: Settings) -> None:
    if request.prompt or not request.attachments:
        check_prompt(request.prompt, settings)
    if len(request.attachments) > (most := settings.max_attachments):
        raise TooLarge("too_many_attachments", f"A message may have {most} attachments.")
    if request.deep and PLANS[caller.tenant.plan].deep_tool_turns is None:
        raise Forbidden("deep_not_allowed", "This plan has no Deep mode. Ask for Standard.")
    if request.evaluation:
        caller.hold_to_role("debug")
    if request.evaluation and not caller.may("debug"):
        raise Forbidden("secret_key_required", "`evaluation` needs the secret key.")
    if request.draft_instructions and not request.evaluation:
        raise Invalid("invalid_request", "`draftInstructions` needs `evaluation` as well.")
    if request.as_visitor and not (request.evaluation and caller.may("manage")):
        raise Forbidden("forbidden", "`asVisitor` is for an admin's `evaluation`.")


async def accept(
    tx: Tx,
    caller: Caller,
    request: ChatRequest,
    settings: Settings,
    *,
    delivery: Delivery,
    idempotency_key: str | None,
) -> tuple[Turn, str]:
    """The turn and its session id. A repeated key gives the turn that it gave before."""
    if request.as_visitor:
        caller = replace(caller, owner=None)
    speaker = _speaker(caller, request)
    key = _scoped(idempotency_key, speaker, caller, request)
    request_digest = key and digest(request.model_dump_json(exclude_defaults=True))
    if key and (repeated := await _repeated(tx, key, request_digest)):
        return repeated

    if request.draft_instructions and not await instructions.get(tx, instructions.DRAFT):
        raise Conflict("no_draft", "There is no draft. Save one with PUT /v1/instructions/draft.")
    limits = limits_of(caller.tenant)
    in_share = not request.evaluation and await share.is_drawn_on(tx, caller)
    if speaker:
        await rates.admit(tx, f"turns:{speaker}", limits.owner_turns_per_minute)
    conversation = await store.enter(tx, caller.owner, request.session_id or caller.session_id)
    await visitors.admit_address(tx, caller, conversation)
    turn = Turn(
        id=uuid4(),
        tenant_id=caller.tenant.id,
        conversation_id=conversation.id,
        number=conversation.last_number,
        deep=request.deep,
        include_context=request.include_context,
        evaluation=request.evaluation,
        in_share=in_share,
        delivery=delivery,
        idempotency_key=key,
        request_digest=request_digest,
        catalog_version=caller.tenant.catalog_version,
        pack_version=caller.tenant.pack_version,
        instructions_version=(
            instructions.DRAFT if request.draft_instructions else caller.tenant.instructions_version
        ),
    )
    await overload.require_room(tx, turn, limits, settings)
    await tx.insert(turn)
    message = messages.build(conversation, "user", request.prompt, turn_id=turn.id)
    await tx.insert(message)
    if request.attachments:
        await attachments.claim(tx, message, store.owner_of(conversation), request.attachments)
    if request.session_id or caller.session_id:  # Nobody can be watching a new conversation.
        await changes.announce(tx, conversation.id)
    return turn, conversation.session_id


def _speaker(caller: Caller, request: ChatRequest) -> str | None:
    """Who is speaking, as far as can be told. A backend's new visitors cannot be told apart."""
    if caller.owner:
        return str(caller.owner)
    if request.session_id:
        return f"visitor:{request.session_id}"
    return f"address:{caller.address}" if caller.key_kind == "publishable" else None


def _scoped(
    key: str | None, speaker: str | None, caller: Caller, request: ChatRequest
) -> bytes | None:
    # A repeat returns the session id. For a new visitor, this key alone stands guard over it.
    is_anonymous = caller.key_kind == "publishable" and not (caller.owner or request.session_id)
    if not key or (is_anonymous and len(key) < SHORTEST_ANONYMOUS_KEY):
        return None
    return digest(repr((speaker, key)))


async def _repeated(tx: Tx, key: bytes, request_digest: bytes | None) -> tuple[Turn, str] | None:
    await tx.execute("select pg_advisory_xact_lock($1)", int.from_bytes(key[:8], signed=True))
    for record in await tx.records(
        "select turns.*, session_id from turns"
        " join conversations on conversations.id = conversation_id where idempotency_key = $1",
        key,
    ):
        if record["request_digest"] != request_digest:
            raise Conflict(
                "idempotency_conflict",
                "This Idempotency-Key came with another body. Give each message its own key.",
            )
        return Turn.model_construct(**record), record["session_id"]
    return None
