"""What routes are handed."""

import re
from typing import Annotated

from fastapi import Depends, Query, Request
from temporalio.client import Client

from tether.plumbing.paging import Page
from tether.services import Services


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _temporal(request: Request) -> Client:
    temporal: Client = request.app.state.temporal
    return temporal


async def _page(limit: Annotated[int, Query(ge=1, le=200)] = 50, cursor: str | None = None) -> Page:
    return Page(limit, cursor)


async def _version(version: str) -> int:
    """Whatever is not a number is as unknown as version 0."""
    return int(version) if re.fullmatch("[0-9]{1,10}", version) else 0


Shared = Annotated[Services, Depends(_services)]
Temporal = Annotated[Client, Depends(_temporal)]
Paged = Annotated[Page, Depends(_page)]
Version = Annotated[int, Depends(_version)]
