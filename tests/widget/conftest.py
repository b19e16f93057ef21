import pytest

from tests.browser import chromium, open_page  # noqa: F401
from tests.widget.site import Site


@pytest.fixture
async def site(tether, tenant, host, open_page):  # noqa: F811
    await tenant.register(tenant.tool())
    return Site(tether, tenant, host, open_page)
