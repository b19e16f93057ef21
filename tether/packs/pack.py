"""A domain pack: a tenant's own vocabulary, voice and reply language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Lexicon = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Pack:
    lexicon: Lexicon = field(default_factory=dict)
    prompts: Mapping[str, Any] = field(default_factory=dict)
    out_of_scope_message: str | None = None
    handoff_message: str | None = None
    language: str | None = None  # Of the mail that staff get, not of the answers.

    @property
    def tone(self) -> str | None:
        return self.prompts.get("tone") or None

    @property
    def reply_language(self) -> str:
        return self.prompts.get("replyLanguage") or "mirror"

    @property
    def latin_georgian_reply(self) -> str:
        return self.prompts.get("latinGeorgianReply") or "latin"

    @property
    def is_strict(self) -> bool:
        return self.prompts.get("scope") == "strict"
