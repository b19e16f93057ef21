"""Every setting, read from `TETHER_*` variables or `.env`. docs/settings.md explains each."""

from decimal import Decimal
from typing import Literal, Self

from pydantic import (
    AliasChoices,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from tether.plumbing.endpoint import Endpoint, Price

KB = 1024
MB = 1024 * KB


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TETHER_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        validate_by_name=True,
        hide_input_in_errors=True,
    )

    # The instance
    admin_key: SecretStr | None = None
    encryption_key: SecretStr | None = None
    url: str = "http://127.0.0.1:8080"
    allow_private_hosts: bool = False
    smtp_url: SecretStr | None = None
    mail_from: str = "Tether <tether@localhost>"
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    # Postgres and Temporal
    database_url: SecretStr | None = None
    database_pool_size: PositiveInt = 10
    temporal_address: str | None = None
    temporal_namespace: str = "default"
    temporal_task_queue: str = "tether"
    temporal_tls: bool = False
    temporal_tls_ca_file: str | None = None
    temporal_tls_cert_file: str | None = None
    temporal_tls_key_file: str | None = None
    temporal_api_key: SecretStr | None = None
    temporal_ui_url: str | None = None

    # The model
    model_base_url: str | None = None
    model_api_key: SecretStr | None = Field(
        default=None, validation_alias=AliasChoices("TETHER_MODEL_API_KEY", "OPENAI_API_KEY")
    )
    model_api: Literal["responses", "chat"] = "responses"
    model: str = "gpt-6.1-terra"
    deep_model: str | None = None
    model_prices: dict[str, Price] = {}
    model_temperature: float | None = Field(default=None, ge=0, le=2)
    model_context_tokens: PositiveInt = 128_000
    model_sees_photos: bool | None = None
    model_photo_tokens: PositiveInt | None = None
    fallback_models: list[Endpoint] = []
    transcription_model: str | None = None
    transcription_base_url: str | None = None
    transcription_api_key: SecretStr | None = None
    transcription_price: Decimal | None = Field(default=None, ge=0)
    embedding_model: str | None = None
    embedding_base_url: str | None = None
    embedding_api_key: SecretStr | None = None
    knowledge_min_similarity: float | None = Field(default=None, ge=-1, le=1)
    response_threading: bool = False

    # A turn
    request_timeout_seconds: PositiveFloat = 60
    tool_timeout_seconds: PositiveFloat = 20
    max_concurrent_tools: PositiveInt = 4
    max_tool_result_bytes: PositiveInt = 256 * KB
    max_offered_tools: PositiveInt = 20
    own_tools_enabled: bool = True
    burst_seconds: NonNegativeFloat = 1
    context_timeout_seconds: PositiveFloat = 2
    action_ttl_seconds: PositiveFloat = 24 * 3600
    history_window_days: NonNegativeFloat = Field(
        default=7,
        validation_alias=AliasChoices(
            "TETHER_HISTORY_WINDOW_DAYS",
            "AI__Policy__HistoryWindowDays",
            "TETHER_AI__Policy__HistoryWindowDays",
        ),
    )
    include_sources_in_meta: bool = Field(
        default=True,
        validation_alias=AliasChoices(
            "TETHER_INCLUDE_SOURCES_IN_META", "IncludeSourcesInMeta", "TETHER_IncludeSourcesInMeta"
        ),
    )
    llm_preference_extraction_enabled: bool = Field(
        default=False,
        validation_alias=AliasChoices(
            "TETHER_LLM_PREFERENCE_EXTRACTION_ENABLED",
            "LlmPreferenceExtractionEnabled",
            "TETHER_LlmPreferenceExtractionEnabled",
        ),
    )
    preference_store_threshold: float = Field(default=0.7, ge=0, le=1)
    preference_use_threshold: float = Field(default=0.7, ge=0, le=1)

    # Limits on requests
    max_prompt_characters: PositiveInt = 16_000
    max_json_bytes: PositiveInt = 2 * MB
    max_json_depth: PositiveInt = 64
    max_upload_bytes: PositiveInt = 25 * MB
    max_attachments: NonNegativeInt = 5
    max_attachment_bytes: PositiveInt = 10 * MB
    max_attachment_bytes_per_tenant: PositiveInt = 10 * 1024 * MB
    max_voice_seconds: PositiveInt = 300
    max_tools: PositiveInt = 2_000
    max_crawl_pages: PositiveInt = 1_000
    max_crawl_page_bytes: PositiveInt = 5 * MB
    max_crawl_bytes: PositiveInt = 100 * MB
    recrawl_days: float = Field(default=7, ge=0, le=365)
    publishable_requests_per_minute: PositiveInt = 600
    max_open_turns: PositiveInt = 1_000
    max_open_turns_per_tenant: PositiveInt = 250

    # Running it
    worker_concurrency: PositiveInt = 500
    worker_metrics_address: str | None = None
    traces_url: str | None = None
    shutdown_grace_seconds: NonNegativeFloat = 30
    reconcile_seconds: float = Field(default=10, ge=1)
    retention_days: float | None = Field(default=None, gt=0, le=36_500)

    @property
    def has_model(self) -> bool:
        return bool(self.model_api_key or self.model_base_url)

    @property
    def for_embeddings(self) -> "Settings":
        """As if their own server were the model's, whose key must not go there."""
        url, key = self.embedding_base_url, self.embedding_api_key
        return self.model_copy(update={"model_base_url": url, "model_api_key": key})

    @property
    def sees_photos(self) -> bool:
        """OpenAI's own models do. Of another server's, only the operator knows."""
        return not self.model_base_url if self.model_sees_photos is None else self.model_sees_photos

    def model_for(self, *, deep: bool) -> str:
        return self.deep_model if deep and self.deep_model else self.model

    @property
    def fallbacks(self) -> list[Self]:
        return [self.with_model(endpoint) for endpoint in self.fallback_models]

    def with_model(self, endpoint: Endpoint) -> Self:
        """As they would be if that were the instance's only model."""
        price = {endpoint.model: endpoint.prices} if endpoint.prices else {}
        return self.model_copy(
            update={
                "model": endpoint.model,
                "model_base_url": endpoint.base_url,
                "model_api_key": endpoint.api_key,
                "model_api": endpoint.api,
                "model_prices": self.model_prices | price,
                "model_context_tokens": endpoint.context_tokens,
                "model_temperature": endpoint.temperature,
                "model_sees_photos": endpoint.is_shown_photos,
                "model_photo_tokens": None,
                "deep_model": None,
                "embedding_model": None,
                "transcription_model": None,
                "fallback_models": [],
                "response_threading": False,
            }
        )
