"""A round's request to the model, and the check of its answer against what that request gave."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from uuid import UUID

from pydantic_core import to_json

from models.contracts.turn import ModelCall
from tether.attachments import showing
from tether.claims.check import Unknown, check
from tether.llm import sizes
from tether.llm.exchange import Function, Photo, Reply, Request, Round, Said
from tether.llm.lineup import Candidate
from tether.plumbing.settings import Settings
from tether.turns.ground import Grounding
from tether.turns.loop import own_tools, prompt, results, window
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import GROUNDING, UNDERSTANDING, OpenTurn, reply_key

SHRINKINGS = 3
MOST_CHECKED_CHARACTERS = 1_000_000  # Of tools' results. A window holds fewer.
SENT_BACK = "sent_back"  # The scratch key of what an answer was sent back for.


def understood_by(candidate: Candidate, turn: OpenTurn) -> Understanding:
    """The files were chosen for the first model, and a fallback may take fewer."""
    understanding = turn.need(UNDERSTANDING, Understanding)
    shown = showing.narrowed(understanding.shown_files, candidate.settings)
    return understanding.model_copy(update={"shown_files": shown})


def whole(
    turn: OpenTurn, step: ModelCall, jpegs: Mapping[UUID, bytes], candidate: Candidate
) -> Request:
    understanding, settings = understood_by(candidate, turn), candidate.settings
    photos = {key: Photo(jpeg, sizes.of_photo(settings)) for key, jpeg in jpegs.items()}
    request = Request(
        model=candidate.name,
        instructions=prompt.instructions(turn),
        messages=prompt.messages(turn, understanding, photos),
        context=prompt.context(understanding, turn.need(GROUNDING, Grounding)),
        max_output_tokens=step.output_tokens,
        rounds=[_round(turn, round, candidate) for round in range(1, step.round)],
        functions=_functions(turn, understanding, settings) if step.with_tools else [],
        store=settings.response_threading,
    )
    # A thread would keep each turn's context, and bill it again in every later one.
    return with_one_system_message(request) if request.store else request


def with_one_system_message(request: Request) -> Request:
    return replace(
        request,
        instructions=f"{request.instructions}\n\n{request.context}".strip(),
        context="",
        rounds=[
            replace(r, remark=r.remark and Said("user", r.remark.text)) for r in request.rounds
        ],
    )


def to_try(turn: OpenTurn, request: Request, settings: Settings) -> Iterator[tuple[Request, int]]:
    """In order, each with the tokens of its thread that are billed again."""
    ceiling = window.output_tokens(settings.model_context_tokens, request.max_output_tokens)
    request = replace(request, max_output_tokens=ceiling)
    limit = window.size(settings.model_context_tokens, ceiling)
    thread = turn.need(UNDERSTANDING, Understanding).thread
    if request.store and thread and not request.rounds:  # The thread lacks this turn's calls.
        news = replace(
            request, messages=request.messages[-1:], previous_response_id=thread.response_id
        )
        if sizes.of_request(news) + thread.tokens * window.BYTES_PER_TOKEN <= limit:
            yield news, thread.tokens
    fitted = window.fit(request, limit)
    yield fitted, 0
    for _ in range(SHRINKINGS):
        fitted = window.halved(fitted)
        yield fitted, 0


def unknown_in(answer: str, turn: OpenTurn) -> Unknown:
    understanding = turn.need(UNDERSTANDING, Understanding)

    def given() -> str:
        tools = [turn.profile.tools[name] for name in _tenants_tools(turn, understanding)]
        called = results.of_turn(turn)
        parts = [
            prompt.instructions(turn),
            prompt.context(understanding, turn.need(GROUNDING, Grounding)),
            to_json([(tool.description, tool.open_parameters) for tool in tools]).decode(),
            *(line.text for line in understanding.history),
            understanding.prompt,
            *understanding.shown_files.documents.values(),
            *(each.result.text[: MOST_CHECKED_CHARACTERS // len(called)] for each in called),
        ]
        return "\n".join(parts)

    unknown = check(answer, given)
    # Tether cannot tell what the model read in a photo. It still passes on no link from one.
    return Unknown(links=unknown.links) if understanding.shown_files.photos else unknown


def _functions(turn: OpenTurn, understanding: Understanding, settings: Settings) -> list[Function]:
    tools = [turn.profile.tools[name] for name in _tenants_tools(turn, understanding)]
    return [
        *(Function(tool.name, tool.description, tool.open_parameters) for tool in tools),
        *own_tools.offered(turn, understanding, settings),  # A small model favours the first.
    ]


def _tenants_tools(turn: OpenTurn, understanding: Understanding) -> list[str]:
    """In the catalog's order, whichever the message favours, and then those that were found."""
    routed = {*understanding.route.tools}
    found = (name for called in results.of_turn(turn) for name in called.result.found_tools)
    return [*(name for name in turn.profile.tools if name in routed), *dict.fromkeys(found)]


def _round(turn: OpenTurn, round: int, candidate: Candidate) -> Round:
    if (reply := turn.need(reply_key(round), Reply)).origin != candidate.origin:
        reply = _for_another_model(reply, round)
    if not reply.calls:
        return Round(reply, [], Said("system", prompt.mending(turn.need(SENT_BACK, Unknown))))
    return Round(reply, [called.result.text for called in results.of_round(turn, round)])


def _for_another_model(reply: Reply, round: int) -> Reply:
    """Reasoning and signatures are for their own provider, and so are the ids that it made up."""
    # Nine letters and digits, which is the narrowest rule that a provider has.
    calls = [
        call.model_copy(update={"id": f"call{round:02}{index:03}"})
        for index, call in enumerate(reply.calls)
    ]
    return Reply(text=reply.text, calls=calls)
