"""The operator's site, as pages and programs see it."""

from msgspec import Struct

from models.site import Site
from models.videos import Video
from web.views.records import from_row


class SiteDetails(Struct, frozen=True):
    name: str
    description: str
    accent: str | None
    allowed_origins: list[str]
    logo_url: str | None
    icon_url: str | None


_last_read = [Site()]


def site_details(origin: str = "") -> SiteDetails:
    _last_read[0] = Site.get()
    return last_site_details(origin)


def origins_for(video: Video) -> list[str]:
    return video.allowed_origins or Site.get().allowed_origins


def last_site_details(origin: str = "") -> SiteDetails:
    """For an error's page, which cannot count on the database."""
    (site,) = _last_read
    logo, icon = (f"{origin}/site/images/{image}" if image else None for image in (site.logo, site.icon))
    return from_row(SiteDetails, site, logo_url=logo, icon_url=icon)
