"""The HTML pages, and the static files that they use."""

from web import feeds
from web.pages import admin, assets, login, viewer

routes = [*assets.routes, *viewer.routes, *feeds.routes, *login.routes, *admin.routes]
