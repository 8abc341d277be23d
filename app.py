"""The web application, `app:app`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.errors import ServerErrorMiddleware

from runtime.services import services
from web import api, delivery, health, pages
from web.auth.sign_in import adopt_configured_password
from web.errors import error_handlers
from web.headers import DefaultHeaders
from web.monitor import monitor
from web.pages.viewer.errors import error_page
from web.proxy import ForwardedScheme
from web.statistics import endpoints as statistics
from web.statistics.batches import batches
from web.statistics.tickets import ticket_signer
from web.threads import in_database
from web.tus import endpoints as tus
from web.tus.maintenance import maintain_uploads


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    services()
    await adopt_configured_password()
    await in_database(ticket_signer)  # Reports use it on the event loop, where it cannot read its key.
    maintenance = asyncio.create_task(maintain_uploads())
    try:
        with monitor.running(), batches.running():
            yield
    finally:
        maintenance.cancel()


handlers = error_handlers(error_page)

app = Starlette(
    routes=[*delivery.routes, *api.routes, *tus.routes, *pages.routes, *statistics.routes, *health.routes],
    middleware=[
        Middleware(ForwardedScheme),
        Middleware(DefaultHeaders),
        # Starlette's own lies outside all others, so its 500 would lack the default headers.
        Middleware(ServerErrorMiddleware, handler=handlers[Exception]),
    ],
    exception_handlers=handlers,
    lifespan=lifespan,
)
