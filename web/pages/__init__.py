"""The HTML pages, and the static files that they use."""

from web.pages import admin, assets, login, viewer

routes = [*assets.routes, *viewer.routes, *login.routes, *admin.routes]
