"""When to send again, by what a webhook answered. The statuses are those of Standard Webhooks."""

import random
from datetime import timedelta
from http import HTTPStatus

RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)
LONGEST_ASKED_SECONDS = 24 * 3600
LONGEST_UNASKED_PAUSE_SECONDS = 60
OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)


def wait(tries: int, retry_after: float | None) -> timedelta | None:
    """Before an event that has failed is tried again. None once its tries are used up."""
    if tries > len(RETRY_SECONDS):
        return None
    # Spread out, so that events which failed together do not all return together.
    backoff = RETRY_SECONDS[tries - 1] * random.uniform(0.8, 1.2)
    return timedelta(seconds=max(backoff, min(retry_after or 0, LONGEST_ASKED_SECONDS)))


def pause(status: int | None, tries: int, retry_after: float | None) -> timedelta | None:
    """Before any of the tenant's events is sent. None if the answer was about this one alone."""
    if retry_after is not None and status in (*OVERLOADED, HTTPStatus.SERVICE_UNAVAILABLE):
        return timedelta(seconds=min(retry_after, LONGEST_ASKED_SECONDS))
    if status in OVERLOADED:
        backoff = RETRY_SECONDS[min(tries, len(RETRY_SECONDS)) - 1]
        return timedelta(seconds=min(backoff, LONGEST_UNASKED_PAUSE_SECONDS))
    return None
