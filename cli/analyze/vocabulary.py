"""Which parts of a name or a label are words of the business. All output passes through here."""

import re
import unicodedata

from tether.language.words import STOP_WORDS, parts, tokens

MAX_TEXT = 300
MAX_LETTERS = 24

# Words of programming and of user interfaces in general, which say nothing of any business.
_PLUMBING = """
abstract action add admin all api app application args array async auth base blueprint body bool
boolean callback class click client code common component config configuration context controller
core count create created ctx current cursor data date datetime db default delete deleted desc
description detail details docs dto edit endpoint entity enum error exception factory false favicon
fetch field file filter find flag form get graphql guid handle handler hash health healthz helper
http https id impl index info init input int interface internal item json key kind kwargs label
lib limit list livez login logout main max meta metadata metrics middleware min mixin model module
name new next null num number object offset openapi option output page pagination param params patch
path payload per ping post private props public put query read readyz record ref remove repository
req request res resource response rest result retrieve root route router save schema secret
serializer server service set settings shared slug sort src static str string swagger text timestamp
title token true type update updated uri url util uuid value version view viewset web www xml
"""
PLUMBING = frozenset(form for word in _PLUMBING.split() for form in (word, f"{word}s")) - {"news"}

# These are plumbing inside a handler's name, and a business's own as the name of a resource.
RESOURCES = frozenset({"clients", "files", "items", "pages", "posts", "records", "services"})

CREDENTIAL = re.compile(r"pass(word|wd|phrase)|secret|token|credential|(api|private).?key", re.I)
_PLACEHOLDER = re.compile(r"\{[^{}]*+\}|<[^<>]*+>|\[[^\[\]]*+\]|\([^()]*+\)[sd]?|[:%$]\w++")
_ADDRESS = re.compile(r"@|://|www\.")
_CHUNK = re.compile(r"[^\W_]+")


def name_words(text: str) -> list[str]:
    """The words of identifiers. One with digits inside may be a key, and gives none."""
    found: list[str] = []
    for piece in re.split(r"[\s/.]", _composed(text)):
        chunks = [chunk.rstrip("0123456789") for chunk in _CHUNK.findall(piece)]
        if all(chunk.isalpha() or not chunk for chunk in chunks):
            for chunk in chunks:
                words = [word for token in tokens(chunk) for word in parts(token)]
                # A hash or a token splits into many short parts.
                if sum(len(word) < 3 for word in words) < 3:
                    found += filter(_is_word, words)
    return found


def path_segments(path: str) -> list[list[str]]:
    """The words of each segment that has any. A parameter has none."""
    segments = _PLACEHOLDER.sub("", _composed(path).partition("?")[0]).split("/")
    return [words for segment in segments if (words := subject_words(segment))]


def subject_words(name: str) -> list[str]:
    return [name.lower()] if name.lower() in RESOURCES else name_words(name)


def label_words(text: str) -> list[str]:
    """The words of prose. Anything that is not written as a word is left out whole."""
    found: list[str] = []
    for piece in _PLACEHOLDER.sub(" ", _without_addresses(_composed(text))).split():
        for word in piece.strip(".,;:!?…\"'«»„“”()").split("-"):
            if not word.isalpha() or not (word[1:] == word[1:].lower() or word.isupper()):
                break
            found += filter(_is_word, map(str.lower, tokens(word)))
    return found


def _composed(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:MAX_TEXT])


def _without_addresses(text: str) -> str:
    return " ".join(piece for piece in text.split() if not _ADDRESS.search(piece))


def _is_word(word: str) -> bool:
    return (
        3 <= len(word) <= MAX_LETTERS
        and word not in STOP_WORDS
        and word not in PLUMBING
        and not CREDENTIAL.search(word)
    )
