"""A TCP proxy in front of Postgres, whose sockets can go silent without closing."""

import asyncio
from contextlib import asynccontextmanager, closing, contextmanager, suppress

import httpx2

from cli.stack.process import HOST


class Proxy:
    def __init__(self, port):
        self.port = port
        self.url = None
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._serving = []

    def fail_over(self):
        """Nothing more passes on the sockets so far, not even their closing. New ones work."""
        self._flowing.clear()
        self._flowing = asyncio.Event()
        self._flowing.set()

    @contextmanager
    def stalled(self):
        """Old and new sockets wait alike."""
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()

    def accept(self, from_client, to_client):
        self._serving.append(asyncio.create_task(self._serve(from_client, to_client)))

    async def close(self):
        for task in self._serving:
            task.cancel()
        await asyncio.gather(*self._serving, return_exceptions=True)

    async def _serve(self, from_client, to_client):
        flowing = self._flowing
        with closing(to_client):
            from_server, to_server = await asyncio.open_connection(HOST, self.port)
            with closing(to_server):
                await asyncio.gather(
                    _pass_on(from_client, to_server, flowing),
                    _pass_on(from_server, to_client, flowing),
                )


async def _pass_on(reader, writer, flowing):
    with suppress(OSError):
        while data := await reader.read(65536):
            await flowing.wait()
            writer.write(data)
            await writer.drain()
    await flowing.wait()
    writer.close()


@asynccontextmanager
async def proxied(url):
    url = httpx2.URL(url)
    proxy = Proxy(url.port)
    async with await asyncio.start_server(proxy.accept, HOST, 0) as server:
        proxy.url = str(url.copy_with(port=server.sockets[0].getsockname()[1]))
        try:
            yield proxy
        finally:
            server.close()
            await proxy.close()
