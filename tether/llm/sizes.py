"""Sizes in UTF-8 bytes. No token is shorter than a byte, so a size bounds a count of tokens."""

from pydantic_core import to_json

from tether.llm.exchange import Reply, Request, Said, Usage
from tether.plumbing.settings import Settings

FRAME_BYTES = 16  # The role and separators around each part.
TEMPLATE_BYTES = 512  # What a server's chat template adds, tool instructions included.
LIKELY_BYTES_PER_TOKEN = 3
# For a photo of 1,536 pixels square. The finest grid in use has a token for each 16 square, and
# one at the end of each row. gpt-4o-mini counts 33 times as many as gpt-4o, to match its price.
PHOTO_TOKENS, MINI_PHOTO_TOKENS = 10_000, 50_000


def of_text(text: str) -> int:
    return len(text.encode()) + FRAME_BYTES


def of_photo(settings: Settings) -> int:
    models = (settings.model, settings.deep_model or "")
    is_mini = any("gpt-4o-mini" in model for model in models)
    return settings.model_photo_tokens or (MINI_PHOTO_TOKENS if is_mini else PHOTO_TOKENS)


def of_said(said: Said) -> int:
    return of_text(said.text) + sum(photo.most_tokens for photo in said.photos)


def of_reply(reply: Reply) -> int:
    visible = of_text(reply.text) + sum(of_text(c.id + c.name + c.arguments) for c in reply.calls)
    return max(visible, reply.usage.output_tokens if reply.usage else 0)  # Reasoning is replayed.


def of_request(request: Request) -> int:
    return (
        TEMPLATE_BYTES
        + of_text(request.instructions)
        + len(to_json(request.functions))
        + sum(map(of_said, request.said))
        + sum(of_text(done.remark.text) for done in request.rounds if done.remark)
        + sum(of_reply(done.reply) + sum(map(of_text, done.results)) for done in request.rounds)
    )


def likely_usage(input_size: int, output_size: int = 0) -> Usage:
    """For a server that reports none."""
    return Usage(
        input_tokens=input_size // LIKELY_BYTES_PER_TOKEN,
        output_tokens=output_size // LIKELY_BYTES_PER_TOKEN,
    )
