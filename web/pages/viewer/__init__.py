"""The pages that need no sign-in."""

from web.pages.viewer import sharing, watch

routes = [*watch.routes, *sharing.routes]
