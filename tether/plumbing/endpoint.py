"""A model at a provider, as the operator gives a fallback and a tenant its own."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    Field,
    PlainSerializer,
    SecretStr,
    StringConstraints,
    ValidationInfo,
    field_validator,
)

from tether.plumbing.shape import Shape

Rate = Annotated[
    Decimal, Field(ge=0, le=10**9, decimal_places=30), PlainSerializer(float, when_used="json")
]


class Price(Shape):
    """Dollars per million tokens. Cached input costs as much as input unless it is given."""

    input: Rate
    output: Rate = Decimal(0)
    cached_input: Rate | None = None
    cache_write: Rate | None = None


def _base_url(given: str) -> str:
    from tether.plumbing.addresses import parse_url  # Slow to import, and every command reads this.

    url = parse_url(given.strip())
    if url.query or url.fragment:
        raise ValueError("a base URL has no ? or #, as in https://api.openai.com/v1")
    return str(url.copy_with(query=None, fragment=None)).rstrip("/")


def _key(given: SecretStr) -> SecretStr:
    key = given.get_secret_value().strip()
    if not (key.isascii() and key.isprintable()):
        raise ValueError("a key has only Latin letters, digits and signs; copy it again")
    return SecretStr(key)


class Endpoint(Shape):
    base_url: Annotated[str, Field(max_length=2_000), AfterValidator(_base_url)]
    api_key: Annotated[SecretStr, Field(max_length=8_000), AfterValidator(_key)] | None = None
    api: Literal["responses", "chat"] = "responses"
    model: Annotated[
        str, StringConstraints(strip_whitespace=True, pattern=r"^[!-~]+$", max_length=200)
    ]
    prices: Price | None = None
    context_tokens: int = Field(default=128_000, ge=1_024, le=100_000_000)
    temperature: float | None = Field(default=None, ge=0, le=2)
    sees_photos: bool | None = None

    @field_validator("prices", mode="before")
    @classmethod
    def _may_be_under_the_models_name(cls, given: object, info: ValidationInfo) -> object:
        """As TETHER_MODEL_PRICES has them."""
        named = given.get(info.data.get("model")) if isinstance(given, dict) else None
        return named if isinstance(named, dict) else given

    @property
    def is_shown_photos(self) -> bool:
        """OpenAI's own models see them. Of another server's, only whoever chose it knows."""
        is_openai = self.base_url.startswith("https://api.openai.com/")
        return is_openai if self.sees_photos is None else self.sees_photos
