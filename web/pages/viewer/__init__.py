"""The pages that need no sign-in."""

from web.pages.viewer import branding, collection, home, oembed, unlocking, watch

routes = [each for module in (watch, home, collection, unlocking, oembed, branding) for each in module.routes]
