"""Real Chromium. A folder's conftest.py imports the fixtures `chromium` and `open_page`."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright, expect

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 375, "height": 740}
PATIENCE_MS = 30_000
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
OFF_THE_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
]
# Chromium logs every refused request as an error, and the pages are meant to meet refusals.
REFUSED_REQUEST = "Failed to load resource"

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
async def chromium():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up("Chromium is not on PATH. Install it to run the browser tests.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=OFF_THE_NETWORK)
        yield browser
        await browser.close()


@pytest.fixture
async def open_page(chromium):
    """`await open_page(url, viewport=PHONE, color_scheme="dark")`: a page in a new profile.

    The test fails if a page throws, logs an error or asks another site for anything.
    """
    contexts, faults = [], []

    def logged(message):
        if message.type == "error" and not message.text.startswith(REFUSED_REQUEST):
            faults.append(message.text)

    def requested(request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", "localhost", None):
            faults.append(f"Asked another site for {request.url}")

    async def opened(url=None, **options):
        defaults = {"viewport": DESKTOP, "locale": "en-US", "reduced_motion": "reduce"}
        context = await chromium.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", logged)
        context.on("request", requested)
        context.on("weberror", lambda thrown: faults.append(thrown.error.stack or thrown.error))
        page = await context.new_page()
        if url:
            await page.goto(url)
        return page

    yield opened
    for context in contexts:
        await context.close()
    assert not faults


async def assert_accessible(page):
    """Runs axe-core on the page as it stands, open shadow roots included."""
    # Preloading fetches style sheets, which a page's content security policy may forbid.
    results = await Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    violations = [
        f"{violation['id']}: {node['html']}\n{node['failureSummary']}"
        for violation in results.response["violations"]
        for node in violation["nodes"]
    ]
    assert not violations, "\n\n".join(violations)
