"""The site's name and looks, and where its videos may be embedded."""

import re
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from media.thumbnails.logos import make_icon, make_logo
from models.library.images import ImageFile, set_image
from models.site import MAX_NAME, Site
from web.api.library.attachments import refusing
from web.api.library.fields import Description, Origins, as_columns, visible
from web.api.operations import Input, text
from web.errors import ApiError, Problem
from web.views.site import SiteDetails, site_details

HEX_COLOUR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")


class SiteChanges(Input, frozen=True):
    name: Annotated[str, text(MAX_NAME)] | UnsetType = UNSET
    description: Description | UnsetType = UNSET
    accent: Annotated[str, text(40), Meta(description="Such as #0a7d55")] | UnsetType | None = UNSET
    allowed_origins: Origins | UnsetType = UNSET


def get_site(origin: str) -> SiteDetails:
    """The site's name and looks, and where its videos may be embedded."""
    return site_details(origin)


def update_site(body: SiteChanges, origin: str) -> SiteDetails:
    """Change the fields that are given."""
    Site.update(id=Site.id, **as_columns(body, name=visible("name"), accent=_colour)).execute()
    return site_details(origin)


def put_logo(body: bytes, origin: str) -> SiteDetails:
    """Show this image at the top of each public page, and in embedded players."""
    with refusing(Problem.UNREADABLE_FILE):
        set_image(Site.logo, 1, ImageFile(*make_logo(body)))
    return site_details(origin)


def delete_logo(origin: str) -> SiteDetails:
    """Remove the logo."""
    set_image(Site.logo, 1, None)
    return site_details(origin)


def put_icon(body: bytes, origin: str) -> SiteDetails:
    """Show this image in browsers' tabs and in feed readers."""
    with refusing(Problem.UNREADABLE_FILE):
        set_image(Site.icon, 1, ImageFile(*make_icon(body)))
    return site_details(origin)


def delete_icon(origin: str) -> SiteDetails:
    """Remove the icon."""
    set_image(Site.icon, 1, None)
    return site_details(origin)


def _colour(written: str) -> str:
    if not (match := HEX_COLOUR.fullmatch(written.strip().lower())):
        raise ApiError(Problem.INVALID, f"“{written}” is not a colour. Give one such as #0a7d55.")
    return "#" + "".join(digit * (6 // len(match[1])) for digit in match[1])
