"""Fetches the dashboard's libraries again, unmodified, into api/static/vendor.

    python scripts/fetch_vendor.py

It needs npm, which checks each archive's integrity. Installing and running Tether do not.
"""

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

VENDOR = Path(__file__).parent.parent / "api/static/vendor"

ICONS = """
    arrow-left book-open chart-column check circle-check code copy ellipsis external-link
    flask-conical git-branch inbox key-round languages log-out plus scan-search scroll-text
    send-horizontal shield-check sun-moon triangle-alert users webhook wrench x
    bell clock info message-square-text sparkles
"""
PACKAGES = {
    "eventsource-parser@3.1.1": ["dist/index.js"],
    "htm@3.1.1": ["dist/htm.mjs"],
    "lucide-static@1.94.0": [f"icons/{name}.svg" for name in ICONS.split()],
    "preact@11.3.0": ["dist/preact.mjs", "hooks/dist/hooks.mjs"],
    "uplot@1.6.32": ["dist/uPlot.esm.js", "dist/uPlot.min.css"],
}


def fetch(package: str, files: list[str], scratch: str) -> None:
    packed = subprocess.check_output(["npm", "pack", "--silent", package], cwd=scratch, text=True)
    folder = VENDOR / package.partition("@")[0]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with tarfile.open(Path(scratch, packed.strip())) as archive:
        for file in ["LICENSE", *files]:
            content = archive.extractfile(f"package/{file}")
            assert content, f"{package} has no file {file}"
            (folder / Path(file).name).write_bytes(content.read())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for package, files in PACKAGES.items():
            fetch(package, files, scratch)
