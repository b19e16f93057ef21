"""What a trace says of a call to the provider."""

from collections.abc import Iterator
from contextlib import contextmanager

from tether.llm.exchange import Reply, Usage
from tether.llm.failures import ProviderError
from tether.plumbing import traces

FINISH_REASONS = {"done": "stop", "refused": "content_filter", "exhausted": "length"}


@contextmanager
def call(operation: str, model: str, max_tokens: int | None = None) -> Iterator[None]:
    attributes = {
        "gen_ai.provider.name": "openai",  # The conventions name the protocol, whoever serves it.
        "gen_ai.request.model": model,
        "gen_ai.request.max_tokens": max_tokens,
    }
    with traces.operation(operation, model, attributes):
        try:
            yield
        except ProviderError as error:
            traces.note({"tether.failure": error.kind, "http.response.status_code": error.status})
            used(error.usage)
            raise


def replied(reply: Reply) -> None:
    reason = "tool_call" if reply.calls else FINISH_REASONS[reply.stop]
    traces.note({"gen_ai.response.finish_reasons": [reason]})
    used(reply.usage)


def used(usage: Usage | None) -> None:
    if usage:
        traces.note(
            {
                "gen_ai.usage.input_tokens": usage.input_tokens,
                "gen_ai.usage.output_tokens": usage.output_tokens,
                "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens,
                "gen_ai.usage.cache_creation.input_tokens": usage.cache_write_tokens,
            }
        )
