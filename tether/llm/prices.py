"""What a model call costs, in dollars."""

import json
import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import ROUND_UP, Decimal
from typing import TYPE_CHECKING, Any

from tether.llm.exchange import Usage
from tether.plumbing.endpoint import Price
from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice

MILLION = 1_000_000
SMALLEST = Decimal("1e-12")
_SNAPSHOT_DATE = re.compile(r"-\d{4}-?\d\d-?\d\d$")
_FIELDS = {
    "input": "input_mtok",
    "output": "output_mtok",
    "cached_input": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
}


class Prices:
    """The operator's prices first, then the list that ships with genai-prices."""

    def __init__(self, settings: Settings) -> None:
        self._base_url = settings.model_base_url
        self._known: dict[str, Price | _Listed] = dict(settings.model_prices)
        if settings.embedding_model and settings.embedding_base_url:
            self._find(settings.embedding_model)
        if settings.has_model:
            for model in (settings.model, settings.deep_model, settings.embedding_model):
                if model:
                    self._find(model)
        self._minute = _by_the_minute(settings) if settings.transcription_model else Decimal(0)
        if settings.fallback_models and not settings.has_model:
            raise Misconfigured(
                "TETHER_FALLBACK_MODELS has no main model to stand in for. "
                "Set TETHER_MODEL_API_KEY or TETHER_MODEL_BASE_URL."
            )
        self.of_fallbacks = [_of_fallback(each) for each in settings.fallbacks]

    def of_speech(self, seconds: float) -> Decimal:
        return (self._minute * math.ceil(seconds) / 60).quantize(SMALLEST, ROUND_UP)

    def cost(self, model: str, usage: Usage) -> Decimal:
        found = self._find(model)
        price = found if isinstance(found, Price) else found.now(usage.input_tokens)
        plain_rate, cached_rate, write_rate = _input_rates(price)
        cached = min(usage.cached_tokens, usage.input_tokens)
        written = min(usage.cache_write_tokens, usage.input_tokens - cached)
        return (
            (usage.input_tokens - cached - written) * plain_rate
            + cached * cached_rate
            + written * write_rate
            + usage.output_tokens * price.output
        ) / MILLION

    def worst_case(self, model: str, input_tokens: int, output_tokens: int) -> Decimal:
        """No call within these counts costs more, however it is cached and whatever its tier."""
        found = self._find(model)
        prices = [found] if isinstance(found, Price) else found.possible(input_tokens)
        return max(
            (input_tokens * max(_input_rates(price)) + output_tokens * price.output) / MILLION
            for price in prices
        )

    def _find(self, model: str) -> "Price | _Listed":
        if model not in self._known:
            listed = _look_up(model, self._base_url)
            if listed is None:
                example = json.dumps({model: {"input": 1, "output": 5}})
                raise Misconfigured(
                    f"The model {model} has no known price. Give one in dollars per million "
                    f"tokens (0 is a price), as in TETHER_MODEL_PRICES='{example}'."
                )
            self._known[model] = _Listed(listed)
        return self._known[model]


@dataclass(frozen=True)
class _Listed:
    """Listed prices change with the date, the hour and the length of the input."""

    model: "ModelInfo"

    def now(self, input_tokens: int) -> Price:
        return _at(self.model.get_prices(datetime.now(UTC)), input_tokens)

    def possible(self, input_tokens: int) -> list[Price]:
        current = self.model.get_prices(datetime.now(UTC))
        dated = self.model.prices if isinstance(self.model.prices, list) else []
        # Prices that follow the time of day may turn while the call is under way.
        hourly = any(hasattr(entry.constraint, "start_time") for entry in dated)
        return [
            _at(listed, size)
            for listed in ([entry.prices for entry in dated] if hourly else [current])
            for size in {input_tokens, *(min(s, input_tokens) for s in _tier_starts(listed))}
        ]


def _of_fallback(settings: Settings) -> Prices:
    try:
        return Prices(settings)
    except Misconfigured:
        raise Misconfigured(
            f"The fallback model {settings.model} has no known price. Give one in dollars per "
            "million tokens (0 is a price): add to its entry in TETHER_FALLBACK_MODELS "
            '"prices": {"input": 1, "output": 5}.'
        ) from None


def _by_the_minute(settings: Settings) -> Decimal:
    """A price by the token has no worst case, since a transcript's length cannot be capped."""
    if settings.transcription_price is not None:
        return settings.transcription_price
    model = settings.transcription_model or ""
    listed = _look_up(model, settings.transcription_base_url or settings.model_base_url)
    hourly = listed and listed.get_prices(datetime.now(UTC)).audio_hours
    if not isinstance(hourly, Decimal):
        raise Misconfigured(
            f"The model {model} has no known price for a minute of speech. Give one in dollars "
            "(0 is a price), as in TETHER_TRANSCRIPTION_PRICE=0.006."
        )
    return hourly / 60


def _input_rates(price: Price) -> tuple[Decimal, Decimal, Decimal]:
    return (
        price.input,
        price.input if price.cached_input is None else price.cached_input,
        price.input if price.cache_write is None else price.cache_write,
    )


def _at(listed: "ModelPrice", input_tokens: int) -> Price:
    rates: dict[str, Any] = {"input": 0}
    for ours, theirs in _FIELDS.items():
        rate = getattr(listed, theirs)
        if hasattr(rate, "tiers"):
            reached = [tier.price for tier in rate.tiers if input_tokens > tier.start]
            rate = reached[-1] if reached else rate.base
        if rate is not None:
            rates[ours] = rate
    return Price(**rates)


def _tier_starts(listed: "ModelPrice") -> list[int]:
    rates = (getattr(listed, field) for field in _FIELDS.values())
    return [tier.start for rate in rates for tier in getattr(rate, "tiers", ())]


def _look_up(model: str, base_url: str | None) -> "ModelInfo | None":
    from genai_prices.data_snapshot import get_snapshot  # Some 30 MB, so only when needed.

    name = model.lower()
    snapshot = get_snapshot()
    # A host that the list does not know is taken for a gateway to the model's maker, or to OpenAI.
    sellers = [
        *(p.id for p in snapshot.providers if re.match(p.api_pattern, base_url or "")),
        *(p.id for p in snapshot.providers if p.model_match and p.model_match.is_match(name)),
        "openai",
    ]
    try:
        _, found = snapshot.find_provider_model(name, None, sellers[0], None)
    except LookupError:
        return None
    # The list also matches by prefix and substring, which would price a stranger as its namesake.
    names = {found.id.lower(), *_exact_names(found.match)}
    if not names & {name, _SNAPSHOT_DATE.sub("", name)}:
        return None
    # A price with a fee for each request is refused too, since Tether books by tokens alone.
    return None if found.get_prices(datetime.now(UTC)).requests_kcount else found


def _exact_names(clause: object) -> list[str]:
    if hasattr(clause, "equals"):
        return [clause.equals.lower()]
    return [name for branch in getattr(clause, "or_", ()) for name in _exact_names(branch)]
