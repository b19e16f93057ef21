"""Programs from conda-forge, fetched once and shared by every stack of this user."""

import asyncio
import hashlib
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from tether.plumbing.errors import Misconfigured

SERVERS = ("postgresql 18.*", "pgvector", "temporalio-cli")


def programs(*specs: str) -> Path:
    """The `bin` folder of an environment that holds these packages."""
    cache = _cache()
    prefix = cache / hashlib.sha256("\n".join(sorted(specs)).encode()).hexdigest()[:12]
    # Programs have their prefix written into them, so a finished one is marked, not renamed.
    finished = prefix / ".finished"
    if not finished.exists():
        with FileLock(cache / "lock"):
            if not finished.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                _fetch(specs, prefix)
                finished.touch()
    return prefix / "bin"


def _cache() -> Path:
    # Root runs Postgres as `nobody`, who cannot enter root's home.
    default = "/var/cache" if os.geteuid() == 0 else Path.home() / ".cache"
    chosen = os.environ.get("XDG_CACHE_HOME") if os.geteuid() else None
    cache = Path(chosen or default) / "tether"
    try:
        cache.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Misconfigured(
            f"Cannot create {cache}: {error.strerror}. Make its parent folder writable."
        ) from None
    found = cache.stat()
    if found.st_uid != os.geteuid():
        raise Misconfigured(f"{cache} belongs to another user, so it is not trusted. Remove it.")
    if found.st_mode & 0o777 != 0o755:
        cache.chmod(0o755)
    return cache


def _fetch(specs: tuple[str, ...], prefix: Path) -> None:
    names = ", ".join(spec.split()[0] for spec in specs)
    print(f"Fetching {names} from conda-forge. This happens once.", file=sys.stderr)
    umask = os.umask(0o022)
    try:
        # A thread of its own, because the caller's may already be running an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _install(specs, prefix)).result()
    except Exception as error:  # rattler's errors share no base class
        cause = str(error).strip().partition("\n")[0]
        raise Misconfigured(
            f"Could not fetch {names} from conda-forge ({cause}). Check the network or "
            "HTTPS_PROXY and try again, or set TETHER_DATABASE_URL and TETHER_TEMPORAL_ADDRESS "
            "to servers of your own."
        ) from None
    finally:
        os.umask(umask)


async def _install(specs: tuple[str, ...], prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve  # Large, and needed only once.

    records = await solve(
        ["conda-forge"],
        specs,
        gateway=Gateway(cache_dir=prefix.parent / "index", show_progress=True),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=True)
