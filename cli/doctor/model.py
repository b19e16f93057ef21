"""The models and their prices."""

from contextlib import aclosing

from cli.doctor.finding import Finding
from tether.llm.exchange import Function, Request, Said, Usage
from tether.llm.prices import Prices
from tether.llm.provider import Provider, ProviderError
from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings

FEWEST_OUTPUT_TOKENS = 16
SAMPLE = 1_000  # Tokens: few enough to stay in a price's first tier.
# Some servers take a message and then refuse a tool, so the probe offers one.
TOOL = Function("get_time", "Tell the time.", {"type": "object", "properties": {}})

MENDS = {
    "unavailable": "Check TETHER_MODEL_BASE_URL and the network, or raise --timeout.",
    "billing": "Add credit at the provider, or raise the limit there.",
    "denied": "Check TETHER_MODEL_API_KEY.",
    "rejected": "Choose a model that takes tools, or try the other TETHER_MODEL_API.",
}
NOT_FOUND = (
    "Check the model's name and TETHER_MODEL_BASE_URL. "
    "A server without the Responses API needs TETHER_MODEL_API=chat."
)


async def check_models(settings: Settings, seconds: float) -> list[Finding]:
    if not settings.has_model:
        mend = "Set TETHER_MODEL_API_KEY, or TETHER_MODEL_BASE_URL for a server of your own."
        return [Finding("model", "warning", f"None, so answers are `direct` or quoted. {mend}")]
    async with aclosing(Provider(settings)) as provider:
        for model in _models(settings):
            try:
                if model == settings.embedding_model:
                    await provider.embed(model, ["Hello"], timeout=seconds)
                else:
                    await provider.complete(_probe(model), timeout=seconds)
            except ProviderError as error:
                mend = (
                    NOT_FOUND if error.status == 404 else MENDS.get(error.kind, MENDS["rejected"])
                )
                if model == settings.embedding_model and settings.embedding_base_url:
                    mend = "Check its name, TETHER_EMBEDDING_BASE_URL and TETHER_EMBEDDING_API_KEY."
                return [Finding("model", "failed", f"A call to {model} failed: {error}. {mend}")]
    return [Finding("model", "ok", f"{', '.join(_models(settings))} answered.")]


def check_price(settings: Settings) -> Finding:
    if not settings.has_model:
        return Finding("price", "skipped", "It needs a model.")
    try:
        prices = Prices(settings)
    except Misconfigured as error:
        return Finding("price", "failed", str(error))

    def rate(model: str, usage: Usage) -> str:
        return f"${float(prices.cost(model, usage) * 1_000_000 / SAMPLE):g}"

    rates = (
        f"{model} {rate(model, Usage(input_tokens=SAMPLE))} in, "
        f"{rate(model, Usage(output_tokens=SAMPLE))} out"
        for model in _models(settings)
    )
    return Finding("price", "ok", f"Per million tokens: {'; '.join(rates)}.")


def _models(settings: Settings) -> list[str]:
    named = (settings.model, settings.deep_model, settings.embedding_model)
    return list(dict.fromkeys(filter(None, named)))


def _probe(model: str) -> Request:
    said = [Said("user", "Hello")]
    return Request(model, "Reply with one word.", said, FEWEST_OUTPUT_TOKENS, functions=[TOOL])
