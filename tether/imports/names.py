"""Names that every model's API accepts, and that say what a tool does."""

import re
from collections.abc import Container
from itertools import count

MAX_LENGTH = 64

_FILLER = re.compile(r"api|rest|v?[\d.]+\w*|\{.*|", re.IGNORECASE)


def slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "_", text).strip("_")[:MAX_LENGTH]


def unique(name: str, taken: Container[str]) -> str:
    suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
    names = (name[: MAX_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(name for name in names if name not in taken)


def from_id(operation_id: str, method: str, path: str) -> str:
    # FastAPI adds the path and the method to the name of the function.
    added = re.sub(r"\W", "_", path) + f"_{method.lower()}"
    name = slug(operation_id.removesuffix(added))
    return name if re.search("[A-Za-z]", name) else ""


def from_path(method: str, path: str) -> str:
    """GET /v1/orders/{id} is get_orders_by_id."""
    steps = [
        step.replace("{", "by_")
        for step in path.split("/")
        if step.startswith("{") or not _FILLER.fullmatch(step)
    ]
    return slug("_".join([method.lower(), *filter(None, map(slug, steps))]))


def domain_of(path: str) -> str:
    steps = (step for step in path.split("/") if not _FILLER.fullmatch(step))
    return re.split(r"[.{?#]", next(steps, ""))[0][:100] or "general"
