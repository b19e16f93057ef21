"""A pack as JSON. Programs match on these error messages, so their wording is fixed."""

from typing import Any

from pydantic.alias_generators import to_snake

from tether.packs.pack import Lexicon, Pack
from tether.plumbing.errors import Invalid

MAX_MESSAGE = 1_000
MAX_TONE = 4_000
MAX_KEYWORD = 200
MAX_KEYWORDS = 50_000

_FIELDS = ("lexicon", "prompts", "outOfScopeMessage", "handoffMessage", "language")
_READ_ONLY = ("version", "registeredAt")  # Passed over, so that what GET answers can be PUT.
_SETTINGS = {
    "replyLanguage": ("mirror", "ka", "ru", "en"),
    "latinGeorgianReply": ("latin", "georgian"),
    "scope": ("open", "strict"),
}


class BadPack(Invalid):
    def __init__(self, message: str) -> None:
        super().__init__("invalid_pack", message)


def to_body(pack: Pack) -> dict[str, Any]:
    return {name: getattr(pack, to_snake(name)) for name in _FIELDS}


def from_body(body: dict[str, Any]) -> Pack:
    """Of a body that `to_body` wrote. It is not checked again, so a new limit breaks no pack."""
    return Pack(**{to_snake(name): value for name, value in body.items()})


def read_pack(body: object) -> Pack:
    fields = _fields(body, _FIELDS, _READ_ONLY)
    return Pack(
        lexicon=read_lexicon({} if fields.get("lexicon") is None else fields["lexicon"]),
        prompts=_prompts({} if fields.get("prompts") is None else fields["prompts"]),
        out_of_scope_message=_text("outOfScopeMessage", fields.get("outOfScopeMessage")),
        handoff_message=_text("handoffMessage", fields.get("handoffMessage")),
        language=_choice("language", fields.get("language"), ("ka", "en"), absent="English"),
    )


def read_suggestion(body: object) -> tuple[Lexicon, str | None]:
    """The suggested lexicon, and where it says it comes from."""
    fields = _fields(body, ("lexicon", "source"))
    if not (lexicon := read_lexicon(fields.get("lexicon"))):
        raise BadPack("lexicon must name at least one domain.")
    return lexicon, _text("source", fields.get("source"))


def read_lexicon(lexicon: object) -> Lexicon:
    if not isinstance(lexicon, dict):
        raise BadPack("lexicon must be an object of domain -> [keywords].")
    for domain, keywords in lexicon.items():
        named = f"lexicon domain '{domain[:MAX_KEYWORD]}'"
        if not isinstance(keywords, list) or not all(isinstance(k, str) for k in keywords):
            raise BadPack(f"{named} must map to an array of keywords.")
        if any(len(word) > MAX_KEYWORD for word in (domain, *keywords)):
            raise BadPack(f"{named} and its keywords must be at most {MAX_KEYWORD} characters.")
    if max(len(lexicon), sum(map(len, lexicon.values()))) > MAX_KEYWORDS:
        raise BadPack(f"lexicon must hold at most {MAX_KEYWORDS} keywords.")
    return lexicon


def _fields(body: object, known: tuple[str, ...], unread: tuple[str, ...] = ()) -> dict[str, Any]:
    if not isinstance(body, dict):
        raise BadPack("The body must be a JSON object.")
    fields = _in_camel_case(body, known + unread)
    for name in fields:
        if name not in known + unread:
            raise BadPack(f"'{name[:MAX_KEYWORD]}' is not a field. Use {', '.join(known)}.")
    return fields


def _in_camel_case(fields: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    renamed = {to_snake(name): name for name in names if to_snake(name) != name}
    for snake, camel in renamed.items():
        if snake in fields and camel in fields:
            raise BadPack(f"{camel} and {snake} are one field. Send one of them.")
    return {renamed.get(name, name): value for name, value in fields.items()}


def _prompts(prompts: object) -> dict[str, Any]:
    """Keys that Tether does not read are the tenant's own, and are kept."""
    if not isinstance(prompts, dict):
        raise BadPack("prompts must be an object.")
    prompts = _in_camel_case(prompts, tuple(_SETTINGS))
    _text("prompts.tone", prompts.get("tone"), MAX_TONE)
    for name, choices in _SETTINGS.items():
        _choice(f"prompts.{name}", prompts.get(name), choices, absent=choices[0])
    return prompts


def _text(name: str, value: object, limit: int = MAX_MESSAGE) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise BadPack(f"{name} must be a string.")
    if len(value) > limit:
        raise BadPack(f"{name} must be at most {limit} characters.")
    return value if value.strip() else None


def _choice(name: str, value: object, choices: tuple[str, ...], *, absent: str) -> str | None:
    if value is None or (isinstance(value, str) and value in choices):
        return value
    raise BadPack(f"{name} must be one of {', '.join(choices)}, or absent for {absent}.")
