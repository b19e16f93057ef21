"""What TypeScript and C# share: comments, strings, and bodies between braces.

Patterns stand in for parsers, since only names are wanted. Their repeats are bounded or possessive,
so no file makes them slow.
"""

import re
from collections.abc import Iterator

_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)"""
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?)""",
    re.DOTALL,
)
_BRACE = re.compile("[{}]")
_MEMBER = re.compile(r"(?:^|,)\s*+(?:\[[^\]\n]{0,200}\]\s*+)?([^\W\d]\w*+)")


def without_comments(source: bytes) -> str:
    return _COMMENT_OR_STRING.sub(lambda found: found["string"] or " ", source.decode("utf-8-sig"))


def without_strings(code: str) -> str:
    return _COMMENT_OR_STRING.sub('""', code)


def declarations(pattern: re.Pattern[str], code: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each match, with the text from there to its closing brace or to the next match."""
    found = list(pattern.finditer(code))
    ends = [*(match.start() for match in found[1:]), len(code)]
    for match, end in zip(found, ends, strict=False):
        depth = int(match[0].endswith("{"))
        for brace in _BRACE.finditer(code, match.end(), end):
            depth += 1 if brace[0] == "{" else -1
            if depth <= 0:
                end = brace.start()
                break
        yield match, code[match.end() : end]


def enum_members(body: str) -> list[str]:
    return _MEMBER.findall(body.rpartition("{")[2])
