"""The web application, `app:app`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.errors import ServerErrorMiddleware

from runtime.services import services
from web import api, delivery, health, pages, tus
from web.auth.sign_in import adopt_configured_password
from web.errors import error_handlers
from web.headers import DefaultHeaders
from web.monitor import monitor
from web.proxy import ForwardedScheme


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    services()
    await adopt_configured_password()
    with monitor.running():
        async with tus.lifespan(app):
            yield


handlers = error_handlers(pages.error_page)

app = Starlette(
    routes=[*delivery.routes, *api.routes, *tus.routes, *pages.routes, *health.routes],
    middleware=[
        Middleware(ForwardedScheme),
        Middleware(DefaultHeaders),
        # Starlette's own lies outside all others, so its 500 would lack the default headers.
        Middleware(ServerErrorMiddleware, handler=handlers[Exception]),
    ],
    exception_handlers=handlers,
    lifespan=lifespan,
)
