"""What programs read of the public site: feeds, the sitemap and robots.txt."""

from web.feeds import rss, sitemap

routes = [*rss.routes, *sitemap.routes]
