"""Turning an uploaded image into a site's logo or icon. Each gives a media type and the file."""

import re
from io import BytesIO
from xml.etree import ElementTree

from PIL import Image

from media.errors import UnusableMedia
from media.thumbnails.images import read_image

LOGO_BOX = (960, 192)  # Enough for the densest screens.
ICON_SIDE = 512
MAX_SVG = 512 * 1024
SVG_START = re.compile(rb"(\xef\xbb\xbf)?\s*<")


def make_logo(data: bytes) -> tuple[str, bytes]:
    return _as_svg(data) or _as_png(_trimmed(data, LOGO_BOX))


def make_icon(data: bytes) -> tuple[str, bytes]:
    if svg := _as_svg(data):
        return svg
    image = _trimmed(data, (ICON_SIDE, ICON_SIDE))
    square = Image.new("RGBA", (max(image.size),) * 2)
    square.paste(image, ((square.width - image.width) // 2, (square.height - image.height) // 2))
    return _as_png(square)


def _trimmed(data: bytes, box: tuple[int, int]) -> Image.Image:
    """Without the empty margins that exports often have."""
    image = read_image(data)
    image = image.crop(image.getbbox())
    image.thumbnail(box, Image.Resampling.LANCZOS)
    return image


def _as_png(image: Image.Image) -> tuple[str, bytes]:
    image.save(png := BytesIO(), "PNG")
    return "image/png", png.getvalue()


def _as_svg(data: bytes) -> tuple[str, bytes] | None:
    """Unchanged, so it must be served under a policy that lets it run and load nothing."""
    if not SVG_START.match(data):
        return None
    if len(data) > MAX_SVG:
        raise UnusableMedia(f"The SVG is over the limit of {MAX_SVG // 1024} KiB. Export a PNG.")
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise UnusableMedia("The SVG is damaged or cut short.") from error
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        raise UnusableMedia("The file is not an SVG that browsers show. Its root must be <svg>, with xmlns.")
    return "image/svg+xml", data
