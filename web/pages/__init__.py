"""The HTML pages, and the static files that they use."""

from web.pages import admin, assets, login, sharing, viewer

routes = [*assets.routes, *viewer.routes, *sharing.routes, *login.routes, *admin.routes]
