import pytest

from tests.peers.provider import played_provider
from tether.llm.provider import Provider
from tether.plumbing.settings import Settings


@pytest.fixture
async def played():
    async with played_provider() as provider:
        yield provider


@pytest.fixture
async def connect(played):
    """Makes a Provider that calls the played one, with no key unless it is given."""
    made = []

    def make(api="responses", **given):
        defaults = {"model_base_url": played.url, "model_api": api, "model_api_key": None}
        made.append(Provider(Settings(_env_file=None, **defaults | given)))
        return made[-1]

    yield make
    for provider in made:
        await provider.aclose()
