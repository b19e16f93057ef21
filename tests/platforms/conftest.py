from contextlib import aclosing

import pytest

from tests.peers.mail import business_mail, dovecot
from tests.peers.meta import played_meta
from tether.channels.kinds import PLATFORMS
from tether.plumbing.http import Http
from tether.plumbing.settings import Settings


@pytest.fixture(scope="session")
def imap_server():
    with dovecot() as server:
        yield server


@pytest.fixture
async def mail(imap_server):
    async with business_mail(imap_server) as played:
        yield played


@pytest.fixture(params=["whatsapp", "messenger", "instagram"])
async def meta(request):
    async with played_meta(request.param) as played:
        yield played


@pytest.fixture
async def platform_for():
    """`platform_for(kind, account)`: a platform's module alone, with no Tether around it."""
    async with aclosing(Http(allow_private=True)) as http:

        def made(kind, account, allow_private=True):
            settings = Settings(_env_file=None, allow_private_hosts=allow_private)
            module = PLATFORMS[kind]
            return module(module.account_type(**account), http, settings, "", "")

        yield made
