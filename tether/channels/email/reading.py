"""A mail, as a message, a bounce or nothing to answer."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parseaddr
from typing import Literal

from tether.channels.email import threads
from tether.channels.email.quotes import as_text, own_words
from tether.channels.platform import Bounce, Chat, Event, File, Incoming

LONGEST_HEADER = 8_000
LONGEST_SUBJECT = 200
LONGEST_BODY = 500_000
LARGEST_LOGO = 30_000  # Bytes. A smaller picture within the text is a signature's.
ADDRESS = re.compile(r"[\w.!#$%&'*+/=^`{|}~-]{1,64}@[a-z0-9-]+(\.[a-z0-9-]+)*", re.ASCII | re.I)

_ROBOT = re.compile(r"(mailer-daemon|postmaster|(no|do[-_.]?not)[-_.]?reply|bounces?)[@+.-]")
_ROBOTS_HEADERS = ("list-id", "list-unsubscribe", "x-autoreply", "x-autorespond")
_ROBOTS_VALUES = {
    "auto-submitted": re.compile(r"^(?!no\b)."),
    "precedence": re.compile(r"bulk|junk|list|auto.reply"),
    "return-path": re.compile(r"^<>$"),
    "x-auto-response-suppress": re.compile(r"all|autoreply"),
    "subject": re.compile(r"^(auto(matic)?[ -]?reply|out of (the )?office|автоответ)\b"),
}
_NOT_FILES = re.compile(r"message/|application/(x-)?(pkcs7|pgp)-signature")


def read(raw: bytes, own_address: str, place: str) -> Event | None:
    """`place` says where the mail lies, and begins each file's reference."""
    mail = message_from_bytes(raw)
    name, sender = parseaddr(_header(mail, "from"))
    sender = sender.lower()
    if mail.get_content_type() == "multipart/report":
        return _bounce(mail, raw)
    if not ADDRESS.fullmatch(sender) or sender == own_address or _is_automatic(mail, sender):
        return None

    earlier = threads.ids_in(f"{_header(mail, 'references')} {_header(mail, 'in-reply-to')}")
    own = threads.ids_in(_header(mail, "message-id"))[:1]
    identity = threads.digest(sender + (own[0] if own else raw.decode("latin-1")))
    ids = [*earlier, *own] or [f"<{identity}@unknown.invalid>"]
    subject = _decoded(_header(mail, "subject"))[:LONGEST_SUBJECT]
    # A reply goes to From and never to Reply-To, so whoever forges an address reads nothing.
    envelope = {"subject": subject, "references": threads.references(ids)}
    is_reply = bool(earlier) and not re.match(r"fwd?:", subject, re.IGNORECASE)
    text = own_words(_body(mail), is_reply=is_reply)
    if not is_reply and subject not in text:
        text = f"{subject}\n\n{text}".strip()
    files = [_file(part, f"{place}:{number}") for number, part in enumerate(attachments(mail))]
    chat = Chat(sender, threads.thread_of(ids), envelope)
    return Incoming(identity, chat, text, files, name=_decoded(name) or None)


def attachments(mail: Message) -> Iterator[Message]:
    for part in _leaves(mail):
        is_inline = part["content-id"] and part.get_content_disposition() != "attachment"
        is_picture = part.get_content_maintype() == "image"
        is_logo = is_inline and is_picture and len(content(part)) < LARGEST_LOGO
        if not (_is_text(part) or is_logo or _NOT_FILES.match(part.get_content_type())):
            yield part


def content(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _is_automatic(mail: Message, sender: str) -> bool:
    return bool(
        _ROBOT.match(sender)
        or any(name in mail for name in _ROBOTS_HEADERS)
        or any(sign.search(_header(mail, name).lower()) for name, sign in _ROBOTS_VALUES.items())
    )


def _bounce(report: Message, raw: bytes) -> Bounce | None:
    """Reports also tell of delays, and that a mail was read."""
    failed = [part for part in report.walk() if _header(part, "action").lower() == "failed"]
    returned = rf"^message-id:\s*({threads.OUR_ID.pattern})"
    ours = re.search(returned, raw.decode("latin-1"), re.IGNORECASE | re.MULTILINE)
    if not (failed and ours):
        return None
    status = re.match(r"\d\.\d{1,3}\.\d{1,3}", _header(failed[0], "status"))
    cited = f" ({status[0]})" if status else ""
    return Bounce(ours[1], "bounced", f"The customer's mail server returned it{cited}.")


def _body(mail: Message) -> str:
    for kind in ("text/plain", "text/html"):
        parts = (p for p in _leaves(mail) if _is_text(p) and p.get_content_type() == kind)
        text = "\n".join(_text(content(part), part.get_content_charset()) for part in parts)
        if text := text[:LONGEST_BODY].replace("\0", "").strip():
            return as_text(text) if kind == "text/html" else text
    return ""


def _leaves(mail: Message) -> Iterator[Message]:
    return (part for part in mail.walk() if not part.is_multipart())


def _is_text(part: Message) -> bool:
    is_attached = part.get_content_disposition() == "attachment" or part.get_filename()
    return part.get_content_type() in ("text/plain", "text/html") and not is_attached


def _file(part: Message, reference: str) -> File:
    kinds: dict[str, Literal["photo", "voice"]] = {"image": "photo", "audio": "voice"}
    name = _decoded((part.get_filename() or "")[:LONGEST_HEADER]) or None
    kind = kinds.get(part.get_content_maintype()) or "document"
    return File(kind, reference, name, _decoded(part.get_content_type()), len(content(part)))


def _header(mail: Message, name: str) -> str:
    """Unfolded, and with its encoded words as they are."""
    value = next((value for key, value in mail.raw_items() if key.lower() == name), "")
    raw = str(value)[:LONGEST_HEADER].encode(errors="surrogateescape")
    return " ".join(_text(raw, "utf-8").split())


def _decoded(header: str) -> str:
    if header.isascii():
        with suppress(HeaderParseError):
            pieces = decode_header(header)
            header = "".join(p if isinstance(p, str) else _text(p, code) for p, code in pieces)
    return " ".join(header.replace("\0", "").encode(errors="replace").decode().split())


def _text(raw: bytes, charset: str | None) -> str:
    try:
        return raw.decode(charset or "utf-8", "replace").encode(errors="replace").decode()
    except (LookupError, ValueError):
        return raw.decode("utf-8", "replace")
