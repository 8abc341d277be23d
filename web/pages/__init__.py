"""The HTML pages, and the static files that they use."""

from web.pages import admin, assets, login, sharing, viewer
from web.pages.rendering import error_page

routes = [*assets.routes, *viewer.routes, *sharing.routes, *login.routes, *admin.routes]

__all__ = ["error_page", "routes"]
