from typing import Annotated

from fastapi import Query

IfVersion = Annotated[
    str | None,
    Query(description="The `version` that you read. If it has changed: 409 `stale_version`."),
]
