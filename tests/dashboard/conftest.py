import pytest

from tests.browser import chromium, open_page  # noqa: F401
from tests.dashboard.desk import Desk


@pytest.fixture
async def desk(tenant, open_page):  # noqa: F811
    return await Desk.signed_in(tenant, open_page)
