"""What routes are handed."""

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


Shared = Annotated[Services, Depends(_services)]
Temporal = Annotated[Client, Depends(_temporal)]
Paged = Annotated[Page, Depends(_page)]
