"""The models and their prices."""

from contextlib import aclosing
from functools import partial

from cli.doctor.finding import Finding
from tether.llm.exchange import Usage
from tether.llm.lineup import embedder
from tether.llm.prices import Prices
from tether.llm.provider import Provider, ProviderError
from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings
from tether.tenancy.plans import PLANS
from tether.turns.loop.probe import calls_tools

HIGHEST_CEILING = max(plan.output_tokens for plan in PLANS.values())
SAMPLE = 1_000  # Tokens: few enough to stay in a price's first tier.

MENDS = {
    "unavailable": "Check {base_url} and the network, or raise --timeout.",
    "billing": "Add credit at the provider, or raise the limit there.",
    "denied": "Check {api_key}.",
    "too_long": "Set {context_tokens} to the model's window.",
    "rejected": "Choose a model that takes tools, or try the other {api}.",
}
NOT_FOUND = (
    "Check the model's name and {base_url}. A server without the Responses API needs {api}=chat."
)
FIELDS = ("base_url", "api_key", "api", "context_tokens")


async def check_models(settings: Settings, seconds: float) -> list[Finding]:
    findings = []
    if not settings.has_model:
        mend = "Set TETHER_MODEL_API_KEY, or TETHER_MODEL_BASE_URL for a server of your own."
        message = f"None, so answers are `direct` or quoted. {mend}"
        findings.append(Finding("model", "warning", message))
    else:
        findings.append(await _check_answers(settings, seconds, is_main=True))
    findings += [await _check_answers(each, seconds, is_main=False) for each in settings.fallbacks]
    if model := _embedding_model(settings):
        findings.append(await _check_embeddings(settings, model, seconds))
    return findings


async def _check_answers(settings: Settings, seconds: float, *, is_main: bool) -> Finding:
    check = "model" if is_main else "fallback"
    names = {
        field: f"TETHER_MODEL_{field.upper()}" if is_main else f"its {field}" for field in FIELDS
    }
    async with aclosing(Provider(settings, is_main=is_main)) as provider:
        complete = partial(provider.complete, timeout=seconds, on_text=lambda _: None)
        window, remarks = settings.model_context_tokens, []
        for model in _answering(settings):
            try:
                has_called = await calls_tools(complete, model, window, HIGHEST_CEILING)
            except ProviderError as error:
                mend = NOT_FOUND if error.status == 404 else MENDS.get(error.kind)
                return _failed(check, model, error, (mend or MENDS["rejected"]).format(**names))
            how = "and called its tool" if has_called else "but did not call the tool that fits"
            remarks.append(f"{model} answered a turn's request, {how}.")
    return Finding(check, "ok", " ".join(remarks))


async def _check_embeddings(settings: Settings, model: str, seconds: float) -> Finding:
    async with aclosing(embedder(settings)) as provider:
        try:
            await provider.embed(model, ["Hello"], timeout=seconds)
        except ProviderError as error:
            server = "TETHER_EMBEDDING" if settings.embedding_base_url else "TETHER_MODEL"
            mend = f"Check its name, {server}_BASE_URL and {server}_API_KEY."
            return _failed("embeddings", model, error, mend)
    return Finding("embeddings", "ok", f"{model} answered.")


def _failed(check: str, model: str, error: ProviderError, mend: str) -> Finding:
    return Finding(check, "failed", f"A call to {model} failed: {error}. {mend}")


def check_price(settings: Settings) -> Finding:
    models = [*_answering(settings), *filter(None, [_embedding_model(settings)])]
    if not models:
        return Finding("price", "skipped", "It needs a model.")
    try:
        prices = Prices(settings)
    except Misconfigured as error:
        return Finding("price", "failed", str(error))
    rates = [_rates(prices, model) for model in models]
    rates += map(_rates, prices.of_fallbacks, (each.model for each in settings.fallback_models))
    return Finding("price", "ok", f"Per million tokens: {'; '.join(rates)}.")


def _rates(prices: Prices, model: str) -> str:
    usages = Usage(input_tokens=SAMPLE), Usage(output_tokens=SAMPLE)
    read, written = (float(prices.cost(model, usage) * 1_000_000 / SAMPLE) for usage in usages)
    return f"{model} ${read:g} in, ${written:g} out"


def _answering(settings: Settings) -> list[str]:
    named = (settings.model, settings.deep_model) if settings.has_model else ()
    return list(dict.fromkeys(filter(None, named)))


def _embedding_model(settings: Settings) -> str | None:
    return settings.embedding_model if settings.has_model or settings.embedding_base_url else None
