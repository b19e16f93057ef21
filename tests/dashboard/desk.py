"""The dashboard, as a member of staff works it."""

from uuid import uuid4

from playwright.async_api import Page, expect

from tests.product import ok


class Desk:
    def __init__(self, page: Page):
        self.page = page
        self.main = page.get_by_role("main")
        self.dialog = page.get_by_role("dialog")
        self.refusal = page.get_by_role("alert")
        self.toast = page.locator(".toasts")

    @classmethod
    async def signed_in(cls, tenant, open_page, **options):
        member = ok(await tenant.post("/v1/staff", json={"email": f"{uuid4().hex}@shop.example"}))
        link = ok(await tenant.post(f"/v1/staff/{member['id']}/sign-in-link"))
        desk = cls(await open_page(link["url"], **options))
        await desk.page.locator(".shell").wait_for()
        return desk

    async def go(self, screen):
        """Returns once the screen has what it asked the API for."""
        await self.page.evaluate(
            """(screen) => new Promise((drawn) => {
                location.hash = `#/${screen}`;
                requestAnimationFrame(() => setTimeout(drawn));
            })""",
            screen,
        )
        await self.page.wait_for_function("() => !document.querySelector('.spinner')")

    def card(self, title):
        heading = self.page.get_by_role("heading", name=title, exact=True)
        return self.page.locator(".card").filter(has=heading)

    def row(self, text):
        return self.page.get_by_role("row").filter(has_text=text)

    def field(self, label):
        """Here and below: a dialog comes after the screen, and hides it from a person."""
        return self.page.get_by_label(label, exact=True).last

    async def press(self, name, within=None):
        await (within or self.page).get_by_role("button", name=name, exact=True).last.click()

    async def follow(self, name):
        await self.main.get_by_role("link", name=name).first.click()

    async def submit(self, typed):
        """Types into fields, by their labels, and sends their form."""
        for label, text in typed.items():
            await self.field(label).fill(text)
        form = self.field(label).locator("xpath=ancestor::form")
        await form.locator("button:not([type=button])").click()

    async def is_refused(self, typed, reason):
        await self.submit(typed)
        await expect(self.refusal.last).to_contain_text(reason)
        for label, text in typed.items():
            await expect(self.field(label)).to_have_value(text)

    async def confirm(self, name, within=None):
        await self.press(name, within)
        await self.press(name, self.dialog)
