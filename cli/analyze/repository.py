"""Reads each file of a repository with the reader for its kind."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from cli.analyze import csharp, documents, python, typescript
from cli.analyze.files import files
from cli.analyze.findings import Finding, Unreadable
from cli.analyze.lexicon import lexicon

MB = 1024 * 1024
MAX_SOURCE_BYTES = 1 * MB  # Anything larger is generated or bundled.
MAX_DOCUMENT_BYTES = 25 * MB

DOCUMENTS = (".json", ".yaml", ".yml", ".po", ".resx")


@dataclass(frozen=True)
class Analysis:
    lexicon: dict[str, list[str]]
    files_read: int
    skipped: dict[str, str]  # Why, by file.


def analyze(path: Path) -> Analysis:
    """`path` is a folder or a single file."""
    path = path.resolve()
    root = path if path.is_dir() else path.parent
    found: dict[PurePath, list[Finding]] = {}
    skipped = {}
    for file in files(root) if path.is_dir() else [path]:
        name = PurePath(root.name, file.relative_to(root))
        if reader := _reader(name):
            try:
                found[name] = _read(file, reader)
            except Unreadable as reason:
                skipped[file.relative_to(root).as_posix()] = str(reason)
    return Analysis(lexicon(found), len(found), skipped)


Reader = Callable[[bytes], Iterator[Finding]]


def _reader(name: PurePath) -> Reader | None:
    match name.suffix.lower():
        case ".py":
            return python.read
        case ".ts" | ".tsx" | ".mts" | ".js" | ".jsx" | ".mjs" | ".cjs":
            return partial(typescript.read, name)
        case ".cs":
            return csharp.read
        case ".json" | ".yaml" | ".yml":
            return partial(documents.read_json_or_yaml, name)
        case ".po":
            return documents.read_po
        case ".resx":
            return partial(documents.read_resx, name)
    return None


def _read(file: Path, reader: Reader) -> list[Finding]:
    limit = MAX_DOCUMENT_BYTES if file.suffix.lower() in DOCUMENTS else MAX_SOURCE_BYTES
    try:
        if file.stat().st_size > limit:
            raise Unreadable(f"larger than {limit // MB} MB")
        source = file.read_bytes()
        if b"\0" in source:
            raise Unreadable("not UTF-8 text")
        return list(reader(b"\n".join(source.splitlines())))
    except UnicodeDecodeError:
        raise Unreadable("not UTF-8 text") from None
    except RecursionError:
        raise Unreadable("nested too deeply") from None
    except OSError as error:
        raise Unreadable(str(error.strerror).lower()) from None
