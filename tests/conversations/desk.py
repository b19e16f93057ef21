"""What the inbox's tests share."""

from datetime import UTC, datetime, timedelta

from tests.product import ok
from tether.conversations.hours import DAYS

PERSON = "I want to talk to a human"


async def close_for_today(tenant):
    """Staff are next in at 09:00 UTC, three days from now. Gives that moment as the API does."""
    day = datetime.now(UTC) + timedelta(3)
    shift = {"day": DAYS[day.weekday()], "opens": "09:00", "closes": "18:00"}
    ok(await tenant.put("/v1/opening-hours", json={"time_zone": "UTC", "shifts": [shift]}))
    return f"{day:%Y-%m-%d}T09:00:00Z"


async def read(client, session="s"):
    return ok(await client.get(f"/v1/conversations/{session}"))


async def listed(client, **query):
    return ok(await client.get("/v1/conversations", params=query))["conversations"]


async def sessions(client, **query):
    return [each["session_id"] for each in await listed(client, **query)]


async def do(client, what, session="s", **body):
    return ok(await client.post(f"/v1/conversations/{session}/{what}", json=body))
