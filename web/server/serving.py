"""uvicorn, set up to stay up."""

import asyncio
import os
import socket
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from web.delivery.waiting import waiting_room
from web.server.capacity import MAX_CONNECTIONS, capacity
from web.server.connection import IDLE_SECONDS, Connection

ACCEPTS_AT_ONCE = 32


def serve(app: ASGIApp, host: str, port: int) -> None:
    capacity.claim_files()
    config = uvicorn.Config(
        app,
        host,
        port,
        http=Connection,
        ws="none",  # An upgraded connection would be outside all of its limits.
        backlog=MAX_CONNECTIONS,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=5,
        log_config=None,
        access_log=False,  # Signed links are secrets, and they are in the path.
    )
    config.load()
    with suppress(KeyboardInterrupt):
        _Server(config).run()


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """libuv accepts one connection a round on each socket that it listens to, so it is given copies.

        Otherwise a crowd waits in the kernel's queue, where a page cannot pass a thousand downloads.
        """
        await super().startup(sockets)
        connection = partial(Connection, self.config, self.server_state, self.lifespan.state)
        listen = partial(asyncio.get_running_loop().create_server, connection, backlog=self.config.backlog)
        for listener in [each for server in self.servers for each in server.sockets]:
            for _ in range(ACCEPTS_AT_ONCE - 1):
                self.servers.append(await listen(sock=socket.socket(fileno=os.dup(listener.fileno()))))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        waiting_room.close()
        await super().shutdown(sockets)
