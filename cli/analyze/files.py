"""The files of a repository that git would track, less tests and other people's code."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

FOREIGN = frozenset(
    {"node_modules", "site-packages", "vendor", "bin", "obj", "dist", "build", "migrations"}
)
TEST_FOLDER = re.compile(r"(.+\.)?(unit|integration)?tests?|__tests__|__mocks__|e2e|fixtures")
TEST_FILE = re.compile(r"test_.*|.*_test\.py|(conftest|tests)\.py|.*\.(test|spec|min|d)\.[jt]sx?")

Ignores = list[tuple[Path, GitIgnoreSpec]]


def files(root: Path) -> Iterator[Path]:
    """In a stable order. Links are not followed, so nothing outside the root is read."""
    pending = [(root, _inherited(root))]
    while pending:
        folder, ignores = pending.pop()
        ignores = ignores + _ignores(folder, ".gitignore")
        with suppress(PermissionError):
            for entry in sorted(folder.iterdir()):
                name = entry.name.lower()
                if name.startswith(".") or entry.is_symlink() or _ignored(entry, ignores):
                    continue
                if entry.is_file() and not TEST_FILE.fullmatch(name):
                    yield entry
                elif entry.is_dir() and name not in FOREIGN and not TEST_FOLDER.fullmatch(name):
                    pending.append((entry, ignores))


def _inherited(root: Path) -> Ignores:
    """The rules that reach the root from the top of its checkout."""
    above = [root, *root.parents]
    for depth, top in enumerate(above):
        if (top / ".git").exists():
            found = _ignores(top, ".git/info/exclude")
            for folder in reversed(above[1 : depth + 1]):
                found += _ignores(folder, ".gitignore")
            return found
    return []


def _ignores(folder: Path, name: str) -> Ignores:
    file = folder / name
    if file.is_symlink() or not file.is_file():
        return []
    lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return [(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))]


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec would refuse the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _ignored(entry: Path, ignores: Ignores) -> bool:
    slash = "/" if entry.is_dir() else ""
    for folder, spec in reversed(ignores):  # The nearest file with a verdict decides.
        verdict = spec.check_file(entry.relative_to(folder).as_posix() + slash).include
        if verdict is not None:
            return verdict
    return False
