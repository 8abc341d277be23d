"""The settings page."""

from starlette.requests import Request
from starlette.responses import Response

from models.access import MIN_PASSWORD_LENGTH, PASSWORD_IS_FIXED, Admin
from models.site import MAX_NAME
from web.api.server import storage_in_use
from web.api.tokens import list_tokens
from web.api.webhooks import list_webhooks
from web.headers import is_limited
from web.pages.admin.layout import admin_page
from web.proxy import origin
from web.routing import route
from web.views.site import site_details


def settings_page(request: Request) -> Response:
    site = site_details()
    return admin_page(
        "admin/settings.html",
        origin=origin(request),
        site=site,
        max_name=MAX_NAME,
        embedders=site.allowed_origins if is_limited(site.allowed_origins) else [],
        storage=storage_in_use(),
        tokens=list_tokens().tokens,
        webhooks=list_webhooks().webhooks,
        fixed_password=Admin.get().password_is_fixed and PASSWORD_IS_FIXED,
        min_password_length=MIN_PASSWORD_LENGTH,
    )


routes = [route("/admin/settings", get=settings_page)]
