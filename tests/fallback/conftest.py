import pytest

from tests.peers.provider import played_provider


@pytest.fixture(scope="module")
async def played_other():
    async with played_provider() as provider:
        yield provider


@pytest.fixture
def other(played_other):
    """A second provider."""
    played_other.clear()
    return played_other


@pytest.fixture
def booked(sql):
    async def booked(answer):
        query = "select model, cost, estimated from ledger where turn_id = $1 order by created_at"
        rows = await sql.fetch(query, answer["turn_id"])
        return [(model, float(cost), estimated) for model, cost, estimated in rows]

    return booked
