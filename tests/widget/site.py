"""A tenant's page with the widget on it, as unfriendly to it as a page can be."""

import asyncio
from dataclasses import dataclass
from html import escape

from playwright.async_api import Page
from starlette.responses import HTMLResponse, Response

from tests.product import eventually, ok

HOSTILE_STYLES = """
    html { font-size: 60px; }
    body { transform: translateZ(0); height: 3000px; direction: rtl; }
    body > :not(main), div, button, textarea, dialog, p {
        display: none !important; color: red !important; font: italic 40px cursive !important;
        letter-spacing: 9px !important; opacity: 0.1 !important; pointer-events: none !important;
    }
    main { position: fixed; inset: 0; z-index: 2147483647; background: white; }
"""
QUESTION = "Where is my order 1042?"
PERSON = "I want to talk to a person"


@dataclass
class Site:
    tether: object
    tenant: object
    host: object
    open_page: object

    async def publish(self, language="en", **options):
        """The options become the script tag's `data-` attributes."""
        ok(await self.tenant.patch("/v1/tenant", json={"allowed_origins": [self.host.url()]}))
        options = {"key": self.tenant.keys["publishable_key"]} | options
        data = " ".join(f'data-{k.replace("_", "-")}="{escape(v)}"' for k, v in options.items())
        html = f"""<!doctype html><html lang="{language}"><meta charset="utf-8">
            <meta name="viewport" content="width=device-width"><title>Shop</title>
            <link rel="stylesheet" href="/page.css">
            <main><h1>Shop</h1><input aria-label="Search"></main>
            <script nonce="once" src="{self.tether.url}/widget.js" {data}></script>"""
        policy = (
            "default-src 'none'; script-src 'nonce-once'; style-src 'self'; img-src 'self';"
            f" connect-src 'self' {self.tether.url}; require-trusted-types-for 'script'"
        )
        self.host.on("/", HTMLResponse(html, headers={"content-security-policy": policy}))
        self.host.on("/page.css", Response(HOSTILE_STYLES, media_type="text/css"))

    async def visit(self, browser=None, **options):
        await self.publish(**options)
        chat = Chat(await self.open_page(self.host.url("/"), **browser or {}))
        await chat.launcher.click()
        return chat

    async def tab(self, beside):
        """Another tab of the same browser, with the panel open."""
        chat = Chat(await beside.page.context.new_page())
        await chat.page.goto(self.host.url("/"))
        await chat.launcher.click()
        return chat

    async def conversations(self):
        async def listed():
            return ok(await self.tenant.get("/v1/conversations"))["conversations"]

        return await eventually(listed)

    async def path(self):
        """Of the latest conversation."""
        return f"/v1/conversations/{(await self.conversations())[0]['id']}"

    async def reply(self, text, path=None):
        ok(await self.tenant.post(f"{path or await self.path()}/messages", json={"text": text}))

    async def prompts(self):
        messages = ok(await self.tenant.get(await self.path()))["messages"]
        return [message["text"] for message in messages if message["role"] == "user"]


class Chat:
    def __init__(self, page: Page):
        self.page = page
        self.launcher = page.locator(".launcher")
        self.panel = page.locator("tether-widget dialog")
        self.field = page.locator("textarea")
        self.thread = page.get_by_role("log")
        self.prompts = page.locator(".user .bubble")
        self.answers = page.locator(".assistant .bubble:not(.draft, .progress)")
        self.draft = page.locator(".draft")
        self.card = page.locator(".action").last
        self.header = page.locator(".header")
        self.rows = page.locator(".row")
        self.trouble = page.locator(".trouble")
        self.announced = self.panel.locator(".unseen[aria-live=polite]")

    async def say(self, text=QUESTION):
        await self.field.fill(text)
        await self.field.press("Enter")

    async def press(self, name):
        await self.panel.get_by_role("button", name=name, exact=True).click()

    async def identify(self, token):
        await self.page.evaluate("token => TetherWidget.identify(token)", token)

    async def choose(self, words):
        """The conversation whose last message has these words."""
        await self.header.get_by_role("button", name="Your conversations").click()
        await self.rows.filter(has_text=words).click()


def held(answer):
    """An event, and a played peer's handler that gives the answer once the event is set."""
    release = asyncio.Event()

    async def handler(request):
        await release.wait()
        return answer

    return release, handler
