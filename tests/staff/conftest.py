import re
from dataclasses import dataclass
from uuid import uuid4

import httpx2
import pytest

from cli.stack.mailpit import mailpit
from tests.product import eventually, ok


@dataclass
class Inbox:
    """What Mailpit has received."""

    url: str

    async def _get(self, path, **params):
        async with httpx2.AsyncClient(base_url=self.url, trust_env=False) as http:
            return ok(await http.get(f"/api/v1{path}", params=params))

    async def received(self, email):
        return (await self._get("/search", query=f"to:{email}"))["messages"]

    async def read(self, email, count=1):
        """Waits for exactly this many mails. Each also gets its `headers` and its `link`."""

        async def arrived():
            found = await self.received(email)
            return len(found) == count and found

        mails = [await self._get(f"/message/{found['ID']}") for found in await eventually(arrived)]
        for mail in mails:
            mail["headers"] = await self._get(f"/message/{mail['ID']}/headers")
            mail["link"] = re.search(r"^http\S+", mail["Text"], re.MULTILINE)[0]
        return mails


@pytest.fixture
def inbox_at():
    return Inbox


@pytest.fixture
def inbox(tmp_path):
    with mailpit(tmp_path) as server:
        inbox = Inbox(server.ui_url)
        inbox.smtp_url = server.smtp_url
        yield inbox


@pytest.fixture
async def mailing(inbox, start, sql):
    """A Tether that sends mail, and has none left over from other tests."""
    await sql.execute("delete from mail; delete from link_requests")
    return await start(smtp_url=inbox.smtp_url)


@pytest.fixture
def email():
    return f"{uuid4().hex}@shop.example"
