"""A tenant's host, played on loopback.

async with played_host() as host:
    host.on("/order", {"status": "shipped"})
    host.on("/flaky", reset(), Response(status_code=503), {"status": "shipped"})
    host.on("/echo", echo)  # async def echo(request): return request.json
"""

import inspect
from contextlib import asynccontextmanager

from starlette.responses import JSONResponse, Response

from tests.peers.server import Received, Reset, serving


def reset():
    """The answer that reads the request and then resets the connection."""
    return Reset()


class PlayedHost:
    def __init__(self):
        self.base_url = ""
        self.requests: list[Received] = []
        self._answers = {}

    def url(self, path=""):
        return self.base_url + path

    def on(self, path, *answers):
        """Each answer is JSON, a Starlette response, `reset()` or a function of the request that
        returns one of those. They are given in order, and the last one repeats."""
        self._answers[path] = list(answers)

    def requests_to(self, path):
        return [request for request in self.requests if request.path == path]

    def clear(self):
        self.requests.clear()
        self._answers.clear()

    async def handle(self, request):
        self.requests.append(request)
        answers = self._answers.get(request.path)
        if not answers:
            return JSONResponse({"error": "not_found"}, 404)
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if callable(answer) and not isinstance(answer, Response):
            answer = answer(request)
        return await answer if inspect.isawaitable(answer) else answer


@asynccontextmanager
async def played_host():
    host = PlayedHost()
    async with serving(host.handle) as host.base_url:
        yield host
