"""The shop's account at Tether: opened once, and brought up to date on every start."""

from pathlib import Path
from typing import Any

import httpx2
from pydantic import BaseModel, Field

from demo.catalog import PACK, tools_at

SHOP_NAME = "Demo Shop"
STAFF = {"email": "support@shop.example", "name": "Support"}
DOCUMENTS = Path(__file__).parent / "documents"
INSTRUCTIONS = Path(__file__).parent / "instructions.md"


class Account(BaseModel):
    """Tether shows keys once, so the shop keeps them, with what it has registered."""

    id: str
    secret_key: str = Field(repr=False)
    publishable_key: str
    signing_secret: str = Field(repr=False)
    documents: list[str] = []
    port: int = 0

    def save(self, file: Path) -> None:
        partial = file.with_suffix(".tmp")
        partial.touch(mode=0o600)
        partial.write_text(self.model_dump_json(indent=2))
        partial.replace(file)


async def open_account(tether: httpx2.AsyncClient, admin_key: str, file: Path) -> Account:
    """The saved account if its key still works, otherwise a new one."""
    if account := _saved(file):
        known = await tether.get("/v1/tenant", headers={"X-Api-Key": account.secret_key})
        if known.status_code != 401:
            return account
    tenant = {"name": SHOP_NAME, "plan": "growth"}
    account = Account(**await _call(tether, admin_key, "POST", "/v1/admin/tenants", tenant))
    account.save(file)
    return account


async def register(tether: httpx2.AsyncClient, account: Account, shop_url: str, file: Path) -> None:
    key = account.secret_key
    origins = [shop_url, shop_url.replace("127.0.0.1", "localhost")]
    await _call(tether, key, "PATCH", "/v1/tenant", {"allowed_origins": origins})
    await _call(tether, key, "PUT", "/v1/tools", {"tools": tools_at(shop_url)})

    # These are sent once, so that edits in the dashboard outlast a restart.
    if (await _call(tether, key, "GET", "/v1/domain-pack"))["version"] == 0:
        await _call(tether, key, "PUT", "/v1/domain-pack", PACK)
    if (await _call(tether, key, "GET", "/v1/instructions"))["version"] == 0:
        text = INSTRUCTIONS.read_text("utf-8")
        await _call(tether, key, "PUT", "/v1/instructions", {"text": text})
    for name, document in _documents().items():
        if name not in account.documents:
            await _call(tether, key, "POST", "/v1/knowledge", document)
            account.documents.append(name)
            account.save(file)


async def dashboard_link(tether: httpx2.AsyncClient, account: Account) -> str:
    """A link that signs in the shop's first member of staff, added here if there is none."""
    key = account.secret_key
    staff = (await _call(tether, key, "GET", "/v1/staff"))["staff"]
    member = staff[-1] if staff else await _call(tether, key, "POST", "/v1/staff", STAFF)
    return str((await _call(tether, key, "POST", f"/v1/staff/{member['id']}/sign-in-link"))["url"])


async def _call(
    tether: httpx2.AsyncClient, key: str, method: str, path: str, body: object = None
) -> Any:
    response = await tether.request(method, path, headers={"X-Api-Key": key}, json=body)
    if response.is_error:
        raise RuntimeError(f"{method} {path} answered {response.status_code}: {response.text}")
    return response.json()


def _saved(file: Path) -> Account | None:
    return Account.model_validate_json(file.read_bytes()) if file.exists() else None


def _documents() -> dict[str, dict[str, str]]:
    texts = {path.name: path.read_text("utf-8") for path in sorted(DOCUMENTS.glob("*.md"))}
    return {
        name: {"title": text.partition("\n")[0].removeprefix("# "), "text": text}
        for name, text in texts.items()
    }
