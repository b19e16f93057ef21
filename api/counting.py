"""Counts each response by its route's template, which keeps the labels few."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tether.plumbing import metrics


class Counting:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_counted = False

        def count(status: int) -> None:
            nonlocal is_counted
            is_counted = True
            metrics.requests.labels(getattr(scope.get("route"), "path", "none"), status).inc()

        async def send_counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                count(message["status"])
            await send(message)

        try:
            await self.app(scope, receive, send_counted)
        except Exception:
            if not is_counted:
                count(500)  # Starlette sends it from outside every middleware.
            raise
